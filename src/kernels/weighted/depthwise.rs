//! Depthwise convolution, on four channels at a time. Taps in the padding are skipped.

use super::block::{activate, parameters};
use super::{loops, three_by_three};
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
    let Depthwise {
        packed,
        filter,
        channels,
        ..
    } = Depthwise::of(layer);
    let [rows, columns] = filter.size;
    let block = product(&[rows, columns]).wrapping_add(HEAD_WORDS);
    let words = product(&[channels.div_ceil(LANES), block]);
    super::is_packed_int8(layer)
        && layer.kind() != Kind::Fold
        && layer.input_unchecked(0).channels() == channels
        && channels >= LANES
        && rows <= DEPTHWISE_ROWS
        && packed.len() == words
}

#[inline(always)]
fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) -> Option<()> {
    let (layer, read) = (Depthwise::of(step.layer()), step.read_unchecked(0));
    let Filter {
        size,
        stride,
        dilation,
        padding,
    } = &layer.filter;
    let mut rows: [&[u8]; DEPTHWISE_ROWS] = [&[]; DEPTHWISE_ROWS];
    let mut output = &mut *buffers.output;
    for row in step.output_rows() {
        let top = row.wrapping_mul(stride[0]).wrapping_sub(padding[0]);
        let (above, present) = taps_inside(top, size[0], dilation[0], read.rows().end);
        let rows = rows.get_mut(..present)?;
        let mut row = top.wrapping_add(above.wrapping_mul(dilation[0]));
        for slot in &mut *rows {
            *slot = buffers.inputs.row(&read, row)?;
            row = row.wrapping_add(dilation[0]);
        }
        let now;
        (now, output) = output.split_at_mut_checked(layer.pixels.wrapping_mul(layer.channels))?;
        if !cfg!(tileplan_dsp) && matches!((size, dilation, padding), ([3, 3], [_, 1], [_, ..3])) {
            three_by_three::row(&layer, rows, above, now)?;
        } else {
            layer.row(rows, above, now)?;
        }
    }
    activate(step.layer(), buffers.output);
    Some(())
}

pub(super) struct Depthwise<'a> {
    pub(super) packed: &'a [Le32],
    pub(super) filter: Filter,
    pub(super) channels: usize,
    /// The pixels in a row of the input, and of the output.
    columns: usize,
    pixels: usize,
    pub(super) input_zero: i32,
    pub(super) output_zero: i32,
}

impl<'a> Depthwise<'a> {
    #[inline(never)]
    fn of(layer: &Layer<'a>) -> Self {
        let (input, output) = (layer.input_unchecked(0), layer.output());
        Self {
            packed: parameters(layer).unwrap_or_default().1,
            filter: layer.filter(),
            channels: output.channels(),
            columns: input.columns(),
            pixels: output.columns(),
            input_zero: input.zero_point(),
            output_zero: output.zero_point(),
        }
    }

    /// Writes a row of outputs from the `rows` that have taps. So many rows of taps lie `above` them.
    #[inline(never)]
    fn row(&self, rows: &[&[u8]], above: usize, mut output: &mut [u8]) -> Option<()> {
        let Filter {
            size: [lines, size],
            stride: [_, stride],
            dilation: [_, dilation],
            padding: [_, padding],
        } = self.filter;
        let (channels, span) = (self.channels, size.wrapping_sub(1).wrapping_mul(dilation));
        let mut pixel = 0;
        while pixel < self.pixels {
            let left = pixel.wrapping_mul(stride).wrapping_sub(padding);
            let (before, taps) = taps_inside(left, size, dilation, self.columns);
            let mut count = 1;
            if taps == size {
                let room = self.columns.wrapping_sub(left).wrapping_sub(span);
                count = room.wrapping_sub(1).checked_div(stride)?.wrapping_add(1);
                count = count.min(self.pixels.wrapping_sub(pixel));
            }
            let start = left.wrapping_add(before.wrapping_mul(dilation));
            let stretch = Stretch {
                pixels: count,
                rows: if taps == 0 { &[] } else { rows },
                taps,
                start: start.wrapping_mul(channels),
                pixel_step: stride.wrapping_mul(channels),
                tap_step: dilation.wrapping_mul(channels),
                first_word: above.wrapping_mul(size).wrapping_add(before),
                row_words: size,
                block_words: lines.wrapping_mul(size),
                channels,
                input_zero: self.input_zero,
                output_zero: self.output_zero,
            };
            stretch.run(self.packed, output)?;
            output = output.get_mut(count.wrapping_mul(channels)..)?;
            pixel = pixel.wrapping_add(count);
        }
        Some(())
    }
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
