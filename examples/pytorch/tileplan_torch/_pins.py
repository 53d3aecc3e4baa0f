"""Holds the tensors that a recomputed interval reads from outside, as they were when it read them."""

from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from torch import Tensor, UntypedStorage, nn

from ._tensors import View, alias, as_bytes, changes_of

ALWAYS_COPIED_BYTES = 1 << 16


class Pin:
    """A storage itself, or a private copy of its bytes from `start` on."""

    def __init__(self, storage: UntypedStorage, start: int = 0, original: Tensor | None = None) -> None:
        self.storage, self.start = storage, start
        self._original = None if original is None else alias(original)
        self._seen = self._state()

    def _state(self) -> tuple[int, int]:
        return (0 if self._original is None else changes_of(self._original)), self.storage.nbytes()

    def is_intact(self) -> bool:
        return self._state() == self._seen

    def make_private(self) -> None:
        if self.is_intact():
            self.storage, self._original = self.storage.clone(), None
            self._seen = self._state()


# The pins that are not copies, of all forward passes that still wait for their backward pass.
_shared: WeakValueDictionary[int, Pin] = WeakValueDictionary()


class Pins:
    """The pins of one forward pass.

    Parameters and activations are shared, and copied only if the network is about to overwrite them. Other tensors,
    such as a mask, are copied at once, since the caller may refill them before the backward pass.
    """

    def __init__(self, batch: UntypedStorage | None) -> None:
        self._batch = batch
        self._steady: WeakSet[UntypedStorage] = WeakSet()
        self._copies: WeakKeyDictionary[UntypedStorage, dict[tuple[int, int], Pin]] = WeakKeyDictionary()

    def trust(self, tensor: Tensor) -> None:
        """Notes an activation or a saved tensor, which the caller has no business changing."""
        self._steady.add(tensor.untyped_storage())

    def before_write(self, tensor: Tensor) -> None:
        storage = tensor.untyped_storage()
        self._copies.pop(storage, None)
        if pin := _shared.pop(id(storage), None):
            pin.make_private()

    def hold(self, tensor: Tensor, result_elements: int) -> Pin:
        """Pins an operand. One with more elements than the operator's results is a table or a weight, and is shared."""
        storage = tensor.untyped_storage()
        is_weight = tensor.requires_grad or isinstance(tensor if tensor._base is None else tensor._base, nn.Parameter)
        is_large = tensor.nbytes > ALWAYS_COPIED_BYTES and tensor.numel() > result_elements
        # NumPy can write to a storage that it shares without our seeing it. Those cannot be resized.
        is_steady = storage in self._steady and storage.resizable()
        if is_weight or is_large or is_steady or storage is self._batch:
            pin = _shared.get(id(storage))
            if pin is None or not pin.is_intact():
                pin = _shared[id(storage)] = Pin(storage, original=tensor)
            return pin
        copies = self._copies.setdefault(storage, {}) if storage.resizable() else {}
        span = View.of(tensor).span()
        if span not in copies:
            copies[span] = self.copy(tensor)
        return copies[span]

    def copy(self, tensor: Tensor) -> Pin:
        start, end = View.of(tensor).span()
        return Pin(as_bytes(tensor.untyped_storage())[start:end].clone().untyped_storage(), start)
