"""Gives the backward pass one peak, whether it runs inside `autocast` or after it, since a profile cannot tell.

Autocast caches each weight's cast until it ends. Either way, a cast here lives until its gradient arrives. Clearing
the cache then would change how later gradients round, so the cast gives up its memory, and is made again at the end.
"""

import weakref

import torch
from torch import Tensor

from ._call import Call

# A backward pass that fails leaves some casts with no memory, which the next forward pass refills.
_emptied: list["_Cast"] = []


def _refill() -> None:
    while _emptied:
        _emptied.pop().refill()


class _Cast:
    def __init__(self, weight: Tensor, cast: Tensor, owner: "Casts") -> None:
        self.tensor, self._owner = weakref.ref(cast), weakref.ref(owner)
        self._weight, self._size = weight, cast.untyped_storage().nbytes()

    def release(self, _: object) -> None:
        if owner := self._owner():
            owner.held.pop(self, None)
        cast = self.tensor()
        if cast is None or not torch.is_autocast_enabled(cast.device.type):
            return
        if torch._C._autograd._get_current_graph_task_keep_graph():
            return
        # It cannot be made again from a weight that has changed, or that a hook may be about to.
        if not self._weight._post_accumulate_grad_hooks and torch.equal(cast, self._weight.data.to(cast)):
            cast.untyped_storage().resize_(0)
            _emptied.append(self)
            torch.autograd.Variable._execution_engine.queue_callback(_refill)

    def refill(self) -> None:
        if (cast := self.tensor()) is not None:
            cast.untyped_storage().resize_(self._size)
            cast.data.copy_(self._weight.data)


class Casts:
    """The casts of weights that one forward pass makes."""

    def __init__(self) -> None:
        _refill()
        self._casts: list[_Cast] = []
        self.held: dict[_Cast, Tensor] = {}

    def note(self, call: Call, result: Tensor) -> None:
        if call.operator is torch.ops.aten._to_copy.default and isinstance(call.args[0], torch.nn.Parameter):
            self._casts.append(_Cast(call.args[0], result, self))

    def hand_to(self, loss: Tensor) -> None:
        for cast in self._casts if loss.grad_fn is not None else ():
            if (tensor := cast.tensor()) is not None and tensor.grad_fn is not None:
                tensor.grad_fn.register_prehook(cast.release)
                self.held[cast] = tensor
                loss.grad_fn.metadata[Casts] = self
