"""A recomputed interval: it records the operators that run, and repeats them in the backward pass.

The network's Python code runs once, so nothing that it reads or changes can differ the second time. What cannot be
repeated is not recorded, and its results are stored.
"""

import weakref
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, UntypedStorage

from ._call import Call, change_settings, settings
from ._errors import naming
from ._pins import Pin, Pins
from ._tensors import View, alias, changes_of, is_plain, tensors_in


class _Slot:
    """Stands for a storage that the tape can make again."""


class _Operand(NamedTuple):
    source: _Slot | Pin
    view: View
    requires_grad: bool
    is_written: bool

    def rebuild(self, storages: dict[_Slot, UntypedStorage]) -> Tensor:
        if isinstance(pin := self.source, _Slot):
            tensor = self.view.over(storages[pin])
        elif pin.is_intact():
            tensor = self.view.over(pin.storage.clone() if self.is_written else pin.storage, pin.start)
        else:
            raise RuntimeError(
                f"a tensor of shape {list(self.view.size)} that it read was changed in place before the backward "
                "pass, so it cannot be recomputed: change the tensor later, or replace it with a new one"
            )
        return tensor.requires_grad_(self.requires_grad)


def _replace(value: Any, kind: type, change: Any) -> Any:
    if isinstance(value, kind):
        return change(value)
    if isinstance(value, dict):
        return {name: _replace(item, kind, change) for name, item in value.items()}
    return [_replace(item, kind, change) for item in value] if type(value) in (list, tuple) else value


class _Operation(NamedTuple):
    step: str
    operator: Any
    arguments: Any
    settings: list[Any]
    # The generator that it drew on, and a copy from just before.
    generators: tuple[torch.Generator, torch.Generator] | None
    reads: set[_Slot]
    changes: set[_Slot]
    # Each new storage's position among the results, and its bytes.
    creates: list[tuple[_Slot, int, int]]

    def repeat(self, storages: dict[_Slot, UntypedStorage]) -> None:
        args, kwargs = _replace(self.arguments, _Operand, lambda operand: operand.rebuild(storages))
        change_settings(self.settings)
        if self.generators is None:
            result = self.operator(*args, **kwargs)
        else:
            generator, then = self.generators
            now = generator.clone_state()
            generator.set_state(then.get_state())
            try:
                result = self.operator(*args, **kwargs)
            finally:
                generator.set_state(now.get_state())
        results = tensors_in([result])
        for slot, position, size in self.creates:
            storages[slot] = results[position].untyped_storage()
            if storages[slot].nbytes() != size:
                raise RuntimeError(f"{self.operator} gave a result of another size when it was recomputed")


@cache
def _nothing(device: torch.device) -> Tensor:
    return torch.empty(0, device=device)


class Saved:
    """What autograd holds in place of a tensor. With no slot, the tensor is stored."""

    def __init__(self, tape: "Tape", tensor: Tensor, slot: _Slot | None) -> None:
        self.step, self.slot, self.shape = tape.step, slot, tensor.shape
        self.tensor, self.changes = alias(tensor), changes_of(tensor)
        self.storage: UntypedStorage | None = None
        if slot is not None:
            self.tape, self.view = tape, View.of(tensor)
            self.original = weakref.ref(tensor.untyped_storage())
            # The alias lets go of its storage, and goes on counting changes.
            self.tensor.data = _nothing(tensor.device)

    def is_intact(self) -> bool:
        return changes_of(self.tensor) == self.changes

    def unpack(self) -> Tensor:
        # Autograd makes this check itself only for tensors that it holds.
        if not self.is_intact():
            raise RuntimeError(
                f"step {self.step!r}: a tensor of shape {list(self.shape)} that is needed for gradient computation "
                "has been modified by an inplace operation"
            )
        if self.slot is None:
            return self.tensor
        with torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction():
            keeps_graph = torch._C._autograd._get_current_graph_task_keep_graph()
            if self.storage is None:
                self.tape.replay(is_last=not keeps_graph)
            tensor = self.view.over(self.storage)
        if keeps_graph and self.tape.operations:
            self.storage = None
        return tensor


def _seal(tensor: Tensor) -> None:
    # With an allocator that has no copy-on-write it stays unsealed, and so is stored.
    with suppress(RuntimeError):
        tensor._lazy_clone()


def _unseal(storage: UntypedStorage) -> None:
    storage.data_ptr()


