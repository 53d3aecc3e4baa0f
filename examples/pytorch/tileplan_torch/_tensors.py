"""Tensors as views of storages, which is how the rest of the package sees them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import torch
from torch import Tensor, UntypedStorage


class View(NamedTuple):
    """All of a tensor but its storage."""

    dtype: torch.dtype
    size: tuple[int, ...]
    stride: tuple[int, ...]
    offset: int
    is_conj: bool
    is_neg: bool

    @staticmethod
    def of(tensor: Tensor) -> "View":
        layout = (tensor.shape, tensor.stride(), tensor.storage_offset())
        return View(tensor.dtype, *layout, tensor.is_conj(), tensor.is_neg())

    def span(self) -> tuple[int, int]:
        """The bytes that it reaches, from a multiple of 64, since a kernel's rounding can depend on alignment."""
        last = self.offset + sum((size - 1) * stride for size, stride in zip(self.size, self.stride, strict=True))
        start, end = self.offset * self.dtype.itemsize // 64 * 64, (last + 1) * self.dtype.itemsize
        return (0, 0) if 0 in self.size else (start, end)

    def over(self, storage: UntypedStorage, start: int = 0) -> Tensor:
        """The tensor again, in a storage that holds the original's bytes from `start` on."""
        tensor = torch.empty(0, dtype=self.dtype, device=storage.device)
        tensor.set_(storage, self.offset - start // self.dtype.itemsize, self.size, self.stride)
        if self.is_conj or self.is_neg:
            torch._C._set_conj(tensor, self.is_conj)
            torch._C._set_neg(tensor, self.is_neg)
        return tensor


def tensors_in(values: Iterable[Any]) -> list[Tensor]:
    found = []
    for value in values:
        if isinstance(value, Tensor):
            found.append(value)
        elif isinstance(value, list | tuple):
            found += tensors_in(value)
    return found


def is_plain(tensor: Tensor) -> bool:
    """Whether a `View` and a storage describe it. Sparse, nested and distributed tensors are more than that."""
    return (
        tensor.layout is torch.strided
        and type(tensor).__torch_dispatch__ is Tensor.__torch_dispatch__
        and not (tensor.is_nested or tensor.is_quantized or tensor.is_meta or tensor._is_zerotensor())
        and torch._C._has_storage(tensor)
    )


def as_bytes(storage: UntypedStorage) -> Tensor:
    return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)


def alias(tensor: Tensor) -> Tensor:
    """Shares the tensor's storage and its count of changes in place, but does not keep its graph alive."""
    with torch._C._SetExcludeDispatchKeyGuard(torch._C.DispatchKey.ADInplaceOrView, False):
        return tensor.detach()


def changes_of(tensor: Tensor) -> int:
    """How often it has been changed in place. An inference tensor keeps no count."""
    return 0 if tensor.is_inference() else int(tensor._version)


def uncounted_copy(storage: UntypedStorage) -> Tensor:
    """The bytes of a storage that is not empty, in memory that PyTorch's allocator does not see."""
    with torch._C._DisableTorchDispatch():
        return torch.frombuffer(bytearray(storage.nbytes()), dtype=torch.uint8).copy_(as_bytes(storage))
