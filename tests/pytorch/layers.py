"""Layers to build the tests' networks from."""

from torch import nn

from tileplan_torch import Plan


class Apply(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, batch):
        return self.function(batch)


class Residual(nn.Sequential):
    def forward(self, batch):
        return batch + super().forward(batch)


def mlp(width, hidden):
    return nn.Sequential(nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, width))


def named(*modules):
    """Steps, with a loss after them."""
    loss = Apply(lambda batch: batch.float().square().mean())
    return [*((f"layer.{number}", module) for number, module in enumerate(modules)), ("loss", loss)]


def by_hand(steps, *recomputed):
    return Plan(len(steps), list(recomputed), 0, 0)


def every_step(steps):
    return by_hand(steps, *((step, step + 1) for step in range(len(steps) - 1)))
