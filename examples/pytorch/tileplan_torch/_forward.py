"""Stands in for a model's `forward`, and starts a step whenever it calls one of its modules."""

import inspect
from collections import Counter
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ._entries import before_each_module
from ._errors import name_step
from ._recorder import Mark, Recorder, is_training
from ._tensors import tensors_in

# A module's name, and how often the forward pass has called it before.
Place = tuple[str, int]
START: Place = ("", 0)


class Forward:
    """Lies in the model's `__dict__`, so that its class, its hooks and the keys of its `state_dict` do not change."""

    def __init__(self, model: nn.Module) -> None:
        self.model = model
        self.previous = vars(model).get("forward")
        self._is_running = False

    def install(self) -> None:
        vars(self.model)["forward"] = self

    def remove(self) -> None:
        if vars(self.model).get("forward") is self:
            del vars(self.model)["forward"]
            if self.previous is not None:
                vars(self.model)["forward"] = self.previous

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        return self.previous or type(self.model).forward.__get__(self.model)  # type: ignore[no-any-return]

    @property
    def __signature__(self) -> inspect.Signature:
        """Hugging Face's `Trainer` and `generate` choose arguments by it."""
        return inspect.signature(self.__wrapped__)

    @property
    def __code__(self) -> CodeType:
        """`torch.export` reads it."""
        return self.__wrapped__.__code__

    @property
    def __func__(self) -> Callable[..., Any]:
        """Accelerate wraps this for mixed precision, and binds it to the model again."""

        def forward(_: nn.Module, /, *args: Any, **kwargs: Any) -> Any:
            return self(*args, **kwargs)

        vars(forward)["__signature__"] = inspect.signature(type(self.model).forward)
        return forward

    def is_active(self) -> bool:
        return is_training()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._is_running or not self.is_active():
            return self.__wrapped__(*args, **kwargs)
        return self._follow(args, kwargs)

    @torch.compiler.disable
    def _follow(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        names = {id(module): name for name, module in self.model.named_modules() if name}
        calls: Counter[str] = Counter()
        tensors = tensors_in((*args, *kwargs.values()))
        recorder = self.start(max(tensors, key=Tensor.numel, default=None), [*args, *kwargs.values()])

        def enter(module: nn.Module) -> None:
            if (name := names.get(id(module))) is not None:
                calls[name] += 1
                if recorder.can_begin():
                    self.reach(recorder, (name, calls[name] - 1))

        self._is_running = True
        try:
            with recorder, before_each_module(enter):
                self.reach(recorder, START)
                result = self.__wrapped__(*args, **kwargs)
                recorder.end()
        except Exception as error:
            name_step(error, recorder.step)
            raise
        finally:
            self._is_running = False
        self.finish()
        return result

    def start(self, batch: Tensor | None, arguments: list[Any]) -> Recorder:
        raise NotImplementedError

    def reach(self, recorder: Recorder, place: Place) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass


class Entry(NamedTuple):
    name: str
    mark: Mark
    kept: int | None


class PlannedForward(Forward):
    def __init__(self, model: nn.Module, entries: dict[Place, Entry], allowance: int) -> None:
        super().__init__(model)
        self.entries, self.allowance = entries, allowance

    def is_active(self) -> bool:
        return bool(self.entries) and super().is_active()

    def start(self, batch: Tensor | None, arguments: list[Any]) -> Recorder:
        return Recorder(batch, self.allowance)

    def reach(self, recorder: Recorder, place: Place) -> None:
        if entry := self.entries.get(place):
            recorder.begin(*entry)

    def remove(self) -> None:
        # Whatever has wrapped it since still calls it, and now gets the model's own forward pass.
        self.entries = {}
        super().remove()
