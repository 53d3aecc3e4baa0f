"""A plan changes nothing that is learned, and `profile` changes nothing at all."""

import numpy
import pytest
import torch
from torch import nn

from tileplan_torch import profile, run

from .judge import assert_same, modules_of, seed, state, train, unplanned
from .layers import Apply, by_hand, every_step, mlp, named
from .stateful import LAYERS, ROWS, WIDTH, Counter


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


def autocast_over_backward_passes(forward, number):
    with torch.autocast("cpu", torch.bfloat16):
        first, second = forward(batch_of(number)), forward(batch_of(number + 10))
        first.backward()
        (second + forward(batch_of(number + 20))).backward()
        forward(batch_of(number + 30)).backward()


def learned(layer, loop, plan=None):
    steps = network(layer)
    with torch.autocast("cpu", enabled=False):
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


@pytest.mark.parametrize("name", ["batch norm", "dropout", "spectral norm", "convolution", "weight's data"])
@pytest.mark.parametrize("loop", [second_order, autocast_over_two_passes, autocast_over_backward_passes])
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


def test_a_whole_loop_inside_autocast():
    with torch.autocast("cpu", torch.bfloat16):
        assert_same(learned(nn.Dropout, once, whole), learned(nn.Dropout, once))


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
