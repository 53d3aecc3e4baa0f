"""Where to cut a model that was traced with a step for each call of a module."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection

from torch import nn

from ._trace import Trace


def repeated_blocks(model: nn.Module) -> set[str]:
    """The names of the modules that have parts, and stand in a list with others of their class in the model."""
    listed = [
        (f"{prefix}.{name}".removeprefix("."), child)
        for prefix, module in model.named_modules()
        if isinstance(module, nn.ModuleList | nn.Sequential | nn.ModuleDict)
        for name, child in module.named_children()
        if any(True for _ in child.children())
    ]
    classes = Counter(type(child) for _, child in listed)
    return {name for name, child in listed if classes[type(child)] > 1}


def choices_of_cuts(trace: Trace, blocks: Collection[int], required: Collection[int]) -> list[list[int]]:
    """Coarse cuts and fine ones. `blocks` are the steps at which a repeated block starts.

    The coarse ones are where one tensor crosses, as between attention and the MLP, so their rows are nearly exact.
    The fine ones can drop as little as an activation function, but must assume that skip connections are held.
    """
    count, starts = len(trace.steps), sorted(blocks)
    crossing: list[list[int]] = [[] for _ in range(count)]
    overwritten: set[int] = set()
    for activation in trace.activations:
        first, allocation = activation.maker, activation.birth.allocation
        last = max((first, *activation.readers, *activation.savers))
        # A mask, or an encoder's output, passes several blocks and is held whatever the plan.
        if allocation and bisect_right(starts, last) - bisect_right(starts, first) < 2:
            for step in range(first + 1, last + 1):
                crossing[step].append(allocation.size)
            overwritten.update(range(first + 1, max(activation.writers, default=0) + 1))

    fine = [step for step in range(count) if step in required or step not in overwritten]
    coarse = [
        step
        for step in fine
        if step in required or step in blocks or 4 * sum(crossing[step]) <= 5 * max(crossing[step], default=0)
    ]
    return [coarse] if coarse == fine else [coarse, fine]
