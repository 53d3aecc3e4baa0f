"""One call of a PyTorch operator: what it reads, writes and draws on, and whether it can be repeated."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from ._tensors import is_plain, tensors_in

_STATISTICS = ("running_mean", "running_var")


class _Schema(NamedTuple):
    positions: dict[str, int]
    written: tuple[str, ...] = ()
    creates: bool = True
    is_random: bool = False
    is_repeatable: bool = False


@cache
def _schema(operator: Any) -> _Schema:
    if not isinstance(operator, torch._ops.OpOverload):
        return _Schema({})
    schema, name = operator._schema, operator.name()
    names = tuple(argument.name for argument in schema.arguments)
    written = tuple(argument.name for argument in schema.arguments if argument.is_write)
    resizes = name.startswith("aten::resize")
    if torch.Tag.inplace_view in operator.tags and not resizes:
        written = ()
    # Collectives and batch normalisation write to arguments without declaring it.
    elif operator.namespace == "c10d":
        written = names
    elif "running_mean" in names and "backward" not in name and "no_" not in name:
        written += _STATISTICS
    creates = any(result.alias_info is None for result in schema.returns)
    is_random = torch.Tag.nondeterministic_seeded in operator.tags
    # An extension's operator may have state of its own.
    positions = {name: position for position, name in enumerate(names)}
    return _Schema(positions, written, creates, is_random, operator.namespace == "aten" and not resizes)


class Call:
    def __init__(self, operator: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.operator, self.args, self.kwargs = operator, args, kwargs
        self.schema = _schema(operator)
        tensors = tensors_in((*args, *kwargs.values()))
        self.operands = [tensor for tensor in tensors if is_plain(tensor)]
        self._is_plain = len(tensors) == len(self.operands)
        self.written: list[Tensor] = []
        for name in self.schema.written:
            if name not in _STATISTICS or self.argument("training") is not False:
                self.written += filter(is_plain, tensors_in([self.argument(name)]))

    def argument(self, name: str) -> Any:
        position = self.schema.positions.get(name, len(self.args))
        return self.args[position] if position < len(self.args) else self.kwargs.get(name)

    def run(self) -> Any:
        return self.operator(*self.args, **self.kwargs)

    def created(self, result: Any) -> dict[int, Tensor]:
        """The results that have a storage of their own, by their position among the tensors in `result`."""
        known = {tensor.untyped_storage() for tensor in self.operands}
        created = {}
        for position, tensor in enumerate(tensors_in([result])):
            if is_plain(tensor) and (storage := tensor.untyped_storage()) not in known and storage.nbytes():
                known.add(storage)
                created[position] = tensor
        return created

    def generator(self) -> torch.Generator | None:
        """The generator that it draws on, if there is one and it is known."""
        if not self.schema.is_random:
            return None
        if (given := self.argument("generator")) is not None:
            return given
        device = torch.device(self.argument("device") or (self.operands[0].device if self.operands else "cpu"))
        if device.type == "cpu":
            return torch.default_generator
        module = torch.get_device_module(device)
        if generators := getattr(module, "default_generators", None):
            return generators[module.current_device() if device.index is None else device.index]
        return None

    def is_repeatable(self) -> bool:
        # Under `no_grad` a network reads weights that it updates behind autograd's back, as a teacher's are.
        # The forward pass of an `autograd.Function` differs in having forward gradients off too.
        is_no_grad = not torch.is_grad_enabled() and torch._C._is_fwd_grad_enabled()
        return (
            self.schema.is_repeatable
            and self._is_plain
            and not (is_no_grad or torch.is_inference_mode_enabled())
            and not (self.schema.is_random and self.generator() is None)
            and not (self.argument("dropout_state") is not None and self.argument("dropout"))
        )


class Watcher(TorchDispatchMode):
    """Hands `watch` every call but those that only make a view."""

    supports_higher_order_operators = True

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        """Compiled code stays compiled, since it would round differently otherwise."""
        return True

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "is_view", False):
            return func(*args, **(kwargs or {}))
        with torch._C.DisableTorchFunction():
            return self.watch(Call(func, args, kwargs or {}))

    def watch(self, call: Call) -> Any:
        raise NotImplementedError


def _precision(backend: str, operation: str) -> tuple[Callable[[], Any], Callable[[Any], Any]]:
    get, put = torch._C._get_fp32_precision_getter, torch._C._set_fp32_precision_setter
    return partial(get, backend, operation), partial(put, backend, operation)


# The global settings that decide what a kernel computes.
_SETTINGS = [
    (torch.is_grad_enabled, torch._C._set_grad_enabled),
    (torch.get_default_dtype, torch.set_default_dtype),
    (torch._C._get_cudnn_enabled, torch._C._set_cudnn_enabled),
    (torch._C._get_mkldnn_enabled, torch._C._set_mkldnn_enabled),
    _precision("cuda", "matmul"),
    _precision("cuda", "conv"),
    _precision("mkldnn", "matmul"),
]


def settings() -> list[Any]:
    return [get() for get, _ in _SETTINGS]


def change_settings(values: list[Any]) -> None:
    for (get, put), value in zip(_SETTINGS, values, strict=True):
        if get() != value:
            put(value)
