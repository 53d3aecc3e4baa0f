"""Tells when a module is called. A hook on the module itself would turn off its fast paths."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

Action = Callable[[nn.Module], None]

# Compiled code is compiled again whenever a hook or its key changes, so there is one of each for good.
_KEY = -1
_actions: list[tuple[int, Action]] = []
_lock = threading.Lock()


def _hook(module: nn.Module, _: Any) -> None:
    if not torch.compiler.is_compiling():
        _announce(module)


@torch.compiler.disable
def _announce(module: nn.Module) -> None:
    for thread, action in tuple(_actions):
        if thread == threading.get_ident():
            action(module)


@contextmanager
def before_each_module(action: Action) -> Iterator[None]:
    """Calls `action` whenever this thread calls a module."""
    hooks, entry = nn.modules.module._global_forward_pre_hooks, (threading.get_ident(), action)
    with _lock:
        _actions.append(entry)
        hooks[_KEY] = _hook
    try:
        yield
    finally:
        with _lock:
            _actions.remove(entry)
            if not _actions:
                del hooks[_KEY]
