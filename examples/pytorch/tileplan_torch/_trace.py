"""Learns from one trial which step makes, reads and saves each storage, and how long it lives by itself."""

import weakref
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor, UntypedStorage

from ._allocator import Moment, Timeline
from ._call import Call
from ._cost import multiply_accumulates
from ._errors import name_step
from ._pins import Pin, Pins
from ._recorder import Mark, Recorder
from ._tensors import View, alias, as_bytes, is_plain, uncounted_copy
from ._trial import Trial

EXACT_STAND_IN_BYTES = 1 << 16


@dataclass(eq=False)
class Activation:
    """A storage that the forward pass made. The numbers are those of steps."""

    birth: Moment
    maker: int
    is_repeatable: bool
    readers: set[int] = field(default_factory=set)
    writers: set[int] = field(default_factory=set)
    savers: set[int] = field(default_factory=set)
    # How many times autograd holds it, and when it last let go.
    holders: int = 0
    release: Moment | None = None


@dataclass(eq=False)
class Step:
    name: str
    start: Moment
    first_node: int
    multiply_accumulates: int = 0
    # The elements that all its operators give.
    elements: int = 0
    last_save: Moment | None = None


class Trace:
    def __init__(self, trial: Trial) -> None:
        self.timeline: Timeline = trial.timeline
        self.steps: list[Step] = []
        self.activations: list[Activation] = []
        # When the backward pass comes to each step.
        self.backward: list[tuple[Moment, int]] = []
        self.stand_ins: list[Moment] = []
        self.living: weakref.WeakKeyDictionary[UntypedStorage, Activation] = weakref.WeakKeyDictionary()
        self.pins: list[Pin] = []
        self._trial = trial

    def begin(self, name: str) -> None:
        self.steps.append(Step(name, self.timeline.mark(), torch.autograd._get_sequence_nr()))

    def run(self, forward: Callable[[], Any], check: Callable[[Tensor], None] = lambda _: None) -> None:
        """`forward` uses a `Tracer` around the network, and calls `begin` at each step."""

        def before_backward(loss: Tensor, nodes: list[Any]) -> None:
            check(loss)
            firsts = [step.first_node for step in self.steps]
            # Autograd takes nodes from the newest to the oldest.
            nodes = sorted(nodes, key=lambda node: node._sequence_nr())
            newest = {max(bisect_right(firsts, node._sequence_nr()) - 1, 0): node for node in nodes}
            for step, node in newest.items():
                node.register_prehook(partial(self._reach, step))
            self._reach(len(self.steps) - 1)

        try:
            # Stand-ins can make gradients that are not numbers.
            with torch.autograd.set_detect_anomaly(False):
                self._trial.run(forward, before_backward)
        except Exception as error:
            if self.backward:
                name_step(error, self.steps[self.backward[-1][1]].name)
            raise
        finally:
            self.pins.clear()

    def _reach(self, step: int, *_: Any) -> None:
        self.backward.append((self.timeline.mark(), step))


class _StandIn:
    """Takes a saved activation's place, so that a network can be traced though its activations do not fit.

    The backward pass needs only sizes from a large tensor of numbers, so that comes back as zeros.
    """

    def __init__(self, trace: Trace, activation: Activation, tensor: Tensor) -> None:
        storage = tensor.untyped_storage()
        self._trace, self._activation = trace, activation
        self._view, self._size, self._device = View.of(tensor), storage.nbytes(), storage.device
        is_data = tensor.is_floating_point() or tensor.is_complex() or tensor.dtype == torch.bool
        is_zeros = not self._size or (is_data and self._size > EXACT_STAND_IN_BYTES)
        self._bytes = None if is_zeros else uncounted_copy(storage)
        activation.holders += 1

    def __del__(self) -> None:
        if torch.autograd._profiler_enabled():
            self._activation.holders -= 1
            self._activation.release = self._trace.timeline.mark()

    def unpack(self) -> Tensor:
        with torch._C._DisableTorchDispatch():
            storage = torch.zeros(self._size, dtype=torch.uint8, device=self._device).untyped_storage()
            if self._bytes is not None:
                as_bytes(storage).copy_(self._bytes)
            tensor = self._view.over(storage)
        self._trace.stand_ins.append(self._trace.timeline.mark(tensor))
        return tensor


class _Held:
    def __init__(self, tensor: Tensor) -> None:
        self._tensor = alias(tensor)

    def unpack(self) -> Tensor:
        return self._tensor


class _TracedPins(Pins):
    """Makes the copies that a plan would, so that they are counted, but keeps no activation alive."""

    def __init__(self, batch: UntypedStorage | None, trace: Trace) -> None:
        super().__init__(batch)
        self._trace = trace
        self._nothing = Pin(UntypedStorage())

    def hold(self, tensor: Tensor, result_elements: int) -> Pin:
        storage = tensor.untyped_storage()
        if storage in self._trace.living and storage.resizable():
            return self._nothing
        self._trace.pins.append(super().hold(tensor, result_elements))
        return self._nothing

    def copy(self, tensor: Tensor) -> Pin:
        self._trace.pins.append(super().copy(tensor))
        return self._nothing


class Tracer(Recorder):
    """Puts a whole forward pass on one tape, only to see what a tape can repeat."""

    def __init__(self, trace: Trace, batch: Tensor | None) -> None:
        self._trace = trace
        super().__init__(batch)

    def _make_pins(self, batch: UntypedStorage | None) -> Pins:
        return _TracedPins(batch, self._trace)

    def begin(self, step: str, mark: Mark, planned: int | None = None, store_all_but: Tensor | None = None) -> None:
        super().begin(step, Mark.CONTINUE)
        self._trace.begin(step)

    def _use(self, tensor: Tensor) -> Activation | None:
        assert self.tape is not None
        activation = self._trace.living.get(tensor.untyped_storage())
        if activation is not None and self.tape.slot(tensor) is None:
            activation.is_repeatable = False
        return activation

    def pack(self, tensor: Tensor) -> Any:
        trace = self._trace
        with torch._C.DisableTorchFunction():
            if not is_plain(tensor):
                return _Held(tensor)
            self.pins.trust(tensor)
            if (activation := self._use(tensor)) is None:
                return _Held(tensor)
            activation.savers.add(len(trace.steps) - 1)
            trace.steps[-1].last_save = trace.timeline.mark()
            return _StandIn(trace, activation, tensor)

    def watch(self, call: Call) -> Any:
        assert self.tape is not None
        trace, number = self._trace, len(self._trace.steps) - 1
        result, created = self._run(call)
        is_recorded = bool(self.tape.operations)
        self.tape.operations.clear()
        # Repeating it copies the generator's state, which must be counted.
        if is_recorded and (generator := call.generator()):
            generator.get_state()
        for tensor in call.operands:
            if (activation := self._use(tensor)) and is_recorded:
                activation.readers.add(number)
        for tensor in call.written:
            if activation := self._use(tensor):
                activation.writers.add(number)
        for tensor in created.values():
            activation = Activation(trace.timeline.mark(tensor), number, self.tape.slot(tensor) is not None)
            trace.living[tensor.untyped_storage()] = activation
            trace.activations.append(activation)
        step = trace.steps[-1]
        step.multiply_accumulates += multiply_accumulates(call, result)
        step.elements += sum(tensor.numel() for tensor in (*created.values(), *call.written))
        return result
