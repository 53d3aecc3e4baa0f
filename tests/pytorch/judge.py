"""The two judges: training with no plan, and the events of PyTorch's allocator. Neither uses tileplan_torch."""

import random

import numpy
import torch
from torch import nn


def seed(number=0):
    torch.manual_seed(number)
    random.seed(number)
    numpy.random.seed(number)


def allocator_peak(step):
    """The most bytes that `step` holds at once of those that it allocates."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True) as profiler:
        step()
    pending, events = list(profiler.profiler.kineto_results.experimental_event_tree()), []
    while pending:
        event = pending.pop()
        pending += event.children
        if event.name == "[memory]":
            events.append((event.start_time_ns, event.extra_fields.ptr, event.extra_fields.alloc_size))
    sizes, held, peak = {}, 0, 0
    for _, address, size in sorted(events):
        if size > 0:
            sizes[address] = size
            held += size
        else:
            held -= sizes.pop(address, 0)
        peak = max(peak, held)
    return peak


def state(model):
    """Copies of its parameters, buffers and gradients, and of the global generators' states."""
    tensors = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    for name, parameter in model.named_parameters():
        if parameter.grad is not None:
            tensors[f"{name}.grad"] = parameter.grad.to_dense().clone()
    draws = torch.tensor([hash(random.getstate()), hash(numpy.random.get_state()[1].tobytes())])
    return {**tensors, "torch's generator": torch.get_rng_state(), "other generators": draws}


def assert_same(actual, expected):
    assert list(actual) == list(expected)
    assert [name for name in expected if not torch.equal(actual[name], expected[name])] == []


def train(model, step, count=3):
    """The state after `count` updates. `step` gets the update's number, and runs forward and backward."""
    seed(1)
    optimiser = torch.optim.SGD([each for each in model.parameters() if each.requires_grad], lr=0.01)
    for number in range(count):
        optimiser.zero_grad()
        step(number)
        optimiser.step()
    assert any(parameter.grad is not None for parameter in model.parameters())
    return state(model)


def unplanned(steps, batch):
    for _, module in steps:
        batch = module(batch)
    return batch


def modules_of(steps):
    return nn.ModuleList(module for _, module in steps)
