//! What the light kernels ask of a layer and a step.

use crate::program::format::{Le32, Record};
use crate::program::{Buffers, ElementType, Kind, Layer, Operand, Step};

/// The parameters, as words.
pub(super) fn words<'a>(layer: &Layer<'a>) -> &'a [Le32] {
    layer.parameters().as_chunks().0
}

/// The first `N` parameters, and the rest.
pub(super) fn leading<'a, const N: usize>(layer: &Layer<'a>) -> Option<([i32; N], &'a [Le32])> {
    let (words, mut values) = (words(layer), [0; N]);
    for (field, value) in values.iter_mut().enumerate() {
        *value = Record::first(words).get(field) as i32;
    }
    Some((values, words.get(N..)?))
}

/// Whether the layer has `inputs` inputs, and they and the output are `i8`.
#[inline(never)]
pub(super) fn is_int8(layer: &Layer<'_>, inputs: usize) -> bool {
    let int8 = |operand: Operand<'_>| operand.element_type() == ElementType::Int8;
    layer.input_count() == inputs
        && int8(layer.output())
        && (0..inputs).all(|input| int8(layer.input_unchecked(input)))
}

/// The bytes that a step writes, if it writes any.
pub(super) fn written(layer: &Layer<'_>) -> usize {
    match layer.kind() {
        Kind::Rows => layer.output().row_bytes(),
        _ => layer.output().bytes(),
    }
}

/// The bytes that every step is given of an input, if that is all of it or always one row.
#[inline(never)]
pub(super) fn given(layer: &Layer<'_>, input: usize) -> Option<usize> {
    let input = layer.input(input)?;
    match input.window() {
        [0, ..] => Some(input.bytes()),
        [1, 1, 0, 1] if input.rows() == layer.step_count() => Some(input.row_bytes()),
        _ => None,
    }
}

/// Whether each step turns the elements of its one input into as many of its output.
#[inline(never)]
pub(super) fn is_elementwise(layer: &Layer<'_>) -> bool {
    let (input, output) = (layer.input_unchecked(0), layer.output());
    let count = |bytes: usize, of: Operand<'_>| match of.element_type() {
        ElementType::Float32 => bytes / 4,
        _ => bytes,
    };
    layer.input_count() == 1
        && layer.kind() != Kind::Fold
        && given(layer, 0).map(|bytes| count(bytes, input)) == Some(count(written(layer), output))
}

/// The bytes that a step is given of an input, for a window of one row or of all.
#[inline(never)]
pub(super) fn source<'a>(step: &Step<'a>, buffers: &Buffers<'a>, input: usize) -> &'a [u8] {
    let read = step.read_unchecked(input);
    buffers.inputs.rows(&read).unwrap_or_default()
}

/// Whether a fold has a sum in its scratch for each output.
pub(super) fn has_sums(layer: &Layer<'_>) -> bool {
    layer.kind() != Kind::Fold || layer.scratch_len() / 4 >= layer.output().bytes()
}

/// `value`, within the bounds, as an output.
#[inline(always)]
pub(super) fn bounded(value: i32, [least, greatest]: [i8; 2]) -> u8 {
    value.max(least.into()).min(greatest.into()) as u8
}

#[inline(always)]
pub(super) const fn signed(byte: u8) -> i32 {
    byte as i8 as i32
}
