"""Families of random models. Each function builds one model, and returns its outputs."""

from collections.abc import Callable

import layers
from networks import every_kernel, networks, tangles
from sketch import Sketch, Tensor
from spellings import constants, dilations, maxima, repeats


def shape_of(s: Sketch, rank: int) -> list[int]:
    return [s.one(1, 1, 1, 2), *(s.one(1, 2, 3, 4, 5) for _ in range(rank - 1))] if rank > 1 else [s.one(1, 7)]


def image(s: Sketch, channels: int, reach: tuple[int, int] = (1, 1)) -> Tensor:
    """An input of at least `reach`: mostly one image, but also a sequence or a batch."""
    batch, height = s.one(*[(1, 0)] * 5, (2, 0), (1, 1))
    return s.input([batch, max(height or s.rng.randint(2, 8), reach[0]), max(s.rng.randint(1, 7), reach[1]), channels])


def sliding(s: Sketch, inputs: int, outputs: int, groups: int) -> list[Tensor]:
    size = s.each((3, 3), (1, 1), (2, 4), (3, 3), (5, 1), (1, 3), (1, 1))
    stride, dilation = (s.one(1, 1, 2, 3), s.one(1, 1, 2, 3)), s.one((1, 1), (1, 1), (2, 1), (2, 3))
    same = s.one(True, True, False)
    reach = (1, 1) if same else ((size[0] - 1) * dilation[0] + 1, (size[1] - 1) * dilation[1] + 1)
    return [layers.conv(s, image(s, inputs, reach), outputs, size, stride, dilation, same, groups)]


def conv(s: Sketch) -> list[Tensor]:
    groups = s.each(1, 1, 2, 1, 3)
    return sliding(s, groups * s.one(1, 2, 3, 4, 8), groups * s.one(1, 3, 4, 5), groups)


def depthwise(s: Sketch) -> list[Tensor]:
    inputs = s.one(1, 3, 4, 5, 8, 9)
    return sliding(s, inputs, inputs * s.each(1, 1, 2, 1, 3), 0)


def dense(s: Sketch) -> list[Tensor]:
    rows, depth, units = s.one(2, 5, 6), s.one(1, 3, 8, 13), s.one(1, 4, 7, 9)
    shape, depth, keep = s.each(
        ([1, depth], depth, False),
        ([1, rows, 2, depth], rows * 2 * depth, False),
        ([1, rows, depth], depth, True),
        ([1, rows, depth], rows * depth, False),
        ([rows, depth], depth, False),
        ([1, rows, 3, depth], depth, True),
    )
    return [layers.dense(s, s.input(shape), units, depth, keep)]


