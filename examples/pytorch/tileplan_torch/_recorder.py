"""Follows one forward pass from step to step, and gives each recomputed interval a tape."""

import weakref
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import torch
from torch import Tensor, UntypedStorage

from ._call import Call, Watcher
from ._casts import Casts
from ._pins import Pins
from ._tape import Saved, Tape
from ._tensors import is_plain


class Mark(IntEnum):
    """What a plan does with a step."""

    STORE = 0
    CONTINUE = 1
    START = 2


def marks_of(recomputed: Iterable[tuple[int, int]], steps: int) -> list[Mark]:
    marks = [Mark.STORE] * steps
    for start, end in recomputed:
        marks[start:end] = [Mark.START] + [Mark.CONTINUE] * (end - start - 1)
    return marks


def is_training() -> bool:
    """Whether autograd is building an ordinary graph, and not tracing, exporting or under `torch.func`."""
    is_traced = torch.jit.is_tracing() or torch.compiler.is_exporting()
    return bool(torch.is_grad_enabled() and not is_traced and not torch._C._are_functorch_transforms_active())


def _top_hooks() -> Any:
    return torch._C._autograd._top_saved_tensors_default_hooks(True)


class Recorder(Watcher):
    """Use it in a `with` around the forward pass, and call `begin` at each step.

    It raises ValueError once the steps keep `allowance` bytes more than they were planned to.
    """

    def __init__(self, batch: Tensor | None, allowance: int = 0) -> None:
        super().__init__()
        self.step = ""
        self.pins = self._make_pins(batch.untyped_storage() if batch is not None and is_plain(batch) else None)
        self.casts = Casts()
        self.tape: Tape | None = None
        self._hooks = _top_hooks()
        self._allowance = allowance
        self._planned: int | None = None
        self._interval_excess = 0
        # The storages of this step, and the bytes of those that the tape has taken over.
        self._young: weakref.WeakSet[UntypedStorage] = weakref.WeakSet()
        self._dropped = 0

    def _make_pins(self, batch: UntypedStorage | None) -> Pins:
        return Pins(batch)

    def __exit__(self, *error: object) -> None:
        self._close()
        super().__exit__(*error)

    def can_begin(self) -> bool:
        """False inside the network's own hooks for saved tensors, such as a checkpoint, which must end first."""
        return is_training() and bool(_top_hooks() == self._hooks)

    def begin(self, step: str, mark: Mark, planned: int | None = None, store_all_but: Tensor | None = None) -> None:
        """Ends the step before, and starts one that is planned to keep `planned` bytes."""
        self.end()
        self.step, self._planned = step, planned
        if mark != Mark.CONTINUE:
            self._close(store_all_but)
        if mark != Mark.STORE and self.tape is None:
            torch._C._autograd._push_saved_tensors_default_hooks(*self._saving_hooks())
            self.tape, self._hooks = Tape(self.pins), _top_hooks()
        if self.tape is not None:
            self.tape.step = step

    def end(self) -> None:
        """Checks the size of the step that has just run."""
        kept = self._dropped + sum(storage.nbytes() for storage in self._young)
        self._young, self._dropped = weakref.WeakSet(), 0
        planned, self._planned = self._planned, None
        if planned is None or kept <= planned:
            return
        if self.tape is None:
            self._allowance -= kept - planned
        else:
            self._interval_excess += kept - planned
        if self._interval_excess > self._allowance:
            raise ValueError(
                f"step {self.step!r} keeps {kept:,} bytes, but the plan is for {planned:,}: "
                "plan again with the largest batch, and the network as it trains"
            )

    def _close(self, store_all_but: Tensor | None = None) -> None:
        if self.tape is not None:
            torch._C._autograd._pop_saved_tensors_default_hooks()
            self.tape.close(store_all_but)
            self.tape, self._hooks, self._interval_excess = None, _top_hooks(), 0

    def _saving_hooks(self) -> tuple[Any, Any]:
        # Autograd keeps the hooks with each saved tensor, which must not keep this pass's pins alive.
        recorder = weakref.proxy(self)
        return (lambda tensor: recorder.pack(tensor)), (lambda saved: saved.unpack())

    def pack(self, tensor: Tensor) -> Any:
        assert self.tape is not None
        with torch._C.DisableTorchFunction():
            saved: Saved = self.tape.pack(tensor)
            if is_plain(tensor):
                self.pins.trust(tensor)
                if saved.slot is not None and (storage := tensor.untyped_storage()) in self._young:
                    self._young.remove(storage)
                    self._dropped += storage.nbytes()
        return saved

    def watch(self, call: Call) -> Any:
        return self._run(call)[0]

    def _run(self, call: Call) -> tuple[Any, dict[int, Tensor]]:
        for tensor in call.written:
            self.pins.before_write(tensor)
        if self.tape is None:
            result = call.run()
            created = call.created(result)
        else:
            result, created = self.tape.record(call)
        for tensor in created.values():
            self.pins.trust(tensor)
            self._young.add(tensor.untyped_storage())
            self.casts.note(call, tensor)
        return result, created
