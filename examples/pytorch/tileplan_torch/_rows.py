"""Turns a trace into the rows of a profile.

A plan can drop two kinds of activation: the *inner* ones of a step, and the *links* from one step to the next.
Everything else is there whatever the plan, such as a mask, a cached cast or a tied weight's first gradient. It goes
into the `peak` of each step that it lives through.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ._allocator import Allocation, live_bytes
from ._files import Row
from ._trace import Activation, Trace


@dataclass(eq=False)
class _Tensor:
    """An activation among the joined steps. It lives by itself as `allocation` says, and is saved until `release`."""

    allocation: Allocation
    release: int
    maker: int
    readers: set[int]
    savers: set[int]
    is_repeatable: bool

    @property
    def last_user(self) -> int:
        return max((self.maker, *self.readers, *self.savers))

    def while_only_saved(self) -> Allocation:
        return Allocation(self.allocation.size, self.allocation.end, max(self.release, self.allocation.end))


def _size(tensors: Iterable[_Tensor]) -> int:
    return sum(tensor.allocation.size for tensor in tensors)


def _within(allocations: Iterable[Allocation], window: range) -> list[int]:
    """The bytes alive at each time of the window."""
    clipped = (
        Allocation(each.size, max(each.start, window.start) - window.start, min(each.end, window.stop) - window.start)
        for each in allocations
        if each.start < window.stop and each.end > window.start
    )
    return live_bytes(clipped, len(window))[:-1]


class _Chain:
    def __init__(self, trace: Trace, cuts: Sequence[int], stores_survivors: bool) -> None:
        self.count, self.end = len(cuts), trace.timeline.events
        self._cuts, self._stores_survivors = cuts, stores_survivors
        self._turn = trace.backward[0][0].time
        starts = [0, *(trace.steps[cut].start.time for cut in cuts[1:]), self._turn]
        self.forward = [range(*pair) for pair in pairwise(starts)]
        self.backward: list[list[range]] = [[] for _ in cuts]
        times = [*(moment.time for moment, _ in trace.backward), self.end]
        for (_, step), pair in zip(trace.backward, pairwise(times), strict=True):
            self.backward[self._joined(step)].append(range(*pair))

        ignored = {moment.allocation for moment in trace.stand_ins}
        allocations = [allocation for allocation in trace.timeline.allocations if allocation not in ignored]
        self.made: list[list[Allocation]] = [[] for _ in cuts]
        for allocation in allocations:
            if allocation.start < self._turn:
                self.made[bisect_right(starts, allocation.start) - 1].append(allocation)

        tensors = [self._tensor(each, each.birth.allocation) for each in trace.activations if each.birth.allocation]
        self.saved = {tensor.allocation: tensor for tensor in tensors if tensor.savers}
        # A replay finds only saved tensors. It makes any other again, though the first lives on as a cached cast does.
        self._unsaved = {each.allocation for each in tensors if each.maker in each.readers and not each.savers}
        # An interval is replayed when the backward pass comes to the last of its steps that saved anything.
        savers = {step for tensor in self.saved.values() for step in tensor.savers}
        self._replayers = sorted(step for step in savers if step < self.count - 1 and self.backward[step])
        self.inner: list[list[_Tensor]] = [[] for _ in cuts]
        self.links: list[list[_Tensor]] = [[] for _ in cuts]
        first_saver = 0 if stores_survivors else min((min(each.savers) for each in self.saved.values()), default=0)
        # Of two tensors that cross one cut, that which goes further is a skip connection.
        for tensor in sorted(tensors, key=lambda tensor: tensor.last_user - tensor.maker):
            if not self._place(tensor):
                allocations.append(self._held_anyway(tensor, first_saver))
        self.fixed = live_bytes(allocations, self.end)

    def _joined(self, step: int) -> int:
        return bisect_right(self._cuts, step) - 1

    def _tensor(self, activation: Activation, allocation: Allocation) -> _Tensor:
        maker = self._joined(activation.maker)
        release = self.end if activation.holders else activation.release.time if activation.release else 0
        is_repeatable = activation.is_repeatable and all(self._joined(step) == maker for step in activation.writers)
        readers, savers = set(map(self._joined, activation.readers)), set(map(self._joined, activation.savers))
        return _Tensor(allocation, release, maker, readers, savers, is_repeatable)

    def _place(self, tensor: _Tensor) -> bool:
        """Makes it inner or a link, if a plan can drop it."""
        deadline = self.forward[tensor.last_user].stop if self._stores_survivors else self._turn
        if not tensor.is_repeatable or tensor.allocation.end > deadline:
            return False
        span = (tensor.maker, tensor.last_user)
        crossed = self.links[slice(*span)]
        if any((other.maker, other.last_user) != span for links in crossed for other in links):
            return False
        for links in crossed:
            links.append(tensor)
        if not crossed and tensor.savers:
            self.inner[tensor.maker].append(tensor)
        return True

    def _held_anyway(self, tensor: _Tensor, first_saver: int) -> Allocation:
        """The rest of its life, if autograd saves it or an interval that reads it is recomputed."""
        rest = tensor.while_only_saved()
        readers = tensor.readers - {tensor.maker} if tensor.is_repeatable else tensor.readers
        if pinning := [step for step in readers if first_saver <= step < self.count - 1]:
            earlier = (windows[0].start for windows in self.backward[: min(pinning)] if windows)
            rest.end = max(rest.end, min(earlier, default=self.end))
        return rest

    def saves_input(self, step: int) -> bool:
        return step > 0 and any(link.last_user == step in link.savers for link in self.links[step - 1])

    def saves_output(self, step: int) -> bool:
        """A link that passes through steps, as a view does, is saved by the last of them, and so counts once."""
        return any(link.last_user == step + 1 and link.savers - {step + 1} for link in self.links[step])

    def kept(self, step: int) -> int:
        end = self.forward[step].stop
        return sum(each.size for each in self.made[step] if each.end >= end or each in self.saved)

    def peak(self, step: int, last_save: int) -> int:
        inputs = self.links[step - 1] if step else []
        changes = [tensor.while_only_saved() for tensor in (*self.inner[step], *self.links[step])]
        if self.saves_input(step):
            changes += (Allocation(-link.allocation.size, 0, link.allocation.end) for link in inputs)
        peak = 0
        for window in filter(None, (self.forward[step], *self.backward[step])):
            fixed = self.fixed[window.start : window.stop]
            peak = max(peak, *map(sum, zip(fixed, _within(changes, window), strict=True)))
        return max(peak, self._replay_peak(step, last_save))

    def _replay_peak(self, step: int, last_save: int) -> int:
        """A recomputed step runs forward again while gradients wait: to its last save, or whole if more follow."""
        window = self.forward[step]
        if step == self.count - 1 or not window:
            return 0
        own = {tensor.allocation: tensor for tensor in (*self.inner[step], *self.links[step])}
        at_hand = self.saved.keys() - own.keys() if self._stores_survivors else set()
        made = (each for each in self.made[step] if each not in at_hand)
        remade = [each for each in made if each.end <= self._turn or each in self._unsaved]
        remade += (tensor.while_only_saved() for tensor in own.values())
        if step and not self.saves_input(step) and not self.saves_output(step - 1):
            remade += (link.allocation for link in self.links[step - 1])
        working = _within(remade, window)
        peak = 0
        if self.backward[step]:
            peak = self._waiting(step) + max(working[: max(last_save - window.start, 0)], default=0)
        # A row cannot know where its interval ends. The dearest end would charge each block for the logits' gradient.
        if following := [later for later in self._replayers if later > step]:
            peak = max(peak, self._waiting(following[0]) + max(working))
        return peak

    def _waiting(self, step: int) -> int:
        """The gradients, and all else that no plan drops, when the backward pass comes to a step."""
        return self.fixed[self.backward[step][0].start]


def rows_of(trace: Trace, cuts: Sequence[int], stores_survivors: bool) -> list[Row]:
    """Joins the traced steps from each of `cuts` to the next into a row.

    `stores_survivors` says that an interval stores whatever outlives it, which makes the rows exact.
    """
    chain = _Chain(trace, cuts, stores_survivors)
    rows = []
    for number, (start, end) in enumerate(pairwise([*cuts, len(trace.steps)])):
        steps = trace.steps[start:end]
        last_save = max((step.last_save.time for step in steps if step.last_save), default=0)
        rows.append(
            Row(
                layer=steps[0].name,
                output=_size(chain.links[number]),
                inner=_size(chain.inner[number]),
                peak=chain.peak(number, last_save),
                saves_input=int(chain.saves_input(number)),
                saves_output=int(chain.saves_output(number)),
                cost=sum(step.multiply_accumulates + step.elements for step in steps),
                kept=chain.kept(number),
            )
        )
    return rows
