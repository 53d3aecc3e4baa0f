"""Layers as Keras and the converter spell them. Each function builds one model, and returns its outputs."""

import math
from collections.abc import Sequence

import layers
from sketch import Sketch, Tensor


def tile(s: Sketch, x: Tensor, times: Sequence[int]) -> Tensor:
    return s.apply("TILE", [x, s.integers(times)], s.like(x, [a * b for a, b in zip(x.shape, times, strict=True)]))


def up_sampling(s: Sketch, x: Tensor) -> Tensor:
    for axis in range(1, len(x.shape) - 1):
        head, length, tail, factor = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :], s.one(2, 3)
        x = layers.reshape(s, x, [*head, length, 1, *tail])
        x = tile(s, x, [factor if at == axis + 1 else 1 for at in range(len(x.shape))])
        x = layers.reshape(s, x, [*head, length * factor, *tail])
    return x


def repeats(s: Sketch) -> list[Tensor]:
    return [
        s.each(
            lambda: layers.conv(s, up_sampling(s, s.input([1, 4, 3, 2])), 2, (3, 3)),
            lambda: up_sampling(s, s.input([1, 5, 3])),
            lambda: tile(s, s.input([1, 3, 2, 3]), [1, 1, 2, 3]),
            lambda: tile(s, s.input([1, 3, 2]), [2, 3, 1]),
            lambda: tile(s, s.input([1, 1, 5]), [1, 4, 1]),
            lambda: layers.transpose(s, s.input([1, 3, 2, 2, 3]), [0, 1, 2, 4, 3]),
            lambda: layers.transpose(s, s.input([1, 1, 4, 2, 3]), [1, 0, 2, 4, 3]),
        )()
    ]


def maxima(s: Sketch) -> list[Tensor]:
    shape, axes = s.each(
        ([1, 4, 3, 17], [1, 2]),
        ([1, 6, 3], [1]),
        ([1, 4, 3, 5], [-1]),
        ([1, 4, 3, 2], [2]),
        ([1, 4, 3, 2], [1]),
        ([2, 3, 1, 2, 3], [3, 1]),
        ([1, 1, 5, 3], [1]),
        ([1, 3, 2], [0, 1, 2]),
    )
    x, keep, gone = s.input(shape), s.one(True, False), {axis % len(shape) for axis in axes}
    y = s.like(x, [1 if axis in gone else n for axis, n in enumerate(shape) if keep or axis not in gone])
    return [s.apply("REDUCE_MAX", [x, s.integers(axes)], y, "Reducer", keepDims=keep)]


def dilations(s: Sketch) -> list[Tensor]:
    """A convolution and a depthwise one that share a batch of interleaved images."""
    s.has_extremes = False
    lengths, taps, blocks = s.each(([13], [3], [2]), ([7, 8], [3, 2], [2, 3]), ([9, 5], [2, 3], [3, 1]))
    same, is_sequence = s.each(False, True), len(lengths) == 1
    x = s.input([1, *lengths, 4])
    padding, crops, parts, results = [], [], [], []
    for length, size, block in zip(lengths, taps, blocks, strict=True):
        reach = (size - 1) * block
        margin = reach if same else 0
        spare = -(length + margin) % block
        padding += [margin // 2, margin - margin // 2 + spare]
        crops += [0, spare]
        parts.append((length + margin + spare) // block)
        results.append(length + margin - reach)
    count, pairs = math.prod(blocks), [len(blocks), 2]
    inputs = [x, s.integers(blocks), s.integers(padding, pairs)]
    batch = s.apply("SPACE_TO_BATCH_ND", inputs, s.like(x, [count, *parts, 4]))
    if is_sequence:
        batch = layers.reshape(s, batch, [count, 1, *parts, 4])
    outputs = []
    for groups in (1, 0):
        y = layers.conv(s, batch, 4, [1, *taps][-2:], same=False, groups=groups)
        if is_sequence:
            y = layers.reshape(s, y, [count, *y.shape[2:]])
        inputs = [y, s.integers(blocks), s.integers(crops, pairs)]
        outputs.append(s.apply("BATCH_TO_SPACE_ND", inputs, s.like(y, [1, *results, 4])))
    return outputs


def constants(s: Sketch) -> list[Tensor]:
    """An operator on a constant with rows, such as a table of positions, whose result meets the input."""
    s.has_extremes = False
    table = s.constant([1, 4, 3, 2], [0.02], s.zero())
    x = s.each(
        lambda: layers.function(s, "QUANTIZE", table),
        lambda: layers.dense(s, table, 3, 2, True),
        lambda: layers.softmax(s, table),
        lambda: layers.mean(s, table, [2], True),
        lambda: layers.reshape(s, table, [1, 2, 12]),
        lambda: layers.resize(s, table, [8, 3]),
        lambda: layers.conv(s, table, 2, (3, 3)),
        lambda: tile(s, table, [1, 1, 2, 1]),
        lambda: table,
    )()
    return [layers.binary(s, s.each("ADD", "SUB"), x, s.input(x.shape, x.scale))]
