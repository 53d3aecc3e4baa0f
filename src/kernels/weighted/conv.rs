//! Convolution. Each output pixel's taps are gathered side by side, unless they lie so already.

use core::ops::Range;

use super::block::{activate, packed_words, parameters, part, part_mut};
use super::product::Product;
use crate::program::format;
use crate::program::packed::{PATCH_STACK, lies_together, patch_scratch};
use crate::program::{Buffers, Filter, Kind, Layer, Operator, Read, Readable, Routine, Step};

/// A convolution with any stride, dilation and groups. A depthwise one with a multiplier, or with
/// fewer than four channels, is compiled to this too.
pub const CONV: Routine = Routine::new(Operator::Conv, accepts, |step, buffers| {
    run(step, buffers);
});

fn accepts(layer: &Layer<'_>) -> bool {
    let fits = |conv: Conv<'_>| {
        let (input, output, product) = (layer.input_unchecked(0), layer.output(), &conv.product);
        let last = |count: usize, stride| count.wrapping_sub(1).wrapping_mul(stride);
        conv.inputs.wrapping_mul(conv.groups) == conv.channels
            && product.channels.wrapping_mul(conv.groups) == product.output_step
            && product.packed.len() == format::product(&[conv.groups, conv.group_words])
            && if conv.together {
                last(conv.pixels, conv.filter.stride[1]) < input.columns()
                    && last(output.rows(), conv.filter.stride[0]) < input.rows()
            } else {
                layer.scratch_len() >= patch_scratch(product.depth, conv.pixels)
            }
    };
    super::is_packed_int8(layer) && layer.kind() != Kind::Fold && Conv::of(layer).is_some_and(fits)
}

#[inline(always)]
fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) -> Option<()> {
    let (mut conv, read) = (Conv::of(step.layer()), step.read_unchecked(0));
    let conv = conv.as_mut()?;
    let mut stack;
    let patches = if conv.together || buffers.scratch.len() > PATCH_STACK {
        &mut *buffers.scratch
    } else {
        stack = [0; PATCH_STACK];
        &mut stack
    };
    let room = patches.len().checked_div(conv.product.input_step)?;
    let batch = if conv.together {
        conv.pixels
    } else {
        (room & !1).max(1)
    };
    let (rows, packed) = (step.output_rows(), conv.product.packed);
    let mut output = &mut *buffers.output;
    for row in rows {
        let top = row
            .wrapping_mul(conv.filter.stride[0])
            .wrapping_sub(conv.filter.padding[0]);
        let mut pixels = 0..0;
        while pixels.end < conv.pixels {
            pixels = pixels.end..pixels.end.wrapping_add(batch).min(conv.pixels);
            for group in 0..conv.groups {
                let first = group.wrapping_mul(conv.inputs);
                let input = if conv.together {
                    buffers.inputs.row(&read, top)?.get(first..)?
                } else {
                    conv.gather(&buffers.inputs, &read, [top, first], &pixels, patches)?;
                    &*patches
                };
                conv.product.packed = packed.get(group.wrapping_mul(conv.group_words)..)?;
                let output = output.get_mut(group.wrapping_mul(conv.product.channels)..)?;
                conv.product.run(pixels.len(), input, output)?;
            }
            output = output.get_mut(pixels.len().wrapping_mul(conv.product.output_step)..)?;
        }
    }
    activate(step.layer(), buffers.output);
    Some(())
}

struct Conv<'a> {
    /// One group's work.
    product: Product<'a>,
    filter: Filter,
    groups: usize,
    /// The words of one group's blocks.
    group_words: usize,
    /// An input pixel has `channels`, of which a group reads `inputs`.
    channels: usize,
    inputs: usize,
    /// The pixels in a row of the output.
    pixels: usize,
    together: bool,
}

impl<'a> Conv<'a> {
    #[inline(never)]
    fn of(layer: &Layer<'a>) -> Option<Self> {
        let (groups, packed) = parameters(layer)?;
        let (groups, filter, output) = (groups as usize, layer.filter(), layer.output());
        let (channels, output_step) = (layer.input_unchecked(0).channels(), output.channels());
        let (inputs, outputs) = (
            channels.checked_div(groups)?,
            output_step.checked_div(groups)?,
        );
        let depth = format::product(&[filter.size[0], filter.size[1], inputs]).div_ceil(4);
        let together = lies_together(&filter, inputs);
        let product = Product {
            packed,
            depth,
            channels: outputs,
            input_step: match together {
                true => format::product(&[channels, filter.stride[1]]),
                false => depth.wrapping_mul(4),
            },
            output_step,
            zero: output.zero_point(),
        };
        let (group_words, pixels) = (packed_words(outputs, depth), output.columns());
        Some(Self {
            product,
            filter,
            groups,
            group_words,
            channels,
            inputs,
            pixels,
            together,
        })
    }

    /// Copies the taps of `pixels`, from the row `top`, which wraps below 0, and the channel `first`.
    /// The input's zero point is in the biases, so a tap in the padding must read as that.
    #[inline(never)]
    fn gather(
        &self,
        memory: &Readable<'_>,
        read: &Read<'_>,
        [top, first]: [usize; 2],
        pixels: &Range<usize>,
        patches: &mut [u8],
    ) -> Option<()> {
        let Filter {
            size,
            stride,
            dilation,
            padding,
        } = self.filter;
        let zero = read.operand().zero_point() as u8;
        let pixel_step = stride[1].wrapping_mul(self.channels);
        let tap_step = dilation[1].wrapping_mul(self.channels);
        let left = pixels
            .start
            .wrapping_mul(stride[1])
            .wrapping_sub(padding[1]);
        let left = left.wrapping_mul(self.channels).wrapping_add(first);
        let line_bytes = size[1].wrapping_mul(self.inputs);
        let unbroken = tap_step == self.inputs;
        for line in 0..size[0] {
            let row = top.wrapping_add(line.wrapping_mul(dilation[0]));
            let row = memory.row(read, row).unwrap_or_default();
            let (mut from, mut to) = (left, line.wrapping_mul(line_bytes));
            for _ in pixels.clone() {
                let mut line = part_mut(patches, to, line_bytes)?;
                if unbroken && let Some(taps) = part(row, from, line_bytes) {
                    copy(taps, line);
                } else if row.is_empty() {
                    line.fill(zero);
                } else {
                    let mut at = from;
                    for _ in 0..size[1] {
                        let (tap, later) = line.split_at_mut_checked(self.inputs)?;
                        match part(row, at, self.inputs) {
                            Some(inputs) => copy(inputs, tap),
                            None => tap.fill(zero),
                        }
                        (line, at) = (later, at.wrapping_add(tap_step));
                    }
                }
                from = from.wrapping_add(pixel_step);
                to = to.wrapping_add(self.product.input_step);
            }
        }
        Some(())
    }
}

#[inline(always)]
fn copy(from: &[u8], to: &mut [u8]) {
    if from.len() == to.len() {
        to.copy_from_slice(from);
    }
}