class Tape:
    """The operators of one interval.

    Between operators, each storage that it can make again is *sealed*: marked as copy-on-write, with no copy. Code
    that takes its address, as NumPy and hand-written kernels do, breaks the seal, and the storage is then stored.
    """

    def __init__(self, pins: Pins) -> None:
        self.step = ""
        self.operations: list[_Operation] = []
        self._pins: Pins | None = pins
        self._slots: weakref.WeakKeyDictionary[UntypedStorage, _Slot] = weakref.WeakKeyDictionary()
        self._saved: weakref.WeakSet[Saved] = weakref.WeakSet()
        # The memory model holds an interval's input until its backward pass ends.
        self._input: Pin | None = None

    def slot(self, tensor: Tensor) -> _Slot | None:
        """Its slot, if the tape can make it again."""
        storage = tensor.untyped_storage()
        if storage in self._slots and not torch._C._is_cow_tensor(tensor):
            self._store(storage)
        return self._slots.get(storage)

    def _store(self, storage: UntypedStorage) -> None:
        slot = self._slots.pop(storage)
        with torch._C._DisableTorchDispatch():
            for saved in self._saved:
                if saved.slot is slot:
                    saved.tensor.data, saved.slot = saved.view.over(storage), None

    def pack(self, tensor: Tensor) -> Saved:
        if not is_plain(tensor):
            return Saved(self, tensor, None)
        with torch._C._DisableTorchDispatch():
            saved = Saved(self, tensor, self.slot(tensor))
        if saved.slot is not None:
            self._saved.add(saved)
        return saved

    def record(self, call: Call) -> tuple[Any, dict[int, Tensor]]:
        """Runs a call. Gives its result, and `call.created` of that."""
        pins = self._pins
        assert pins is not None
        slots = {id(tensor): slot for tensor in call.operands if (slot := self.slot(tensor))}
        changes = {slots[id(tensor)] for tensor in call.written if id(tensor) in slots}
        is_recorded = bool(call.schema.creates or changes) and call.is_repeatable()
        overwritten: dict[int, Pin] = {}
        if is_recorded:
            views = {id(tensor): View.of(tensor) for tensor in call.operands}
            overwritten = {id(tensor): pins.copy(tensor) for tensor in call.written if id(tensor) not in slots}
            generator = call.generator()
            generators = None if generator is None else (generator, generator.clone_state())

        sealed = [tensor for tensor in call.operands if id(tensor) in slots]
        for tensor in sealed:
            _unseal(tensor.untyped_storage())
        result = call.run()
        created = call.created(result)

        if is_recorded and (created or changes):
            elements = sum(tensor.numel() for tensor in (*created.values(), *call.written))

            def describe(tensor: Tensor) -> _Operand:
                source = slots.get(id(tensor)) or overwritten.get(id(tensor)) or pins.hold(tensor, elements)
                if self._input is None and isinstance(source, Pin) and not tensor.is_leaf:
                    self._input = source
                return _Operand(source, views[id(tensor)], tensor.requires_grad, id(tensor) in overwritten)

            arguments = _replace((call.args, call.kwargs), Tensor, describe)
            creates = []
            for position, tensor in created.items():
                slot = self._slots[tensor.untyped_storage()] = _Slot()
                creates.append((slot, position, tensor.untyped_storage().nbytes()))
                changes.add(slot)
                sealed.append(tensor)
            reads = set(slots.values())
            self.operations.append(
                _Operation(self.step, call.operator, arguments, settings(), generators, reads, changes, creates)
            )
        else:
            written = {tensor.untyped_storage() for tensor in call.written}
            sealed = [tensor for tensor in sealed if tensor.untyped_storage() not in written]
        for tensor in sealed:
            # `set_` gives a tensor another storage.
            if tensor.untyped_storage() in self._slots:
                _seal(tensor)
        return result, created

    def close(self, store_all_but: Tensor | None = None) -> None:
        """Ends the recording. Given the interval's output, it stores whatever else is still alive."""
        output = store_all_but.untyped_storage() if store_all_but is not None and is_plain(store_all_but) else None
        for storage in self._slots:
            _unseal(storage)
        if store_all_but is not None:
            for saved in self._saved:
                if saved.slot is not None and saved.original() is not output:
                    saved.storage = saved.original()
        self._slots.clear()
        self._pins = None

    def replay(self, is_last: bool) -> None:
        """Gives each saved tensor its storage. Only the operators that lead to one run."""
        waiting: list[tuple[Saved, _Slot]] = []
        storages: dict[_Slot, UntypedStorage] = {}
        rewritten = {slot for operation in self.operations for slot in operation.changes & operation.reads}
        for saved in self._saved:
            if saved.slot is None:
                continue
            if saved.storage is None:
                saved.storage = saved.original()
            if saved.storage is None:
                waiting.append((saved, saved.slot))
            elif saved.slot not in rewritten and saved.is_intact() and saved.storage.resizable():
                storages[saved.slot] = saved.storage

        needed = {slot for _, slot in waiting}
        known = set(storages)
        schedule = []
        for operation in reversed(self.operations):
            if not needed.isdisjoint(operation.changes):
                schedule.append((operation, (operation.reads | operation.changes) - needed - known))
                needed |= operation.reads - known

        before = settings()
        try:
            with torch._C._DisableAutocast(), torch._C._AutoDispatchBelowADInplaceOrView():
                for operation, finished in reversed(schedule):
                    with naming(operation.step):
                        operation.repeat(storages)
                    for slot in finished:
                        del storages[slot]
        finally:
            change_settings(before)
        for saved, slot in waiting:
            saved.storage = storages[slot]
        if is_last and self._pins is None:
            self.operations = []
