//! Both pools. A fold has one row of outputs, and keeps their sums or maxima in its scratch.

use core::ops::Range;

use super::shared::{bounded, has_sums, is_int8, signed};
use crate::program::{Buffers, Kind, Layer, Operator, Routine, Step};

/// Averages the `i8` taps that lie inside the input.
pub const AVERAGE_POOL: Routine = Routine::new(Operator::AveragePool, accepts, run::<false>);
/// Takes the greatest of the `i8` taps that lie inside the input.
pub const MAX_POOL: Routine = Routine::new(Operator::MaxPool, accepts, run::<true>);

/// The channels that are summed together, so that finding a row is paid for once among them.
const BLOCK: usize = 16;

fn accepts(layer: &Layer<'_>) -> bool {
    is_int8(layer, 1)
        && has_sums(layer)
        && layer.input_unchecked(0).channels() == layer.output().channels()
        && matches!(layer.filter().dilation, [1, 1])
        && (layer.kind() != Kind::Fold || layer.output().rows() == 1)
}

/// The inputs that exist under an output's taps, along one axis.
#[inline(never)]
fn taps(output: usize, [size, stride, padding, len]: [usize; 4]) -> Range<usize> {
    let first = output.wrapping_mul(stride);
    let end = first.wrapping_add(size).saturating_sub(padding);
    first.saturating_sub(padding)..end.min(len)
}

fn run<const MAX: bool>(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let (layer, read) = (step.layer(), step.read_unchecked(0));
    let (filter, input) = (layer.filter(), read.operand());
    let down = [
        filter.size[0],
        filter.stride[0],
        filter.padding[0],
        input.rows(),
    ];
    let across = [
        filter.size[1],
        filter.stride[1],
        filter.padding[1],
        input.columns(),
    ];
    let (channels, width, bounds) = (input.channels(), layer.output().columns(), layer.bounds());
    let (starts, finishes) = (step.starts(), step.finishes());
    let mut outputs = buffers.output.iter_mut();
    let mut kept = buffers.scratch.as_chunks_mut().0.iter_mut();

    for y in if finishes { step.output_rows() } else { 0..1 } {
        let (rows, given) = (taps(y, down), read.rows());
        let given = rows.start.max(given.start)..rows.end.min(given.end);
        for x in 0..width {
            let columns = taps(x, across);
            let count = rows.len().wrapping_mul(columns.len());
            let mut first = 0;
            while first < channels {
                let mut block = [if MAX { -128 } else { 0 }; BLOCK];
                let len = channels.wrapping_sub(first).min(BLOCK);
                let block = block.get_mut(..len).unwrap_or_default();
                let start = columns.start.wrapping_mul(channels).wrapping_add(first);
                for row in given.clone() {
                    let row = buffers.inputs.row(&read, row).unwrap_or_default();
                    take::<MAX>(block, row, start, channels, columns.len());
                }
                for &mut mut value in block {
                    if let Some(kept) = kept.next() {
                        if !starts {
                            value = merge::<MAX>(value, i32::from_le_bytes(*kept));
                        }
                        *kept = value.to_le_bytes();
                    }
                    if let Some(output) = outputs.next() {
                        *output = bounded(if MAX { value } else { average(value, count) }, bounds);
                    }
                }
                first = first.wrapping_add(BLOCK);
            }
        }
    }
}

#[inline(always)]
fn merge<const MAX: bool>(a: i32, b: i32) -> i32 {
    if MAX { a.max(b) } else { a.wrapping_add(b) }
}

/// Merges `pixels` pixels of a row into `block`.
#[inline(never)]
fn take<const MAX: bool>(
    block: &mut [i32],
    row: &[u8],
    mut at: usize,
    pitch: usize,
    pixels: usize,
) {
    for _ in 0..pixels {
        for (value, &input) in block.iter_mut().zip(row.get(at..).unwrap_or_default()) {
            *value = merge::<MAX>(*value, signed(input));
        }
        at = at.wrapping_add(pitch);
    }
}

/// Rounds with ties away from zero.
fn average(sum: i32, count: usize) -> i32 {
    let count = count as u32;
    let size = sum.unsigned_abs().wrapping_add(count / 2);
    (size.checked_div(count).unwrap_or(0) as i32).wrapping_mul(sum.signum())
}
