"""Profiles a PyTorch network for `tileplan checkpoint`, and runs the plan that it prints.

A network is a list of named modules. Each takes one tensor and returns one, and the last returns
the loss. docs/checkpoints.md shows the way from there to a training step.
"""

# The types of torch are unknown where it is not installed.
# mypy: disable-error-code="import-not-found", allow-subclassing-any

import copy
import csv
import json
import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.checkpoint import checkpoint
from torch.utils.flop_counter import FlopCounterMode

Steps = Sequence[tuple[str, nn.Module]]


class Row(NamedTuple):
    """One step of a profile. The fields are the columns of the CSV file."""

    layer: str
    output: int
    inner: int
    peak: int
    saves_input: int
    saves_output: int
    cost: int


class Plan(NamedTuple):
    """What `plan --json` prints."""

    steps: int
    recomputed: list[tuple[int, int]]
    peak: int
    recompute: int


class Loss(nn.Module):
    """A last step that compares its input with `target`. Set `target` for each batch."""

    def __init__(self, function: Callable[[Tensor, Tensor], Tensor], target: Tensor) -> None:
        super().__init__()
        self.function = function
        self.target = target

    def forward(self, prediction: Tensor) -> Tensor:
        return self.function(prediction, self.target)


class Tracker(TorchDispatchMode):
    """Follows each storage that an operation creates, from then until it is freed."""

    def __init__(self) -> None:
        super().__init__()
        self._changes: list[int] = []
        # For each live storage, the position of its creation in `_changes`.
        self._created: dict[int, int] = {}

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        given = {id(storage) for storage in _storages((args, kwargs))}
        for storage in _storages(result):
            if id(storage) not in given and id(storage) not in self._created:
                self._created[id(storage)] = len(self._changes)
                self._changes.append(storage.nbytes())
                weakref.finalize(storage, self._free, id(storage))
        return result

    def _free(self, storage: int) -> None:
        self._changes.append(-self._changes[self._created.pop(storage)])

    def _positions(self, tensors: Iterable[Tensor | None]) -> set[int | None]:
        return {self._created.get(id(storage)) for storage in _storages(list(tensors))}

    def _history(self, without: Iterable[Tensor | None]) -> list[int]:
        skipped = self._positions(without)
        changes = (change for at, change in enumerate(self._changes) if at not in skipped)
        return list(accumulate(changes, initial=0))

    def held(self, without: Iterable[Tensor | None]) -> int:
        """The bytes alive now, apart from those of the tensors `without`."""
        return self._history(without)[-1]

    def peak(self, without: Iterable[Tensor | None]) -> int:
        """The most bytes alive at once so far, apart from those of the live tensors `without`."""
        return max(self._history(without))


def profile(steps: Steps, batch: Tensor) -> list[Row]:
    """Runs a copy of each step alone, forward and backward, so the network does not change.

    Raises ValueError for a step that changes its input in place or does not return one tensor.
    """
    rows = []
    with torch.random.fork_rng(), torch.enable_grad():
        for name, module in steps:
            row, batch = _profile_step(name, copy.deepcopy(module), batch)
            rows.append(row)
    return rows


def write_profile(rows: Iterable[Row], path: Path) -> None:
    """Writes the file that `plan --profile` reads."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Row._fields, *rows])


def read_plan(text: str | bytes) -> Plan:
    """Parses what `plan --json` prints."""
    plan = json.loads(text)
    recomputed = [(start, end) for start, end in plan["recomputed"]]
    return Plan(plan["steps"], recomputed, plan["peak"], plan["recompute"])


def run(steps: Steps, plan: Plan, batch: Tensor) -> Tensor:
    """Runs the forward pass with one `checkpoint` per recomputed interval, and returns the loss.

    Raises ValueError for a plan of another network, and for a step that `profile` refuses.
    """
    if plan.steps != len(steps):
        raise ValueError(f"the plan is for {plan.steps} steps, but there are {len(steps)}")
    position = 0
    for start, end in plan.recomputed:
        if not position <= start < end < len(steps):
            raise ValueError(
                f"the interval [{start}, {end}] is empty, out of order or not before the last step"
            )
        for name, module in steps[position:start]:
            batch = _call(name, module, batch)
        batch = checkpoint(partial(_call_all, steps[start:end]), batch, use_reentrant=False)
        position = end
    for name, module in steps[position:]:
        batch = _call(name, module, batch)
    return batch


def _call_all(steps: Steps, batch: Tensor) -> Tensor:
    for name, module in steps:
        batch = _call(name, module, batch)
    return batch


def _call(name: str, module: nn.Module, batch: Tensor) -> Tensor:
    version = batch._version
    output = module(batch)
    if batch._version != version:
        raise ValueError(
            f"step {name!r} changes its input in place: "
            "join it to the step before, or give it inplace=False"
        )
    if not isinstance(output, Tensor):
        raise ValueError(f"step {name!r} returns a {type(output).__name__}, not one tensor")  # noqa: TRY004
    return output


def _storages(values: Any) -> list[Any]:
    tensors = (value for value in tree_leaves(values) if isinstance(value, Tensor))
    # A sparse tensor, such as an embedding's gradient, has no single storage.
    return [tensor.untyped_storage() for tensor in tensors if tensor.layout == torch.strided]


class _NextStep(torch.autograd.Function):
    """Stands for the rest of the network: it keeps nothing, and sends back a new gradient."""

    @staticmethod
    def forward(ctx: Any, output: Tensor) -> Tensor:
        ctx.gradient = partial(torch.ones, output.shape, dtype=output.dtype, device=output.device)
        return output.new_zeros(())

    @staticmethod
    def backward(ctx: Any, *_: Tensor) -> Tensor:
        return ctx.gradient()


def _profile_step(name: str, module: nn.Module, batch: Tensor) -> tuple[Row, Tensor]:
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        following = _call(name, module, batch.clone())

    saved = weakref.WeakSet[Any]()

    def pack(tensor: Tensor) -> Tensor:
        saved.update(_storages(tensor))
        return tensor.detach()

    module.zero_grad()
    batch = batch.detach().requires_grad_(batch.requires_grad)
    with Tracker() as tracker:
        with torch.autograd.graph.saved_tensors_hooks(pack, lambda tensor: tensor):
            output = module(batch)
        size = output.untyped_storage().nbytes()
        inner = tracker.held(without=[output])
        saves_input = batch.untyped_storage() in saved
        saves_output = output.untyped_storage() in saved
        if output.requires_grad:
            following.requires_grad_()
            output = _NextStep.apply(output)
            output.backward()
    peak = tracker.peak(without=(parameter.grad for parameter in module.parameters()))
    cost = counter.get_total_flops() // 2 + following.numel()
    return Row(name, size, inner, peak, int(saves_input), int(saves_output), cost), following