def pool(s: Sketch) -> list[Tensor]:
    x = image(s, s.one(1, 3, 4, 17))
    height, width = x.shape[1:3]
    size, stride, same = s.each(
        ((3, 3), (s.one(1, 2), s.one(1, 2)), True),
        ((height, width), (1, 1), False),
        ((min(height, 2), min(width, 2)), (2, 2), False),
        ((height // 2 + 1, min(width, 2)), (height, 1), False),
        ((s.one(2, 9), s.one(1, 4)), (s.one(3, 9), s.one(1, 9)), True),
    )
    return [layers.pool(s, s.each("AVERAGE_POOL_2D", "MAX_POOL_2D"), x, size, stride, same)]


def binary(s: Sketch) -> list[Tensor]:
    shape = shape_of(s, s.one(1, 2, 3, 4, 4, 4))

    def broadcast() -> list[int]:
        return [s.one(1, n) for n in shape][s.rng.randrange(len(shape)) * s.one(0, 0, 1) :]

    def constant(shape: list[int]) -> Tensor:
        return s.constant(shape, [s.between(1e-5, 10)], s.zero())

    a, b = s.each(
        lambda: (s.input(shape), s.input(shape)),
        lambda: (s.input(shape), s.input(broadcast())),
        lambda: (constant(broadcast()), s.input(shape)),
        lambda: (s.input(broadcast()), s.input(broadcast())),
        lambda: (s.input(shape), constant(shape)),
        lambda: (s.input(shape),) * 2,
        lambda: (s.input(shape), constant([])),
    )()
    return [layers.binary(s, s.each("ADD", "SUB", "MUL"), a, b)]


def mean(s: Sketch) -> list[Tensor]:
    rank, axes = s.each((4, [1, 2]), (3, [1]), (4, [-1]), (4, [1, 3]), (4, [2]), (2, [0]), (5, [3, 0, 1, 1]), (4, [1]))
    return [layers.mean(s, s.input(shape_of(s, rank)), axes, s.one(True, False))]


def copies(s: Sketch) -> list[Tensor]:
    x = s.input(shape_of(s, s.one(2, 3, 4, 4, 4)))
    rank = len(x.shape)

    def pad() -> Tensor:
        margins = [(s.one(0, 0, 1, 3), s.one(0, 0, 2)) if axis or s.one(0, 0, 1) else (0, 0) for axis in range(rank)]
        return layers.pad(s, x, margins, s.one(False, False, True))

    def concatenate() -> Tensor:
        axis = s.rng.randrange(-1, rank)
        shape = list(x.shape)
        shape[axis] = s.one(1, 3)
        other = s.input(shape, x.scale, x.zero) if s.one(0, 1, 1) else s.constant(shape, [x.scale], x.zero)
        return layers.concatenate(s, s.one([x, other], [other, x, x]), axis)

    def transpose() -> Tensor:
        return layers.transpose(s, x, s.rng.sample(range(rank), rank))

    return [s.each(pad, concatenate, transpose, pad, concatenate)()]


def resize(s: Sketch) -> list[Tensor]:
    x = image(s, s.one(1, 3))
    factors = [x.shape[1] * s.one(1, 2, 3), x.shape[2] * 2]
    size = s.each(factors, [s.rng.randint(1, 11), s.rng.randint(1, 9)], factors, [x.shape[1] * 41, 1], factors)
    return [layers.resize(s, x, size, *s.each((False, False), (False, True), (True, False)))]


def softmax(s: Sketch) -> list[Tensor]:
    shape = s.each([1, 2], [1, 300], [1, 5, 10], [3, 7], [1, 4, 3, 4], [2, 1], [1, 30])
    x = s.input(shape, s.each(s.between(1e-3, 0.3), 1e-6, s.between(0.01, 1), 50, s.between(0.01, 0.1)))
    return [layers.softmax(s, x, s.one(1, 1, 0.5, 3))]


def functions(s: Sketch) -> list[Tensor]:
    """The input has 256 elements, so it holds every value."""
    x = s.input([1, 16, 16], s.each(s.between(0.01, 0.1), s.between(1e-5, 1e-2), 1 / 16, s.between(0.1, 7), 9))
    names = ["LOGISTIC", "TANH", "HARD_SWISH", "LEAKY_RELU", "RELU", "RELU6", "QUANTIZE"]
    return [layers.function(s, name, x) for name in names]


def conversions(s: Sketch) -> list[Tensor]:
    scale, shape = s.each(s.between(1e-3, 1), 0.25, s.between(1e-3, 1)), [1, 16, 16]
    if s.turn % 2:
        x = s.input([1, 8, 8], kind="FLOAT32")
        x = layers.convert(s, x, "INT8", scale, s.zero())
    else:
        x = s.input(shape, scale, s.zero() + 128, "UINT8")
        x = layers.convert(s, x, "INT8", *s.one((scale, x.zero - 128), (scale * s.between(0.1, 10), s.zero())))
    unsigned = s.one((x.scale, x.zero + 128), (x.scale * s.between(0.1, 10), s.zero() + 128))
    return [layers.convert(s, x, "FLOAT32"), layers.convert(s, x, "UINT8", *unsigned)]


def wide_softmax(s: Sketch) -> list[Tensor]:
    """Equal inputs would make the interpreter abort."""
    return [layers.softmax(s, s.input([1, 600]))]


# Each family, with the number of its models that are stored.
FAMILIES: list[tuple[Callable[[Sketch], list[Tensor]], int]] = [
    (conv, 20),
    (depthwise, 20),
    (dense, 12),
    (pool, 12),
    (binary, 21),
    (mean, 10),
    (copies, 15),
    (resize, 6),
    (softmax, 15),
    (functions, 6),
    (conversions, 4),
    (repeats, 7),
    (maxima, 8),
    (dilations, 6),
    (constants, 9),
    (networks, 4),
    (wide_softmax, 1),
    (tangles, 6),
    (every_kernel, 1),
]
