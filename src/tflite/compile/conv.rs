//! Packs the weights of convolutions and dense layers for this crate's kernels.
//!
//! `docs/program.md` describes the form. The caller has checked the lengths against the shapes.
#![allow(clippy::arithmetic_side_effects, clippy::indexing_slicing)]

use alloc::vec::Vec;

use crate::program::packed::{DEPTHWISE_ROWS, LANES, lies_together, patch_scratch};
use crate::program::{Filter, Operator};

/// A layer's weights as the model has them. `bias` and `multipliers` have an item for each output.
pub(super) struct Unpacked<'a> {
    /// A convolution's are `[outputs, rows, columns, inputs / groups]`, a depthwise one's
    /// `[rows, columns, outputs]`, and a dense layer's `[outputs, inputs]`.
    pub(super) weights: &'a [u8],
    pub(super) bias: &'a [i32],
    /// From [`multiplier`](super::requantize::multiplier).
    pub(super) multipliers: &'a [(i32, i32)],
    pub(super) input_zero: i32,
    /// Only a dense layer's can be other than 0.
    pub(super) weights_zero: i8,
}

pub(super) struct Packed {
    pub(super) operator: Operator,
    pub(super) parameters: Vec<u8>,
    pub(super) scratch: usize,
}

/// A convolution whose output has `columns` pixels in a row.
pub(super) fn conv(layer: &Unpacked<'_>, filter: &Filter, groups: usize, columns: usize) -> Packed {
    let channels = layer.by_output();
    let depth = channels[0].weights.len();
    let mut parameters = Vec::from((groups as u32).to_le_bytes());
    for group in channels.chunks(channels.len() / groups) {
        write_blocks(group, &mut parameters);
    }
    let together = lies_together(filter, depth / (filter.size[0] * filter.size[1]));
    Packed {
        operator: Operator::Conv,
        parameters,
        scratch: if together {
            0
        } else {
            patch_scratch(depth.div_ceil(4), columns)
        },
    }
}

/// A depthwise convolution of `inputs` channels, whose output has `columns` pixels in a row.
pub(super) fn depthwise(
    layer: &Unpacked<'_>,
    filter: &Filter,
    inputs: usize,
    columns: usize,
) -> Packed {
    let outputs = layer.bias.len();
    let of_output = |output| layer.weights[output..].iter().step_by(outputs).copied();
    let weights: Vec<u8> = (0..outputs).flat_map(of_output).collect();
    let layer = Unpacked {
        weights: &weights,
        ..*layer
    };
    if outputs != inputs || outputs < LANES || filter.size[0] > DEPTHWISE_ROWS {
        return conv(&layer, filter, inputs, columns);
    }
    // This kernel skips taps, so it takes the input's zero point off those that it reads.
    let channels = Unpacked {
        input_zero: 0,
        ..layer
    }
    .by_output();
    let mut parameters = Vec::from([0; 4]);
    for first in (0..outputs).step_by(LANES) {
        let block = &channels[first.min(outputs - LANES)..][..LANES];
        write_head(block, &mut parameters);
        for tap in 0..block[0].weights.len() {
            parameters.extend(block.iter().map(|channel| channel.weights[tap]));
        }
    }
    Packed {
        operator: Operator::Depthwise,
        parameters,
        scratch: 0,
    }
}

/// A dense layer, or a fold over `rows` rows if there are several.
pub(super) fn dense(layer: &Unpacked<'_>, rows: usize) -> Packed {
    let mut parameters = Vec::from(i32::from(layer.weights_zero).to_le_bytes());
    write_blocks(&layer.by_output(), &mut parameters);
    let scratch = if rows > 1 { 4 * layer.bias.len() } else { 0 };
    Packed {
        operator: Operator::Dense,
        parameters,
        scratch,
    }
}

struct Channel {
    weights: Vec<u8>,
    /// With what the input's zero point adds to the sum taken off.
    bias: i32,
    mantissa: i32,
    shift: i32,
}

impl Unpacked<'_> {
    fn by_output(&self) -> Vec<Channel> {
        let depth = self.weights.len() / self.bias.len();
        let outputs = self
            .weights
            .chunks(depth)
            .zip(self.bias)
            .zip(self.multipliers);
        let channel = |((weights, &bias), &(mantissa, shift)): ((&[u8], &i32), &(i32, i32))| {
            if mantissa == 0 {
                // The kernels need a mantissa's top bit, so the sum is made 0 instead.
                let weights = alloc::vec![self.weights_zero as u8; depth];
                return Channel {
                    weights,
                    bias: 0,
                    mantissa: 1 << 30,
                    shift: -1,
                };
            }
            let bias = weights.iter().fold(bias, |bias, &weight| {
                let weight = i32::from(weight as i8) - i32::from(self.weights_zero);
                bias.wrapping_sub(weight * self.input_zero)
            });
            Channel {
                weights: weights.to_vec(),
                bias,
                mantissa,
                shift,
            }
        };
        outputs.map(channel).collect()
    }
}

/// Blocks of four channels and then of one, each with a word of each channel in turn.
fn write_blocks(channels: &[Channel], parameters: &mut Vec<u8>) {
    let full = channels.chunks_exact(LANES);
    for block in full.clone().chain(full.remainder().chunks(1)) {
        write_head(block, parameters);
        for start in (0..block[0].weights.len()).step_by(4) {
            for channel in block {
                let word = channel.weights[start..].iter().chain(&[0; 3]).take(4);
                parameters.extend(word);
            }
        }
    }
}

fn write_head(block: &[Channel], parameters: &mut Vec<u8>) {
    let lanes = || block.iter().cycle().take(LANES);
    parameters.extend(lanes().flat_map(|lane| lane.bias.to_le_bytes()));
    parameters.extend(lanes().flat_map(|lane| (lane.mantissa << 1).to_le_bytes()));
    parameters.extend(lanes().map(|lane| (lane.shift + 32) as u8));
}
