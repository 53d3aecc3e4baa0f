"""A plan changes nothing that is learned, and `profile` changes nothing at all."""

import ctypes
import random

import numpy
import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from tileplan_torch import profile, run

from .judge import assert_same, modules_of, seed, state, train, unplanned
from .layers import Apply, by_hand, every_step, mlp, named

ROWS, WIDTH = 8, 16


class Noise(nn.Module):
    def __init__(self):
        super().__init__()
        self.generator = torch.Generator().manual_seed(5)
        self.python, self.numpy = random.Random(5), numpy.random.default_rng(5)

    def forward(self, batch):
        scale = random.random() + numpy.random.rand() + self.python.random() + self.numpy.random()
        return batch * torch.rand(batch.shape, generator=self.generator) * scale


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.calls, self.history = 0, []
        self.register_buffer("in_place", torch.zeros(WIDTH))
        self.register_buffer("replaced", torch.zeros(WIDTH))

    def forward(self, batch):
        self.calls += 1
        self.history.append(batch.detach().mean())
        batch = batch + self.in_place + self.replaced + sum(self.history)
        self.in_place += batch.detach().mean(0)
        self.replaced = self.replaced / 2 + batch.detach().std(0)
        return batch / self.calls


class Codebook(nn.Module):
    """Changes a parameter behind autograd's back, after it has read it."""

    def __init__(self):
        super().__init__()
        self.codes = nn.Parameter(torch.randn(WIDTH))

    def forward(self, batch):
        batch = (batch + self.codes).sin()
        self.codes.data.mul_(0.9)
        return batch


class Kernel(torch.autograd.Function):
    """Writes through an address, as a Triton or CUDA kernel does."""

    @staticmethod
    def forward(ctx, batch):
        output = torch.zeros_like(batch)
        ctypes.memmove(output.data_ptr(), batch.data_ptr(), batch.nbytes)
        return output

    @staticmethod
    def backward(ctx, gradient):
        return gradient


def through_numpy(batch):
    shift = torch.zeros(WIDTH)
    array = shift.numpy()
    array[:4] = 1
    batch = (batch + shift).sin()
    array[4:] = 2
    return batch + shift


def in_place_on_views(batch):
    batch = batch * 2
    batch[:, ::2] += batch[:, 1::2].clone().cos().t_().t()
    return batch.relu_() + torch.add(batch.detach(), 1, out=torch.empty(0))


def with_penalty(batch):
    (slope,) = torch.autograd.grad(batch.sin().tanh().sum(), batch, create_graph=True)
    return batch + slope


def in_double(batch):
    torch.set_default_dtype(torch.float64)
    shift = torch.rand(WIDTH)
    torch.set_default_dtype(torch.float32)
    return (batch + shift).sin().float()


def hooked():
    layer, calls = nn.Linear(WIDTH, WIDTH), []
    layer.register_forward_pre_hook(lambda _, args: calls.append(1))
    layer.register_forward_hook(lambda _, args, output: output * len(calls))
    return layer


def observed():
    return torch.ao.quantization.FakeQuantize(
        torch.ao.quantization.MovingAveragePerChannelMinMaxObserver, ch_axis=1, quant_min=0, quant_max=255
    )


def looked_up():
    table = nn.Embedding(4, WIDTH, max_norm=1, sparse=True)
    layer = Apply(lambda batch: batch + table(torch.arange(ROWS) % 4))
    layer.table = table
    return layer


def recurrent(kind):
    inner = kind(WIDTH, WIDTH, num_layers=2, dropout=0.2)
    layer = Apply(lambda batch: inner(batch.view(4, 2, WIDTH))[0].flatten(0, 1))
    layer.inner = inner
    return layer


LAYERS = {
    "batch norm": lambda: nn.BatchNorm1d(WIDTH),
    "cumulative batch norm": lambda: nn.BatchNorm1d(WIDTH, momentum=None),
    "instance norm": lambda: nn.InstanceNorm1d(ROWS, track_running_stats=True),
    "spectral norm": lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(WIDTH, WIDTH)),
    "spectral norm as a hook": lambda: nn.utils.spectral_norm(nn.Linear(WIDTH, WIDTH)),
    "dropout": lambda: nn.Sequential(nn.Dropout(), nn.RReLU(), nn.AlphaDropout()),
    "in place out of training": lambda: Apply(lambda batch: functional.rrelu(batch * 2, inplace=True)),
    "generators": Noise,
    "attributes and buffers": Counter,
    "parameter's data": Codebook,
    "hooks": hooked,
    "quantisation observer": observed,
    "renormalised sparse embedding": looked_up,
    "lazy": lambda: nn.LazyLinear(WIDTH),
    "LSTM": lambda: recurrent(nn.LSTM),
    "GRU": lambda: recurrent(nn.GRU),
    "kernel": lambda: Apply(lambda batch: Kernel.apply(batch.sin())),
    "numpy": lambda: Apply(through_numpy),
    "in place on views": lambda: Apply(in_place_on_views),
    "complex": lambda: Apply(lambda batch: (torch.fft.fft(batch).conj() * torch.fft.fft(batch.sin())).real),
    "sparse": lambda: Apply(lambda batch: torch.sparse.mm(torch.eye(ROWS).to_sparse(), batch.sin())),
    "gradient penalty": lambda: Apply(with_penalty),
    "default dtype": lambda: Apply(in_double),
    "own checkpoint": lambda: Apply(lambda batch: checkpoint(functional.dropout, batch.sin(), use_reentrant=False)),
}


