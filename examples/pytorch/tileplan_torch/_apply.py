"""Plans an unmodified model, and applies the plan in place."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from torch import Tensor, nn

from ._command import bytes_in, find_command, make_plan
from ._cuts import choices_of_cuts, repeated_blocks
from ._files import Plan, Row
from ._forward import START, Entry, Forward, Place, PlannedForward
from ._recorder import Mark, Recorder, marks_of
from ._rows import rows_of
from ._trace import Trace, Tracer
from ._trial import Trial

Example = Callable[[], Any]

REHEARSALS = 4
# Steps may keep this share of the peak more than the example's did, as a batch with padding does.
TOLERANCE = 0.05


class Measurement(NamedTuple):
    """Peaks in bytes."""

    predicted: int
    measured: int

    def __str__(self) -> str:
        return f"predicted {self.predicted:,} bytes, measured {self.measured:,}"


class Applied:
    """A plan that is in force on a model."""

    def __init__(self, forward: PlannedForward, example: Example, choice: "_Choice", peak: int) -> None:
        self._forward, self._example = forward, example
        self.peak = peak
        """The most bytes that a training step holds, apart from the model, its gradients and the batch."""
        self.recompute = choice.plan.recompute / max(sum(row.cost for row in choice.rows), 1)
        """The recomputed work, as a share of one forward pass."""
        self.recomputed = [[row.layer for row in choice.rows[start:end]] for start, end in choice.plan.recomputed]
        """The steps of each recomputed interval. A step is named after the module that it starts with."""

    def __repr__(self) -> str:
        return f"a peak of {self.peak:,} bytes, recomputing {self.recompute:.1%} of the forward pass"

    def measure(self, example: Example | None = None) -> Measurement:
        """Runs a step of this example, or else of the first, and leaves the model and its gradients as they were."""
        allowance, self._forward.allowance = self._forward.allowance, sys.maxsize
        try:
            return Measurement(self.peak, _rehearse(self._forward.model, example or self._example))
        finally:
            self._forward.allowance = allowance

    def undo(self) -> None:
        """Takes the plan off the model."""
        self._forward.remove()


def apply(model: nn.Module, example: Example, budget: float | str | None = None) -> Applied:
    """Makes `model` train within `budget` with the least recompute, or with no budget in the least memory.

    `example` calls the model on the largest batch. It returns the loss, or an output that has one.
    Raises ValueError, with the least peak, if nothing fits. The model then stays as it was.
    """
    if not isinstance(model, nn.Module):
        raise TypeError(f"the model is a {type(model).__name__}, not a torch.nn.Module")
    if not callable(example):
        raise TypeError("the example must be a function that calls the model, such as `lambda: model(**batch)`")
    limit = None if budget is None else bytes_in(budget)
    find_command()
    with _replacing_plans(model):
        choice, peak = _search(_Survey(model, example), limit)
    forward = PlannedForward(model, choice.entries, max(int(peak * TOLERANCE), (limit or 0) - peak))
    forward.install()
    return Applied(forward, example, choice, peak)


@contextmanager
def _replacing_plans(model: nn.Module) -> Iterator[None]:
    """Suspends the plans of the model and its parts, and takes them off unless there is an error."""
    forwards = (vars(module).get("forward") for module in model.modules())
    plans = {forward: forward.entries for forward in forwards if isinstance(forward, PlannedForward)}
    for forward in plans:
        forward.entries = {}
    try:
        yield
    finally:
        for forward, entries in plans.items():
            forward.entries = entries
    for forward in plans:
        forward.remove()


@contextmanager
def _installed(forward: Forward) -> Iterator[None]:
    forward.install()
    try:
        yield
    finally:
        forward.remove()


def _in_training(model: nn.Module, example: Example) -> Any:
    """`from_pretrained` gives a model in evaluation mode, which has no dropout. The trial puts the mode back."""
    if not model.training:
        model.train()
    return example()


def _rehearse(model: nn.Module, example: Example) -> int:
    trial = Trial(model)
    trial.run(lambda: _in_training(model, example), lambda *_: None)
    return trial.timeline.peak()


class _Choice(NamedTuple):
    rows: list[Row]
    plan: Plan
    entries: dict[Place, Entry]


class _Survey(Forward):
    """Traces the example, with a step for each call of a module, and then plans it."""

    def __init__(self, model: nn.Module, example: Example) -> None:
        super().__init__(model)
        self.example = example
        self._trial = Trial(model)
        self._trace = Trace(self._trial)
        # Where each traced step starts. What lies outside the model has no place.
        self._places: list[Place | None] = []
        self._blocks = repeated_blocks(model)
        self._unseen = set(self._blocks)
        self._block_starts: set[int] = set()
        self._trial.snapshot.leave_out(self)
        with _installed(self):
            self._trace.run(lambda: _in_training(model, example), self._check)
        ends = {step for step, place in enumerate(self._places) if place in (None, START)}
        self._chains = [
            (cuts, rows := rows_of(self._trace, cuts, stores_survivors=False), make_plan(rows))
            for cuts in choices_of_cuts(self._trace, self._block_starts, ends)
        ]

    def _check(self, loss: Tensor) -> None:
        if not self._places:
            raise ValueError("the example does not call the model with gradients on: pass the module that it calls")
        if loss.numel() != 1:
            raise ValueError(f"the example returns a tensor of shape {list(loss.shape)}: compute the loss in it")
        if not loss.requires_grad:
            raise ValueError("the example's loss has no gradient: every parameter is frozen, or the loss is detached")

    def start(self, batch: Tensor | None, arguments: list[Any]) -> Recorder:
        self._trial.snapshot.add_arguments(arguments)
        return Tracer(self._trace, batch)

    def reach(self, recorder: Recorder, place: Place) -> None:
        name, earlier_calls = place
        steps = self._trace.steps
        if place == START or steps[-1].elements:
            label = name or type(self.model).__name__
            recorder.begin(f"{label} (call {earlier_calls + 1})" if earlier_calls else label, Mark.CONTINUE)
            self._places.append(place)
        if name in self._blocks:
            self._block_starts.add(len(steps) - 1)
            self._unseen.discard(name)

    def finish(self) -> None:
        self._trace.begin("loss")
        self._places.append(None)

    def choose(self, limit: int | None) -> _Choice:
        """The least recompute within `limit` by the rows, or else the least peak."""
        options = [
            (cuts, rows, make_plan(rows, limit))
            for cuts, rows, least in self._chains
            if limit is not None and least.peak <= limit
        ] or [min(self._chains, key=lambda chain: (chain[2].peak, chain[2].recompute))]
        cuts, rows, plan = min(options, key=lambda option: option[2].recompute)

        # A block that the example skipped, as layer drop does, has no known size and is recomputed.
        entries = {(name, 0): Entry(name, Mark.START, None) for name in self._unseen}
        for cut, row, mark in zip(cuts, rows, marks_of(plan.recomputed, plan.steps), strict=True):
            if place := self._places[cut]:
                # An example that calls the model twice comes to each place twice.
                other = entries.get(place, Entry("", Mark.STORE, 0))
                entries[place] = Entry(row.layer, max(mark, other.mark), max(row.kept or 0, other.kept or 0))
        return _Choice(rows, plan, entries)


def _search(survey: _Survey, budget: int | None) -> tuple[_Choice, int]:
    """A model is not quite a chain, so each plan is rehearsed, and the next allows for the rows' error."""
    tried: list[tuple[_Choice, int]] = []

    def rehearse(limit: int | None) -> tuple[_Choice, int]:
        choice = survey.choose(limit)
        for earlier in tried:
            if earlier[0].entries == choice.entries:
                return earlier
        with _installed(PlannedForward(survey.model, choice.entries, sys.maxsize)):
            tried.append((choice, _rehearse(survey.model, survey.example)))
        return tried[-1]

    if budget is None:
        return rehearse(None)
    limit = budget
    for _ in range(REHEARSALS):
        choice, peak = rehearse(limit)
        error = choice.plan.peak - peak
        if peak > budget:
            limit = min(limit - 1, budget + error)
        elif choice.plan.recompute and budget + error > limit + budget // 50:
            limit = budget + error
        else:
            break
    if all(peak > budget for _, peak in tried):
        rehearse(None)
    if fitting := [pair for pair in tried if pair[1] <= budget]:
        return min(fitting, key=lambda pair: pair[0].plan.recompute)
    least = min(peak for _, peak in tried)
    raise ValueError(f"no plan fits a budget of {budget:,} bytes: the least peak found is {least:,}")
