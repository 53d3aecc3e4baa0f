"""Models of several operators."""

import math
from collections.abc import Callable

import layers
from sketch import Sketch, Tensor


def grow(s: Sketch, x: Tensor, tensors: list[Tensor]) -> Tensor:
    """Any operator that `x` allows."""
    count, rank = math.prod(x.shape), len(x.shape)

    def reshape() -> Tensor:
        shape, left = [], count
        for _ in range(s.one(0, 1, 2, 2, 2)):
            shape.append(s.rng.choice([n for n in range(1, left + 1) if left % n == 0]))
            left //= shape[-1]
        return layers.reshape(s, x, [1, *shape, left])

    def binary() -> Tensor:
        fits = [
            t for t in tensors if all(1 in p or p[0] == p[1] for p in zip(t.shape[::-1], x.shape[::-1], strict=False))
        ]
        small = [t for t in fits if math.prod(t.shape) * count < 1000 or t.shape == x.shape]
        return layers.binary(s, s.one("ADD", "SUB", "MUL"), x, s.rng.choice(small))

    choices: list[Callable[[], Tensor]] = [
        reshape,
        reshape,
        binary,
        lambda: layers.function(s, s.one("TANH", "RELU", "QUANTIZE"), x),
        lambda: layers.softmax(s, x) if x.shape[-1] < 512 else x,
        lambda: layers.mean(s, x, [s.rng.randrange(rank)], True),
        lambda: layers.dense(s, x, 3, *s.one((count, False), (x.shape[-1], True), (x.shape[-1], False))),
        lambda: layers.pad(s, x, [(0, 0), *((s.one(0, 1), s.one(0, 1)) for _ in range(rank - 1))]),
        lambda: layers.concatenate(s, [x, x], s.rng.randrange(rank)),
    ]
    if rank == 4:
        size, stride = (s.one(1, 2, 3), s.one(1, 3)), (s.one(1, 2, 9), s.one(1, 2))
        choices += [
            lambda: layers.conv(s, x, s.one(1, 4), size, stride),
            lambda: layers.conv(s, x, x.shape[3], size, stride, groups=0),
            lambda: layers.pool(s, s.one("MAX_POOL_2D", "AVERAGE_POOL_2D"), x, size, stride, True),
            lambda: layers.resize(s, x, [x.shape[1] * s.one(1, 2), x.shape[2] * s.one(1, 2)]),
        ]
    return s.rng.choice(choices)()


def tangles(s: Sketch) -> list[Tensor]:
    """A random graph. An input may be unread or an output, and an output may be listed twice."""
    s.has_extremes = False
    shapes = [[1, 6, 4, 2], [1, 1, 12, 2], [1, 8, 3], [1, 24], [1, 6, 1, 4]]
    tensors = [s.input(s.rng.choice(shapes)) for _ in range(s.one(1, 2))]
    for _ in range(6):
        tensors.append(grow(s, s.one(tensors[-1], tensors[-1], s.rng.choice(tensors)), tensors))
    return [tensors[-1], *s.rng.sample(tensors, s.one(0, 1, 2))]


def classifier(s: Sketch) -> list[Tensor]:
    x = layers.pad(s, s.input([1, 13, 7, 3], 0.01), [(0, 0), (0, 1), (1, 1), (0, 0)])
    x = layers.function(s, "HARD_SWISH", layers.conv(s, x, 6, (3, 3), (1, 2), same=False))
    wide = layers.conv(s, layers.conv(s, x, 9, (1, 1)), 9, (3, 3), groups=0)
    x = layers.binary(s, "ADD", x, layers.conv(s, wide, 6, (1, 1)))
    x = layers.pool(s, "MAX_POOL_2D", x, (2, 2), (2, 2), False)
    count = math.prod(x.shape)
    return [layers.softmax(s, layers.dense(s, layers.reshape(s, x, [1, count]), 3, count))]