def network(layer):
    seed()
    return named(nn.Linear(WIDTH, WIDTH), nn.Sequential(layer(), nn.GELU()), mlp(WIDTH, 32), nn.Tanh())


def batch_of(number):
    return torch.randn(ROWS, WIDTH, generator=torch.Generator().manual_seed(number))


def once(forward, number):
    forward(batch_of(number)).backward()


def two_passes(forward, number):
    (forward(batch_of(number)) + forward(batch_of(number + 10))).backward()


def backward_twice(forward, number):
    loss = forward(batch_of(number))
    loss.backward(retain_graph=True)
    loss.backward()


def second_order(forward, number):
    batch = batch_of(number).requires_grad_()
    (slope,) = torch.autograd.grad(forward(batch), batch, create_graph=True)
    slope.square().sum().backward()


def autocast_over_two_passes(forward, number):
    with torch.autocast("cpu", torch.bfloat16):
        loss = forward(batch_of(number)) + forward(batch_of(number + 10))
    loss.backward()


def learned(layer, loop, plan=None):
    steps = network(layer)
    unplanned(steps, batch_of(0))

    def forward(batch):
        return run(steps, plan(steps), batch) if plan else unplanned(steps, batch)

    return train(modules_of(steps), lambda number: loop(forward, number))


def whole(steps):
    return by_hand(steps, (0, len(steps) - 1))


@pytest.mark.parametrize("name", LAYERS)
@pytest.mark.parametrize("loop", [once, two_passes, backward_twice])
def test_state_is_that_of_no_plan(name, loop):
    expected = learned(LAYERS[name], loop)
    for plan in (every_step, whole):
        assert_same(learned(LAYERS[name], loop, plan), expected)


@pytest.mark.parametrize("name", ["batch norm", "dropout", "spectral norm", "generators"])
@pytest.mark.parametrize("loop", [second_order, autocast_over_two_passes])
def test_other_loops(name, loop):
    assert_same(learned(LAYERS[name], loop, whole), learned(LAYERS[name], loop))


@pytest.mark.parametrize("change", ["assign", "copy", "data", "numpy"])
@pytest.mark.parametrize("rows", [ROWS, 2048])
def test_a_mask_set_for_each_batch(change, rows):
    def result(plan):
        layer = Apply(lambda batch: (batch + layer.mask).softmax(-1))
        layer.mask = torch.zeros(rows, WIDTH)
        steps = network(lambda: layer)

        def forward():
            mask, batch = torch.randn(rows, WIDTH), torch.randn(rows, WIDTH)
            {
                "assign": lambda: setattr(layer, "mask", mask),
                "copy": lambda: layer.mask.copy_(mask),
                "data": lambda: layer.mask.data.copy_(mask),
                "numpy": lambda: numpy.copyto(layer.mask.numpy(), mask.numpy()),
            }[change]()
            return run(steps, plan(steps), batch) if plan else unplanned(steps, batch)

        return train(modules_of(steps), lambda _: (forward() + forward()).backward())

    assert_same(result(every_step), result(None))


def test_a_change_of_mode_before_the_backward_pass():
    def result(plan):
        steps = network(lambda: nn.Sequential(nn.BatchNorm1d(WIDTH), nn.Dropout()))

        def step(number):
            modules_of(steps).train()
            loss = run(steps, plan(steps), batch_of(number)) if plan else unplanned(steps, batch_of(number))
            modules_of(steps).eval()
            loss.backward()

        return train(modules_of(steps), step)

    assert_same(result(whole), result(None))


def test_a_weight_changed_before_the_backward_pass_is_an_error():
    steps = network(nn.Identity)
    loss = run(steps, whole(steps), batch_of(0))
    with torch.no_grad():
        steps[0][1].bias += 1
    with pytest.raises(RuntimeError, match="step 'layer.0'.*changed in place"):
        loss.backward()


def test_a_saved_tensor_changed_in_place_is_an_error_as_with_no_plan():
    steps = network(lambda: Apply(lambda batch: batch.exp().add_(1)))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        unplanned(steps, batch_of(0)).backward()
    with pytest.raises(RuntimeError, match="step 'layer.1'.*modified by an inplace operation"):
        run(steps, whole(steps), batch_of(0)).backward()


@pytest.mark.parametrize("name", LAYERS)
@pytest.mark.parametrize("in_closure", [False, True])
def test_profile_leaves_no_trace(name, in_closure):
    def result(profiles):
        steps = network(LAYERS[name])
        modules = modules_of(steps)
        if in_closure:
            steps[1] = ("closure", Apply(lambda batch: modules[1](batch)))
        if profiles:
            profile(steps, batch_of(0))
        unplanned(steps, batch_of(1)).backward()
        if profiles:
            profile(steps, batch_of(0))
        unplanned(steps, batch_of(2)).backward()
        return state(modules)

    assert_same(result(True), result(False))


def test_profile_runs_no_optimiser_and_leaves_no_trace_when_it_fails():
    steps = network(Counter)
    modules, batch = modules_of(steps), batch_of(0)
    for parameter in modules.parameters():
        parameter.register_post_accumulate_grad_hook(lambda each: setattr(each, "data", each.data - each.grad))
    before, original = state(modules), batch.clone()
    profile(steps, batch)
    with pytest.raises(ValueError, match="'relu' changes its input in place"):
        profile([*steps[:2], ("relu", nn.ReLU(inplace=True))], batch)
    with pytest.raises(ValueError, match="'relu' changes its input in place"):
        profile([("relu", nn.ReLU(inplace=True)), *steps], batch)
    assert_same(state(modules), before)
    assert torch.equal(batch, original)
