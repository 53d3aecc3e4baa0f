"""A training step that is measured, and leaves no trace."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor

from ._allocator import Timeline
from ._entries import before_each_module
from ._state import Snapshot


def _loss_in(result: Any) -> Tensor:
    if isinstance(result, Mapping):
        loss = result.get("loss")
    else:
        loss = getattr(result, "loss", result[0] if isinstance(result, tuple | list) and result else result)
    if not isinstance(loss, Tensor):
        raise ValueError(  # noqa: TRY004
            f"the example returns a {type(result).__name__} with no loss: give the model its labels, "
            "or compute the loss in the example"
        )
    return loss


class Trial:
    """One forward and backward pass, whose gradients are dropped where they would be added to existing ones."""

    def __init__(self, *network: Any) -> None:
        self.timeline = Timeline()
        self.snapshot = Snapshot()
        self._network = network

    def run(self, forward: Callable[[], Any], before_backward: Callable[[Tensor, list[Any]], None]) -> None:
        """`before_backward` gets the loss and the nodes of its graph. The result of `forward` lives to the end."""
        try:
            with torch.inference_mode(False), torch.enable_grad():
                self.snapshot.add(*self._network)
                with self.timeline:
                    device = self._step(forward, before_backward)
        finally:
            torch.clear_autocast_cache()
            self.snapshot.restore()
        self.timeline.read(device)

    def _step(self, forward: Callable[[], Any], before_backward: Callable[[Tensor, list[Any]], None]) -> torch.device:
        first_node = torch.autograd._get_sequence_nr()
        # Casts from an earlier pass would not be counted.
        torch.clear_autocast_cache()
        with self.snapshot, before_each_module(self.snapshot.add):
            result = forward()
        loss = _loss_in(result)
        if loss.is_meta or type(loss).__name__ == "FakeTensor":
            raise ValueError("memory is measured by the allocator, so the tensors must be real")

        nodes, leaves, is_joined = _graph(loss, first_node)
        before_backward(loss, nodes)
        if leaves:
            with _dropping_gradients(leaves):
                # A graph from before the trial, as of a shared embedding, must stay as it is.
                inputs = [leaf.variable for leaf in leaves] if is_joined else None
                loss.backward(torch.ones_like(loss), inputs=inputs)
        return loss.device


def _graph(loss: Tensor, first_node: int) -> tuple[list[Any], list[Any], bool]:
    """The nodes made since `first_node`, those that add to a gradient, and whether any others are reached."""
    nodes, leaves, is_joined = [], [], False
    pending, seen = [loss.grad_fn], {None}
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        if isinstance(node, torch._C._functions.AccumulateGrad):
            leaves.append(node)
        elif node._sequence_nr() < first_node:
            is_joined = True
        else:
            nodes.append(node)
            pending += (following for following, _ in node.next_functions)
    return nodes, leaves, is_joined


@contextmanager
def _dropping_gradients(leaves: list[Any]) -> Iterator[None]:
    with ExitStack() as hooks:
        for leaf in leaves:
            hooks.enter_context(leaf.register_prehook(lambda _: (None,)))
            # These run even for a dropped gradient, and may be an optimiser's step.
            if after := leaf.variable._post_accumulate_grad_hooks:
                hooks.callback(after.update, after.copy())
                after.clear()
        yield
