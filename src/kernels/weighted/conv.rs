//! Convolution. Each output pixel's taps are gathered side by side, unless they lie so already.

use super::block::{activate, packed_words, parameters, part, part_mut};
use super::product::Product;
use crate::program::format::product;
use crate::program::packed::{PATCH_STACK, lies_together, patch_scratch};
use crate::program::{Buffers, Filter, Kind, Layer, Operator, Read, Readable, Routine, Step};

/// A convolution with any stride, dilation and groups. A depthwise one with a multiplier, or with
/// fewer than four channels, is compiled to this too.
pub const CONV: Routine = Routine::new(Operator::Conv, accepts, |step, buffers| {
    run(step, buffers);
});

fn accepts(layer: &Layer<'_>) -> bool {
    let fits = || {
        let (groups, packed) = parameters(layer)?;
        let (groups, filter) = (groups as usize, layer.filter());
        let (input, output) = (layer.input(0)?, layer.output());
        let inputs = input.channels().checked_div(groups)?;
        let outputs = output.channels().checked_div(groups)?;
        let depth = product(&[filter.size[0], filter.size[1], inputs]).div_ceil(4);
        let last_column = product(&[output.columns().wrapping_sub(1), filter.stride[1]]);
        let last_row = product(&[output.rows().wrapping_sub(1), filter.stride[0]]);
        Some(
            inputs.wrapping_mul(groups) == input.channels()
                && outputs.wrapping_mul(groups) == output.channels()
                && packed.len() == product(&[groups, packed_words(outputs, depth)])
                && if lies_together(&filter, inputs) {
                    last_column < input.columns() && last_row < input.rows()
                } else {
                    layer.scratch_len() >= patch_scratch(depth, output.columns())
                },
        )
    };
    super::is_packed_int8(layer) && layer.kind() != Kind::Fold && fits() == Some(true)
}

#[inline(never)]
fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) -> Option<()> {
    let (layer, read) = (step.layer(), step.read_unchecked(0));
    let (groups, packed) = parameters(layer)?;
    let (groups, filter, output) = (groups as usize, layer.filter(), layer.output());
    let (pixels, output_step) = (output.columns(), output.channels());
    let channels = read.operand().channels();
    let (inputs, outputs) = (
        channels.checked_div(groups)?,
        output_step.checked_div(groups)?,
    );
    let taps = filter.size[0].wrapping_mul(filter.size[1]);
    let depth = taps.wrapping_mul(inputs).div_ceil(4);
    let together = lies_together(&filter, inputs);
    let mut product = Product {
        packed,
        depth,
        channels: outputs,
        input_step: match together {
            true => channels.wrapping_mul(filter.stride[1]),
            false => depth.wrapping_mul(4),
        },
        output_step,
        zero: output.zero_point(),
    };
    let group_words = packed.len().checked_div(groups)?;
    for (index, row) in step.output_rows().enumerate() {
        let row_bytes = pixels.wrapping_mul(output_step);
        let output = part_mut(buffers.output, index.wrapping_mul(row_bytes), row_bytes)?;
        let top = row
            .wrapping_mul(filter.stride[0])
            .wrapping_sub(filter.padding[0]);
        for group in 0..groups {
            product.packed = packed.get(group.wrapping_mul(group_words)..)?;
            let output = output.get_mut(group.wrapping_mul(outputs)..)?;
            let first = group.wrapping_mul(inputs);
            if together {
                let input = buffers.inputs.row(&read, top)?;
                product.run(pixels, input.get(first..)?, output)?;
            } else {
                let (memory, read, filter) = (&buffers.inputs, &read, &filter);
                let taps = Taps {
                    memory,
                    read,
                    filter,
                    top,
                    channels,
                    first,
                    inputs,
                };
                taps.convolve(&product, pixels, buffers.scratch, output)?;
            }
        }
    }
    activate(layer, buffers.output);
    Some(())
}

/// Where the taps of one row of one group's outputs lie.
struct Taps<'a> {
    memory: &'a Readable<'a>,
    read: &'a Read<'a>,
    filter: &'a Filter,
    /// The input row under the first tap. It wraps below 0.
    top: usize,
    /// A pixel has `channels`, of which the group reads `inputs` from `first` on.
    channels: usize,
    first: usize,
    inputs: usize,
}

impl Taps<'_> {
    #[inline(never)]
    fn convolve(
        &self,
        product: &Product<'_>,
        pixels: usize,
        scratch: &mut [u8],
        output: &mut [u8],
    ) -> Option<()> {
        let mut stack = [0; PATCH_STACK];
        let patches = if scratch.len() > PATCH_STACK {
            scratch
        } else {
            &mut stack
        };
        let room = patches.len().checked_div(product.input_step)?;
        let batch = (room & !1).max(1);
        let padding = self.read.operand().zero_point() as u8;
        let mut done = 0;
        while done < pixels {
            let count = batch.min(pixels.wrapping_sub(done));
            self.gather(done, count, padding, product.input_step, patches)?;
            let output = output.get_mut(done.wrapping_mul(product.output_step)..)?;
            product.run(count, patches, output)?;
            done = done.wrapping_add(count);
        }
        Some(())
    }

    /// Copies the taps of `count` pixels from `pixel` on, `step` bytes apart. The input's zero point
    /// is in the biases, so a tap in the padding must read as that.
    #[inline(never)]
    fn gather(
        &self,
        pixel: usize,
        count: usize,
        padding: u8,
        step: usize,
        patches: &mut [u8],
    ) -> Option<()> {
        let Filter {
            size,
            stride,
            dilation,
            ..
        } = *self.filter;
        let pixel_step = stride[1].wrapping_mul(self.channels);
        let tap_step = dilation[1].wrapping_mul(self.channels);
        let left = pixel
            .wrapping_mul(stride[1])
            .wrapping_sub(self.filter.padding[1]);
        let left = left.wrapping_mul(self.channels).wrapping_add(self.first);
        let line_bytes = size[1].wrapping_mul(self.inputs);
        let unbroken = tap_step == self.inputs;
        for line in 0..size[0] {
            let row = self.top.wrapping_add(line.wrapping_mul(dilation[0]));
            let row = self.memory.row(self.read, row).unwrap_or_default();
            let (mut from, mut to) = (left, line.wrapping_mul(line_bytes));
            for _ in 0..count {
                let mut line = part_mut(patches, to, line_bytes)?;
                if unbroken && let Some(taps) = part(row, from, line_bytes) {
                    copy(taps, line);
                } else {
                    let mut at = from;
                    for _ in 0..size[1] {
                        let (tap, later) = line.split_at_mut_checked(self.inputs)?;
                        match part(row, at, self.inputs) {
                            Some(inputs) => copy(inputs, tap),
                            None => tap.fill(padding),
                        }
                        (line, at) = (later, at.wrapping_add(tap_step));
                    }
                }
                (from, to) = (from.wrapping_add(pixel_step), to.wrapping_add(step));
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
