"""Where the interpreter cannot answer for a model, it answers for a twin that moves the same elements."""

# mypy: disable-error-code="import-not-found"

import copy
import math
import random
import struct
from collections.abc import Sequence
from typing import Any

from sketch import Sketch, Tensor
from tflite_micro.python.tflite_micro import runtime
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema


def is_a(model: Any, operator: Any, name: str) -> bool:
    return bool(model.operatorCodes[operator.opcodeIndex].builtinCode == getattr(schema.BuiltinOperator, name))


def existing(s: Sketch, index: int) -> Tensor:
    return Tensor(index, tuple(map(int, s.graph.tensors[index].shape)), 0, 0)


def reshaped(s: Sketch, x: Tensor, shape: Sequence[int]) -> Tensor:
    s.graph.tensors.append(copy.copy(s.graph.tensors[x.index]))
    s.graph.tensors[-1].shape = list(shape)
    return existing(s, len(s.graph.tensors) - 1)


def gather(s: Sketch, tile: Any) -> None:
    """The interpreter has no TILE."""
    x, y = existing(s, tile.inputs[0]), existing(s, tile.outputs[0])
    for axis, length in enumerate(y.shape):
        grown = y if axis == len(y.shape) - 1 else reshaped(s, y, y.shape[: axis + 1] + x.shape[axis + 1 :])
        places = s.integers([at % x.shape[axis] for at in range(length)])
        x = s.apply("GATHER", [x, places], grown, "Gather", axis=axis)


def pad_first(s: Sketch, split: Any) -> None:
    """The interpreter's SPACE_TO_BATCH_ND pads with a value that it never sets."""
    x, blocks, padding = (existing(s, index) for index in split.inputs)
    count, data = math.prod(padding.shape), s.model.buffers[s.graph.tensors[padding.index].buffer].data
    margins = [0, 0, *struct.unpack(f"<{count}i", bytes(data)), 0, 0]
    padded = reshaped(s, x, [n + sum(margins[2 * axis : 2 * axis + 2]) for axis, n in enumerate(x.shape)])
    s.apply("PAD", [x, s.integers(margins, [len(x.shape), 2])], padded)
    no_padding = s.integers([0] * count, padding.shape)
    s.apply("SPACE_TO_BATCH_ND", [padded, blocks, no_padding], existing(s, split.outputs[0]))


def twin(file: bytes) -> bytes:
    """The model's tensors keep their indices."""
    s = Sketch(random.Random(0), 0)
    s.model = runtime.convert_bytearray_to_object(file)
    s.graph = s.model.subgraphs[0]
    operators, s.graph.operators = s.graph.operators, []
    for operator in operators:
        if is_a(s.model, operator, "TILE"):
            gather(s, operator)
        elif is_a(s.model, operator, "SPACE_TO_BATCH_ND"):
            pad_first(s, operator)
        else:
            s.graph.operators.append(operator)
    return file if s.graph.operators == operators else s.finish([existing(s, index) for index in s.graph.outputs])
