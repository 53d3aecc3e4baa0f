"""The peak that a profile predicts holds, and is within 5% of a step that adds to existing gradients."""

import gc
import queue
import random
import weakref
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch
from torch import nn
from torch.nn import functional

from tileplan_torch import Loss, make_plan, profile, run

from .judge import allocator_peak, modules_of, seed
from .layers import Apply, Residual, by_hand, mlp, named


def blocks():
    return named(*(Residual(mlp(128, 512)) for _ in range(6))), torch.randn(256, 128)


def wide_weights():
    return named(*(nn.Sequential(nn.Linear(256, 256), nn.ReLU()) for _ in range(8))), torch.randn(64, 256)


def single_layers():
    layers = [layer for _ in range(4) for layer in (nn.Linear(64, 64), nn.ReLU(), nn.Dropout(), nn.LayerNorm(64))]
    return named(*layers), torch.randn(1024, 64)


def tied():
    embedding, head = nn.Embedding(4096, 64), nn.Linear(64, 4096, bias=False)
    head.weight = embedding.weight
    tokens = torch.randint(4096, (32,))
    body = named(embedding, *(Residual(mlp(64, 256)) for _ in range(4)), head)[:-1]
    return [*body, ("loss", Loss(functional.cross_entropy, tokens))], tokens


def shared_mask():
    shared = SimpleNamespace()

    def make_mask(batch):
        shared.mask = torch.full((len(batch), len(batch)), -1e9).triu(1)
        return batch

    def attention():
        return Residual(nn.Linear(32, 32), Apply(lambda batch: (batch @ batch.T + shared.mask).softmax(-1) @ batch))

    return named(nn.Linear(32, 32), Apply(make_mask), *(attention() for _ in range(4))), torch.randn(384, 32)


def skips():
    stack = []
    down = [nn.Sequential(mlp(64, 256), Apply(lambda batch: stack.append(batch) or batch)) for _ in range(3)]
    up = [nn.Sequential(Apply(lambda batch: torch.cat([batch, stack.pop()], 1)), nn.Linear(128, 64)) for _ in range(3)]
    return named(*down, mlp(64, 256), *up), torch.randn(512, 64)


def convolutions():
    def unit(inputs, outputs):
        return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))

    body = [unit(3, 16), unit(16, 16), nn.MaxPool2d(2), Residual(unit(16, 32), unit(32, 16)), nn.Tanh()]
    return named(*body, nn.Flatten(), nn.Identity(), nn.Linear(16 * 16 * 16, 10)), torch.randn(8, 3, 32, 32)


def encoders():
    layers = (nn.TransformerEncoderLayer(32, 2, 128, dropout=0.1 * (n % 2), batch_first=True) for n in range(4))
    return named(*layers), torch.randn(4, 64, 32)


def frozen():
    steps, batch = blocks()
    modules_of(steps[:2]).requires_grad_(False)
    modules_of(steps[3:5]).requires_grad_(False)
    return steps, batch


def recurrent():
    def layer():
        lstm = nn.LSTM(32, 32)
        return Apply(lambda batch: lstm(batch)[0])

    return named(*(layer() for _ in range(4))), torch.randn(32, 16, 32)


def unsaved_cast():
    """The batch needs no gradient, so the first layer does not save its weight's cast."""
    return named(nn.Linear(64, 512), nn.Sigmoid(), nn.ReLU(), nn.Linear(512, 32)), torch.randn(64, 64)


def bf16():
    return torch.autocast("cpu", torch.bfloat16)


def bf16_with_no_cache():
    return torch.autocast("cpu", torch.bfloat16, cache_enabled=False)


NETWORKS = [blocks, wide_weights, single_layers, tied, shared_mask, skips, convolutions, encoders, frozen, recurrent]
AUTOCAST = [(network, bf16) for network in (wide_weights, blocks, convolutions, unsaved_cast)]
AUTOCAST += [(wide_weights, bf16_with_no_cache)]


