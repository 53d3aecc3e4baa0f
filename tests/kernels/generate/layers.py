"""Adds one operator to a sketch, with an output scale that keeps most results off the limits."""

import math
from collections.abc import Sequence

from sketch import Sketch, Tensor

Pair = Sequence[int]


def activation(s: Sketch) -> int:
    return int(s.or_extreme(s.one(0, 0, 1), 2, 3))


def slid(x: Tensor, size: Pair, stride: Pair, dilation: Pair, same: bool) -> list[int]:
    reach = [0 if same else (taps - 1) * gap for taps, gap in zip(size, dilation, strict=True)]
    return [x.shape[0], *(-((reach[axis] - x.shape[1 + axis]) // stride[axis]) for axis in (0, 1))]


def weighted(
    s: Sketch, x: Tensor, shape: Sequence[int], axis: int, output: Sequence[int], dense: bool = False
) -> tuple[list[Tensor | None], Tensor]:
    """The inputs and the output of a layer with weights. Now and then a factor is huge or vanishes."""
    channels, base = shape[axis], s.between(1e-4, 1e-1)
    scales = [base * s.between(0.5, 2) for _ in range(s.one(1, channels, channels))]
    scales[s.rng.randrange(len(scales))] *= s.or_extreme(1, 1e-9, 1e-5, 3e3)
    if len(scales) > 1 and s.turn % 4 == 1:
        scales[-1] *= -1
    weights = s.constant(shape, scales, s.zero() if dense and len(scales) == 1 and s.turn % 2 else 0, axis)
    values = [s.rng.randint(-3000, 3000) for _ in range(channels)]
    bias = s.tensor([channels], [x.scale * w for w in scales], kind="INT32", values=values) if s.one(0, 1, 1) else None
    scale = x.scale * base * 90 * math.sqrt(math.prod(shape) / channels)
    inputs: list[Tensor | None] = [x, weights, bias] if bias or dense else [x, weights]
    return inputs, s.tensor(output, [scale], s.zero())


def conv(
    s: Sketch,
    x: Tensor,
    channels: int,
    size: Pair,
    stride: Pair = (1, 1),
    dilation: Pair = (1, 1),
    same: bool = True,
    groups: int = 1,
) -> Tensor:
    """With `groups` 0, a depthwise one."""
    output = [*slid(x, size, stride, dilation, same), channels]
    settings = {
        "padding": 0 if same else 1,
        "strideH": stride[0],
        "strideW": stride[1],
        "dilationHFactor": dilation[0],
        "dilationWFactor": dilation[1],
        "fusedActivationFunction": activation(s),
    }
    if groups:
        inputs, y = weighted(s, x, [channels, *size, x.shape[3] // groups], 0, output)
        return s.apply("CONV_2D", inputs, y, "Conv2D", **settings)
    inputs, y = weighted(s, x, [1, *size, channels], 3, output)
    settings["depthMultiplier"] = channels // x.shape[3]
    return s.apply("DEPTHWISE_CONV_2D", inputs, y, "DepthwiseConv2D", **settings)


def dense(s: Sketch, x: Tensor, units: int, depth: int, keep: bool = False) -> Tensor:
    output = [*x.shape[:-1], units] if keep else [math.prod(x.shape) // depth, units]
    inputs, y = weighted(s, x, [units, depth], 0, output, dense=True)
    return s.apply(
        "FULLY_CONNECTED", inputs, y, "FullyConnected", keepNumDims=keep, fusedActivationFunction=activation(s)
    )


def pool(s: Sketch, name: str, x: Tensor, size: Pair, stride: Pair, same: bool) -> Tensor:
    return s.apply(
        name,
        [x],
        s.like(x, [*slid(x, size, stride, (1, 1), same), x.shape[3]]),
        "Pool2D",
        padding=0 if same else 1,
        strideH=stride[0],
        strideW=stride[1],
        filterHeight=size[0],
        filterWidth=size[1],
        fusedActivationFunction=activation(s),
    )


def binary(s: Sketch, name: str, a: Tensor, b: Tensor) -> Tensor:
    rank = max(len(a.shape), len(b.shape))
    shape = [max(pair) for pair in zip(*((1,) * (rank - len(t.shape)) + t.shape for t in (a, b)), strict=True)]
    scale = a.scale * b.scale * 100 if name == "MUL" else a.scale + b.scale
    y = s.tensor(shape, [scale * s.or_extreme(s.between(0.4, 1), s.between(0.01, 100))], s.zero())
    return s.apply(name, [a, b], y, name.title(), fusedActivationFunction=activation(s))


def mean(s: Sketch, x: Tensor, axes: Sequence[int], keep: bool) -> Tensor:
    gone = {axis % len(x.shape) for axis in axes}
    shape = [1 if axis in gone else n for axis, n in enumerate(x.shape) if keep or axis not in gone]
    factor = s.or_extreme(s.between(0.2, 1), s.between(0.01, 100), 1e9)
    other = s.tensor(shape, [x.scale * factor], s.zero()) if s.one(0, 1, 1) else None
    return s.apply("MEAN", [x, s.integers(axes)], other or s.like(x, shape), "Reducer", keepDims=keep)


def pad(s: Sketch, x: Tensor, margins: Sequence[Pair], with_value: bool = False) -> Tensor:
    inputs = [x, s.integers([n for pair in margins for n in pair], [len(margins), 2])]
    y = s.like(x, [n + sum(pair) for n, pair in zip(x.shape, margins, strict=True)])
    if with_value:
        return s.apply("PADV2", [*inputs, s.constant([1], [x.scale], x.zero)], y)
    return s.apply("PAD", inputs, y)


def concatenate(s: Sketch, parts: Sequence[Tensor], axis: int) -> Tensor:
    shape = list(parts[0].shape)
    shape[axis] = sum(part.shape[axis] for part in parts)
    return s.apply("CONCATENATION", parts, s.like(parts[0], shape), "Concatenation", axis=axis)


def resize(s: Sketch, x: Tensor, size: Pair, corners: bool = False, centres: bool = False) -> Tensor:
    y = s.like(x, [x.shape[0], *size, x.shape[3]])
    settings = {"alignCorners": corners, "halfPixelCenters": centres}
    return s.apply("RESIZE_NEAREST_NEIGHBOR", [x, s.integers(size)], y, "ResizeNearestNeighbor", **settings)


def reshape(s: Sketch, x: Tensor, shape: Sequence[int]) -> Tensor:
    return s.apply("RESHAPE", [x, s.integers(shape)], s.like(x, shape))


def transpose(s: Sketch, x: Tensor, order: Sequence[int]) -> Tensor:
    return s.apply("TRANSPOSE", [x, s.integers(order)], s.like(x, [x.shape[axis] for axis in order]))


def softmax(s: Sketch, x: Tensor, beta: float = 0) -> Tensor:
    beta = beta or 0.02 / x.scale
    return s.apply("SOFTMAX", [x], s.tensor(x.shape, [1 / 256], -128), "Softmax", beta=beta)


def function(s: Sketch, name: str, x: Tensor) -> Tensor:
    fixed = {"LOGISTIC": (1 / 256, -128), "TANH": (1 / 128, 0), "RELU6": (x.scale, x.zero)}
    scale, zero = fixed.get(name, (x.scale * s.or_extreme(s.between(0.5, 1.5), 1, s.between(0.01, 50)), s.zero()))
    y = s.tensor(x.shape, [scale], zero)
    if name == "LEAKY_RELU":
        return s.apply(name, [x], y, "LeakyRelu", alpha=s.one(0.1, 0.2, 0.01, -0.5, 1.5))
    return s.apply(name, [x], y)


def convert(s: Sketch, x: Tensor, kind: str, scale: float = 0, zero: int = 0) -> Tensor:
    y = s.tensor(x.shape, [scale] if scale else [], zero, kind)
    return s.apply("DEQUANTIZE" if kind == "FLOAT32" else "QUANTIZE", [x], y)