def excitation(s: Sketch) -> list[Tensor]:
    x = layers.conv(s, s.input([1, 9, 4, 2]), 5, (3, 3), dilation=(2, 1))
    gate = layers.function(s, "LOGISTIC", layers.conv(s, layers.mean(s, x, [1, 2], True), 5, (1, 1)))
    x = layers.binary(s, "MUL", x, gate)
    return [layers.pool(s, "AVERAGE_POOL_2D", x, (9, 4), (1, 1), False), gate]


def detector(s: Sketch) -> list[Tensor]:
    x = layers.conv(s, s.input([1, 12, 4, 1]), 4, (3, 3))
    coarse = layers.pool(s, "AVERAGE_POOL_2D", x, (3, 3), (2, 2), True)
    both = layers.concatenate(s, [x, layers.resize(s, coarse, [12, 4])], 3)
    parts = [layers.reshape(s, both, [1, 48, 8]), layers.reshape(s, coarse, [1, 6, 8])]
    joined = layers.reshape(s, layers.concatenate(s, parts, 1), [1, 18, 24])
    return [layers.dense(s, layers.function(s, "TANH", joined), 2, 24, True)]


def sequence(s: Sketch) -> list[Tensor]:
    x = layers.convert(s, s.input([1, 60], kind="FLOAT32"), "INT8", 0.5, s.zero())
    x = layers.conv(s, layers.reshape(s, x, [1, 1, 20, 3]), 7, (s.one(1, 3), 3), dilation=(1, 2))
    x = layers.pool(s, "MAX_POOL_2D", layers.conv(s, x, 7, (2, 3), groups=0), (1, 2), (1, 2), False)
    x = layers.mean(s, layers.softmax(s, layers.reshape(s, x, [1, 10, 7])), [1], False)
    return [layers.convert(s, x, "FLOAT32")]


def networks(s: Sketch) -> list[Tensor]:
    s.has_extremes = False
    outputs: list[Tensor] = s.each(classifier, excitation, detector, sequence)(s)
    return outputs


def every_kernel(s: Sketch) -> list[Tensor]:
    """The model of the stored programs."""
    s.has_extremes = False
    x = layers.convert(s, s.input([1, 8, 6, 2], kind="FLOAT32"), "INT8", 0.25, 3)
    x = layers.conv(s, layers.pad(s, x, [(0, 0), (1, 1), (1, 1), (0, 0)]), 5, (3, 3), same=False)
    x = layers.binary(s, "ADD", x, layers.conv(s, x, 5, (3, 3), groups=0))
    x = layers.binary(s, "SUB", x, s.constant([5], [x.scale / 4]))
    coarse = layers.pool(s, "MAX_POOL_2D", x, (2, 2), (2, 2), False)
    x = layers.concatenate(s, [x, layers.resize(s, coarse, [8, 6])], 3)
    x = layers.pool(s, "AVERAGE_POOL_2D", layers.binary(s, "MUL", x, x), (3, 3), (2, 2), True)
    x = layers.function(s, "LEAKY_RELU", layers.reshape(s, x, [1, 12, 10]))
    turned = layers.transpose(s, x, [0, 2, 1])
    scores = layers.softmax(s, layers.dense(s, x, 4, 120))
    return [layers.convert(s, scores, "FLOAT32"), layers.mean(s, turned, [1], False), turned]


def unsupported(s: Sketch) -> list[Tensor]:
    x, real = s.input([1, 4], 1), s.input([1, 4], kind="FLOAT32")
    for name in ["MAXIMUM", "ABS", "MAXIMUM"]:
        x = s.apply(name, [x] if name == "ABS" else [x, x], s.like(x, x.shape))
    joined = layers.concatenate(s, [x, s.input([1, 2], 2)], 1)
    return [layers.softmax(s, joined), s.apply("ADD", [real, real], s.tensor([1, 4], kind="FLOAT32"), "Add")]