@pytest.mark.parametrize(("network", "context"), [*((network, nullcontext) for network in NETWORKS), *AUTOCAST])
def test_prediction(network, context):
    seed()
    steps, batch = network()
    with context():
        rows = profile(steps, batch)
    least, stored = make_plan(rows), make_plan(rows, "1TiB")
    assert least.peak <= stored.peak

    for plan in (least, make_plan(rows, (least.peak + stored.peak) // 2), stored):

        def step(plan=plan):
            with context():
                loss = run(steps, plan, batch)
            loss.backward()

        def all_inside(plan=plan):
            with context():
                run(steps, plan, batch).backward()

        step()
        for each in (step,) if context is nullcontext else (step, all_inside):
            assert 0.95 * plan.peak <= allocator_peak(each) <= plan.peak, plan.recomputed


def random_chain(number):
    """Small layers of uneven widths, often frozen up to some step, so that the peak often lies in a replay."""
    seed(number)
    width = random.choice([32, 64, 128])
    batch, layers = torch.randn(random.choice([16, 64, 256]), width), [nn.Linear(width, width)]
    others = [nn.GELU(), nn.Sigmoid(), nn.Dropout(), nn.Flatten(), Apply(lambda batch: batch.T.contiguous().T * 2)]
    for _ in range(random.randint(2, 6)):
        if random.random() < 0.3:
            layers.append(nn.Linear(width, width := random.choice([32, 128, 512])))
            layers[-1].requires_grad_(random.random() < 0.6)
        else:
            layers.append(random.choice(others))
    nn.ModuleList(layers[: random.choice([0, random.randint(1, len(layers))])]).requires_grad_(False)
    return named(*layers, nn.Linear(width, 32)), batch


@pytest.mark.parametrize(("context", "margin"), [(nullcontext, 1), (bf16, 1.05)])
def test_the_least_peak_holds_on_random_chains(context, margin):
    above = []
    for number in range(100):
        steps, batch = random_chain(number)
        with context():
            plan = make_plan(profile(steps, batch))

        def step(steps=steps, plan=plan, batch=batch):
            with context():
                loss = run(steps, plan, batch)
            loss.backward()

        step()
        if (measured := allocator_peak(step)) > margin * plan.peak:
            above.append((number, plan.peak, measured))
    assert above == []


def test_profile_does_not_hold_the_activations():
    steps, batch = named(*(nn.Sequential(nn.Linear(64, 64), nn.GELU()) for _ in range(16))), torch.randn(1024, 64)
    outputs, alive = [], queue.SimpleQueue()
    for _, module in steps:
        module.register_forward_hook(lambda _, args, output: outputs.append(weakref.ref(output.untyped_storage())))
    steps[-1][1].register_forward_pre_hook(lambda *_: alive.put(sum(output() is not None for output in outputs)))
    profile(steps, batch)
    assert alive.get_nowait() == 1


@pytest.mark.parametrize("context", [nullcontext, bf16])
def test_a_forward_pass_alone_frees_everything_with_no_garbage_collection(context):
    kernel = Apply(lambda batch: batch + torch.eye(256, 128).to_sparse().to_dense())
    steps, batch = named(mlp(128, 512), kernel, mlp(128, 512), mlp(128, 512)), torch.randn(256, 128)
    plan = by_hand(steps, (0, 3), (3, 4))

    def forward():
        with context():
            run(steps, plan, batch)

    gc.disable()
    try:
        assert allocator_peak(lambda: [forward() for _ in range(3)]) == allocator_peak(forward)
    finally:
        gc.enable()


def cost_of(module, batch):
    row = profile(named(module), batch)[0]
    return row.cost - row.output // 4


def test_cost_counts_fused_attention():
    attention = Apply(lambda batch: functional.scaled_dot_product_attention(batch, batch, batch))
    assert cost_of(attention, torch.randn(2, 4, 128, 16, requires_grad=True)) == 2 * 2 * 4 * 128 * 128 * 16


@pytest.mark.parametrize(("kind", "gates"), [(nn.LSTM, 4), (nn.GRU, 3), (nn.RNN, 1)])
def test_cost_counts_recurrent_layers(kind, gates):
    layer = kind(8, 32, num_layers=2, bidirectional=True)
    cost = cost_of(Apply(lambda batch: layer(batch)[0]), torch.randn(10, 3, 8))
    assert cost == 10 * 3 * 2 * gates * 32 * ((8 + 32) + (64 + 32))


def test_cost_counts_a_frozen_encoder_on_its_fast_path():
    layer, batch = nn.TransformerEncoderLayer(32, 2, 128, dropout=0, batch_first=True), torch.randn(4, 64, 32)
    in_training = cost_of(layer, batch)
    assert cost_of(layer.eval().requires_grad_(False), batch) == in_training == 4 * 64 * 32 * (4 * 32 + 256 + 2 * 64)
