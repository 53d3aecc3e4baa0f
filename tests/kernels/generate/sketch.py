"""Builds small int8 models, tensor by tensor, with the schema that the interpreter ships."""

# mypy: disable-error-code="import-not-found"

import math
import random
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import flatbuffers
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema

FORMATS = {"INT8": "b", "UINT8": "B", "INT32": "i", "FLOAT32": "f"}


@dataclass(frozen=True)
class Tensor:
    index: int
    shape: tuple[int, ...]
    scale: float
    zero: int


class Sketch:
    """A model under construction. `turn` counts the models of its family."""

    def __init__(self, rng: random.Random, turn: int) -> None:
        self.rng, self.turn = rng, turn
        self.has_extremes = True
        self.graph = schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[])
        self.model = schema.ModelT(version=3, operatorCodes=[], subgraphs=[self.graph], buffers=[schema.BufferT()])

    def each(self, *choices: Any) -> Any:
        """Takes the choices in turn, so that even a few models have them all."""
        return choices[self.turn % len(choices)]

    def one(self, *choices: Any) -> Any:
        return self.rng.choice(choices)

    def between(self, low: float, high: float) -> float:
        """Evenly on a logarithmic scale."""
        return math.exp(self.rng.uniform(math.log(low), math.log(high)))

    def or_extreme(self, usual: Any, *extremes: Any) -> Any:
        """A deep network has none, since one would leave all its later tensors constant."""
        return self.rng.choice(extremes) if self.has_extremes and self.rng.random() < 0.3 else usual

    def zero(self) -> int:
        return int(self.or_extreme(self.rng.randint(-40, 40), -128, 127, 0, self.rng.randint(-128, 127)))

    def tensor(
        self,
        shape: Sequence[int],
        scales: Sequence[float] = (),
        zero: int = 0,
        kind: str = "INT8",
        values: Sequence[float] | None = None,
        axis: int = 0,
    ) -> Tensor:
        tensor = schema.TensorT(shape=list(shape), type=getattr(schema.TensorType, kind))
        if scales:
            tensor.quantization = schema.QuantizationParametersT(
                scale=list(scales), zeroPoint=[zero] * len(scales), quantizedDimension=axis
            )
        if values is not None:
            tensor.buffer = len(self.model.buffers)
            self.model.buffers.append(schema.BufferT(data=list(struct.pack(f"<{len(values)}{FORMATS[kind]}", *values))))
        self.graph.tensors.append(tensor)
        return Tensor(len(self.graph.tensors) - 1, tuple(shape), scales[0] if scales else 0.0, zero)

    def input(self, shape: Sequence[int], scale: float = 0, zero: int | None = None, kind: str = "INT8") -> Tensor:
        scales = [] if kind == "FLOAT32" else [scale or self.between(1e-3, 1)]
        tensor = self.tensor(shape, scales, self.zero() if zero is None else zero, kind)
        self.graph.inputs.append(tensor.index)
        return tensor

    def constant(self, shape: Sequence[int], scales: Sequence[float], zero: int = 0, axis: int = 0) -> Tensor:
        least = -127 if min(scales) < 0 else -128
        values = [self.rng.randint(least, 127) for _ in range(math.prod(shape))]
        return self.tensor(shape, scales, zero, values=values, axis=axis)

    def integers(self, values: Sequence[int], shape: Sequence[int] = ()) -> Tensor:
        return self.tensor(shape or [len(values)], kind="INT32", values=values)

    def like(self, tensor: Tensor, shape: Sequence[int]) -> Tensor:
        return self.tensor(shape, [tensor.scale], tensor.zero)

    def apply(
        self, name: str, inputs: Sequence[Tensor | None], output: Tensor, options: str = "", **settings: Any
    ) -> Tensor:
        code = getattr(schema.BuiltinOperator, name)
        self.model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=min(code, 127), builtinCode=code))
        operator = schema.OperatorT(
            opcodeIndex=len(self.model.operatorCodes) - 1,
            inputs=[tensor.index if tensor else -1 for tensor in inputs],
            outputs=[output.index],
        )
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            operator.builtinOptions = getattr(schema, f"{options}OptionsT")(**settings)
        self.graph.operators.append(operator)
        return output

    def finish(self, outputs: Sequence[Tensor]) -> bytes:
        self.graph.outputs = [tensor.index for tensor in outputs]
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())
