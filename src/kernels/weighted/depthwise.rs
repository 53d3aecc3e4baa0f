//! Depthwise convolution, on four channels at a time. Taps in the padding are skipped.

use super::block::{activate, parameters, part_mut};
use super::loops;
use crate::program::format::{Le32, product};
use crate::program::packed::{DEPTHWISE_ROWS, HEAD_WORDS, LANES};
use crate::program::{Buffers, Filter, Kind, Layer, Operator, Routine, Step};

/// A depthwise convolution with any stride and dilation, at least four channels, and no multiplier.
pub const DEPTHWISE: Routine = Routine::new(Operator::Depthwise, accepts, |step, buffers| {
    run(step, buffers);
});

/// Neighbouring output pixels that have the same taps inside the input.
pub(super) struct Stretch<'a> {
    pub(super) pixels: usize,
    /// The input's rows that have taps, and the taps in each.
    pub(super) rows: &'a [&'a [u8]],
    pub(super) taps: usize,
    /// Where in a row the first pixel's first tap lies, and the bytes to the next of each.
    pub(super) start: usize,
    pub(super) pixel_step: usize,
    pub(super) tap_step: usize,
    /// A block's weights have a word for each tap. These count the words before the first tap that
    /// is used, those of a row, and all.
    pub(super) first_word: usize,
    pub(super) row_words: usize,
    pub(super) block_words: usize,
    pub(super) channels: usize,
    pub(super) input_zero: i32,
    pub(super) output_zero: i32,
}

fn accepts(layer: &Layer<'_>) -> bool {
    let ([rows, columns], channels) = (layer.filter().size, layer.output().channels());
    let block = product(&[rows, columns]).wrapping_add(HEAD_WORDS);
    let words = product(&[channels.div_ceil(LANES), block]);
    super::is_packed_int8(layer)
        && layer.kind() != Kind::Fold
        && layer.input_unchecked(0).channels() == channels
        && channels >= LANES
        && rows <= DEPTHWISE_ROWS
        && parameters(layer).is_some_and(|(_, packed)| packed.len() == words)
}

#[inline(never)]
fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) -> Option<()> {
    let (layer, read) = (step.layer(), step.read_unchecked(0));
    let (filter, input, output) = (layer.filter(), read.operand(), layer.output());
    let Filter {
        size,
        stride,
        dilation,
        padding,
    } = filter;
    let (channels, pixels, columns) = (output.channels(), output.columns(), input.columns());
    let (input_zero, output_zero) = (input.zero_point(), output.zero_point());
    let (_, packed) = parameters(layer)?;
    let span = size[1].wrapping_sub(1).wrapping_mul(dilation[1]);
    let mut rows: [&[u8]; DEPTHWISE_ROWS] = [&[]; DEPTHWISE_ROWS];
    let mut written = 0;
    for row in step.output_rows() {
        let top = row.wrapping_mul(stride[0]).wrapping_sub(padding[0]);
        let (above, present) = taps_inside(top, size[0], dilation[0], read.rows().end);
        let rows = rows.get_mut(..present)?;
        let mut row = top.wrapping_add(above.wrapping_mul(dilation[0]));
        for slot in &mut *rows {
            *slot = buffers.inputs.row(&read, row)?;
            row = row.wrapping_add(dilation[0]);
        }
        let mut pixel = 0;
        while pixel < pixels {
            let left = pixel.wrapping_mul(stride[1]).wrapping_sub(padding[1]);
            let (before, taps) = taps_inside(left, size[1], dilation[1], columns);
            let mut count = 1;
            if taps == size[1] {
                let room = columns.wrapping_sub(left).wrapping_sub(span);
                count = room.wrapping_sub(1).checked_div(stride[1])?.wrapping_add(1);
                count = count.min(pixels.wrapping_sub(pixel));
            }
            let start = left.wrapping_add(before.wrapping_mul(dilation[1]));
            let stretch = Stretch {
                pixels: count,
                rows: if taps == 0 { &[] } else { rows },
                taps,
                start: start.wrapping_mul(channels),
                pixel_step: stride[1].wrapping_mul(channels),
                tap_step: dilation[1].wrapping_mul(channels),
                first_word: above.wrapping_mul(size[1]).wrapping_add(before),
                row_words: size[1],
                block_words: size[0].wrapping_mul(size[1]),
                channels,
                input_zero,
                output_zero,
            };
            let bytes = count.wrapping_mul(channels);
            stretch.run(packed, part_mut(buffers.output, written, bytes)?)?;
            (pixel, written) = (pixel.wrapping_add(count), written.wrapping_add(bytes));
        }
    }
    activate(layer, buffers.output);
    Some(())
}

/// Of `taps` from `first`, which wraps below 0: how many lie before 0, and how many from there to `end`.
#[inline(never)]
fn taps_inside(first: usize, taps: usize, dilation: usize, end: usize) -> (usize, usize) {
    let (mut before, mut inside, mut at) = (0usize, 0usize, first);
    for _ in 0..taps {
        before = before.wrapping_add(usize::from((at as isize) < 0));
        inside = inside.wrapping_add(usize::from(at < end));
        at = at.wrapping_add(dilation);
    }
    (before, inside)
}

impl Stretch<'_> {
    fn run(&self, packed: &[Le32], output: &mut [u8]) -> Option<()> {
        let blocks = self.channels / LANES;
        loops::depthwise(self, packed, (0, blocks), output)?;
        if !self.channels.is_multiple_of(LANES) {
            // The last block has the last four channels, so it repeats some.
            let start = blocks.wrapping_mul(self.block_words.wrapping_add(HEAD_WORDS));
            let channel = self.channels.wrapping_sub(LANES);
            loops::depthwise(self, packed.get(start..)?, (channel, 1), output)?;
        }
        Some(())
    }
}
