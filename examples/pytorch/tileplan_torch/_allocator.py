"""The events of PyTorch's allocator, in order with marks of our own."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

_PREFIX = "tileplan mark "


@dataclass(eq=False)
class Allocation:
    """It is alive from `start` until `end`, which are positions among the events."""

    size: int
    start: int
    end: int


@dataclass(eq=False)
class Moment:
    """A mark. Its time, and the allocation at its address, are known once the timeline has been read."""

    address: int | None
    time: int = 0
    allocation: Allocation | None = None


def live_bytes(allocations: Iterable[Allocation], events: int) -> list[int]:
    """The bytes alive at each time."""
    changes = [0] * (events + 1)
    for allocation in allocations:
        changes[allocation.start] += allocation.size
        changes[allocation.end] -= allocation.size
    return list(accumulate(changes))


def _flatten(events: Any) -> Iterator[Any]:
    for event in events:
        yield event
        yield from _flatten(event.children)


class Timeline:
    """Use it in a `with`, and then call `read`."""

    def __init__(self) -> None:
        self.allocations: list[Allocation] = []
        self.events = 0
        self._moments: list[Moment] = []
        self._profiler = torch.autograd.profiler.profile(profile_memory=True, use_kineto=True)

    def __enter__(self) -> None:
        if torch.autograd._profiler_enabled():
            raise RuntimeError("memory cannot be measured while PyTorch's profiler is running")
        # The profiler otherwise prints a line when it starts and stops.
        os.environ.setdefault("KINETO_LOG_LEVEL", "6")
        self._profiler.__enter__()

    def __exit__(self, *error: object) -> None:
        self._profiler.__exit__(*error)

    def mark(self, tensor: Tensor | None = None) -> Moment:
        with torch._C._profiler._RecordFunctionFast(f"{_PREFIX}{len(self._moments)}"):
            self._moments.append(Moment(None if tensor is None else torch._C._data_address(tensor)))
        return self._moments[-1]

    def read(self, device: torch.device) -> None:
        """Finds the allocations on `device`. Freeing what was there before the timeline began earns nothing."""
        events = [
            event
            for event in _flatten(self._profiler.kineto_results.experimental_event_tree())
            if event.name == "[memory]" or event.name.startswith(_PREFIX)
        ]
        events.sort(key=lambda event: event.start_time_ns)
        self.events = len(events)
        alive: dict[int | None, Allocation] = {}
        for time, event in enumerate(events):
            if event.name != "[memory]":
                moment = self._moments[int(event.name.removeprefix(_PREFIX))]
                moment.time, moment.allocation = time, alive.get(moment.address)
            elif (fields := event.extra_fields).device == device:
                if fields.alloc_size > 0:
                    alive[fields.ptr] = Allocation(fields.alloc_size, time, self.events)
                    self.allocations.append(alive[fields.ptr])
                elif freed := alive.pop(fields.ptr, None):
                    freed.end = time

    def peak(self) -> int:
        return max(live_bytes(self.allocations, self.events))
