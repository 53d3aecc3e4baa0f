"""Puts back all that a trial step changes: tensors, attributes, containers and random generators."""

import dis
import inspect
import operator
import random
import sys
import types
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakSet

import torch
from torch import Tensor, UntypedStorage

from ._call import Call, Watcher
from ._tensors import as_bytes, is_plain, tensors_in, uncounted_copy

# Small tensors are copied at once, in case a hook or NumPy changes them. A model may refer to a whole data set, so the
# others are copied only when an operator of the forward pass is about to write to them.
SMALL_BYTES = 1 << 20
ALL_SMALL_BYTES = 1 << 26

_ATOMS = (type(None), int, float, str, bytes, type, types.ModuleType)


def _items(container: Any) -> list[Any]:
    return [part for pair in container.items() for part in pair] if isinstance(container, dict) else list(container)


class Snapshot(Watcher):
    """Remembers what `add` can reach. As a context, it also remembers what operators are about to change."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[int, Any] = {}
        self._undo: list[Callable[[], Any]] = []
        self._room = ALL_SMALL_BYTES
        self._covered: WeakSet[UntypedStorage] = WeakSet()
        self.add(torch.default_generator, random.random.__self__)  # type: ignore[attr-defined]
        if legacy := sys.modules.get("numpy.random"):
            self.add(legacy.random.__self__)

    def restore(self) -> None:
        with torch.no_grad():
            while self._undo:
                self._undo.pop()()
        self._seen.clear()

    def watch(self, call: Call) -> Any:
        for tensor in call.written:
            self._add_storage(tensor.untyped_storage())
        self.add(call.generator())
        result = call.run()
        self._covered.update(tensor.untyped_storage() for tensor in call.created(result).values())
        return result

    def add(self, *roots: Any) -> None:
        pending = list(roots)
        while pending:
            value = pending.pop()
            if not isinstance(value, _ATOMS) and id(value) not in self._seen:
                self._seen[id(value)] = value
                pending += self._add_one(value)

    def add_arguments(self, arguments: list[Any]) -> None:
        """Objects such as a cache. Holding a tensor that the trial made would change what is measured."""
        self.add(*(argument for argument in arguments if not tensors_in([argument])))

    def leave_out(self, value: Any) -> None:
        self._seen[id(value)] = value

    def _add_one(self, value: Any) -> list[Any]:
        """Remembers a value, and gives those that it refers to."""
        undo, numpy = self._undo.append, sys.modules.get("numpy")
        if isinstance(value, Tensor):
            self._add_tensor(value)
        elif isinstance(value, torch.Generator):
            then = value.clone_state()
            undo(lambda: value.set_state(then.get_state()))
        elif isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
            undo(partial(value.setstate, value.getstate()))
        elif numpy and isinstance(value, numpy.random.RandomState):
            undo(partial(value.set_state, value.get_state(legacy=False)))
        elif numpy and isinstance(value, numpy.random.Generator):
            undo(partial(setattr, value.bit_generator, "state", value.bit_generator.state))
        elif numpy and isinstance(value, numpy.ndarray):
            if value.flags.writeable and self._has_room(value.nbytes):
                undo(partial(numpy.copyto, value, value.copy()))
        elif isinstance(value, dict | list | set | deque):
            undo(partial(_refill, value, items := _items(value)))
            return [*items, getattr(value, "__dict__", None)]
        elif isinstance(value, tuple):
            return list(value)
        elif isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        elif isinstance(value, types.MethodType):
            return [value.__self__, value.__func__]
        elif isinstance(value, types.CellType):
            return self._add_fields(value, ["cell_contents"])
        elif isinstance(value, types.FunctionType):
            return [value.__closure__, value.__defaults__, *self._add_globals(value)]
        elif isinstance(value, types.SimpleNamespace) or not _is_machinery(value):
            slots = [
                name
                for kind in type(value).__mro__
                if "__slots__" in vars(kind)
                for name, member in vars(kind).items()
                if inspect.ismemberdescriptor(member)
            ]
            # A lazy module changes its class when it first runs.
            fields = self._add_fields(value, ["__class__", *slots])
            return [*fields, getattr(value, "__dict__", None), getattr(type(value), "forward", None)]
        return []

    def _add_fields(self, value: Any, names: list[str]) -> list[Any]:
        fields = {}
        for name in names:
            with suppress(AttributeError, ValueError):
                fields[name] = getattr(value, name)

        def undo() -> None:
            for name, field in fields.items():
                if getattr(value, name, None) is not field:
                    object.__setattr__(value, name, field)

        self._undo.append(undo)
        return list(fields.values())

    def _add_globals(self, function: types.FunctionType) -> list[Any]:
        """Those that the user's own code names. A library's are its caches and loggers."""
        if "-packages" in function.__code__.co_filename or _is_standard(function.__module__):
            return []
        scope = function.__globals__
        names = (each.argval for each in dis.get_instructions(function) if each.opname.endswith("_GLOBAL"))
        named = {name: scope[name] for name in names if name in scope}
        self._undo.append(partial(scope.update, named))
        return list(named.values())

    def _add_tensor(self, tensor: Tensor) -> None:
        self._add_fields(tensor, ["__class__"])
        if not tensor.is_leaf:
            return
        with torch._C.DisableTorchFunction():
            if tensor.requires_grad:
                self._undo.append(partial(setattr, tensor, "grad", tensor.grad))
                tensor.grad = None
            if not is_plain(tensor) or tensor.is_inference():
                return
            self._undo.append(partial(setattr, tensor, "data", tensor.data))
            if not tensor.requires_grad and self._has_room(tensor.untyped_storage().nbytes()):
                self._add_storage(tensor.untyped_storage())

    def _has_room(self, size: int) -> bool:
        fits = size <= min(self._room, SMALL_BYTES)
        self._room -= size * fits
        return fits

    def _add_storage(self, storage: UntypedStorage) -> None:
        if storage.nbytes() and storage not in self._covered:
            self._covered.add(storage)
            self._undo.append(partial(_rewrite, storage, uncounted_copy(storage)))


def _is_standard(module: str | None) -> bool:
    return (module or "").partition(".")[0] in sys.stdlib_module_names - {"__main__"}


def _is_machinery(value: Any) -> bool:
    """Loggers, queues, files and iterators are no part of a network, and other threads may be using them."""
    return _is_standard(type(value).__module__) or hasattr(type(value), "__next__")


def _refill(container: Any, items: list[Any]) -> None:
    now = _items(container)
    if len(now) != len(items) or not all(map(operator.is_, now, items)):
        container.clear()
        if isinstance(container, dict):
            for key, item in zip(items[::2], items[1::2], strict=True):
                container[key] = item
        else:
            (container.update if isinstance(container, set) else container.extend)(items)


def _rewrite(storage: UntypedStorage, copy: Tensor) -> None:
    now = as_bytes(storage)[: len(copy)]
    # What did not change may be mapped from a file, and not writable.
    if len(now) == len(copy) and not torch.equal(now.cpu(), copy):
        now.copy_(copy)
