//! Pixels times a matrix of weights: all the arithmetic of a convolution.

use super::block::{Block, lanes, part_mut};
use super::loops;
use crate::program::format::Le32;
use crate::program::packed::{HEAD_WORDS, LANES};

pub(super) struct Product<'a> {
    /// The blocks of weights, with the input's zero point in their biases.
    pub(super) packed: &'a [Le32],
    /// The words of one pixel's inputs.
    pub(super) depth: usize,
    /// The outputs of one pixel.
    pub(super) channels: usize,
    /// The bytes from one pixel to the next.
    pub(super) input_step: usize,
    pub(super) output_step: usize,
    /// The output's zero point.
    pub(super) zero: i32,
}

impl Product<'_> {
    #[inline(never)]
    pub(super) fn run(&self, pixels: usize, input: &[u8], output: &mut [u8]) -> Option<()> {
        let (pairs, blocks) = (pixels / 2, self.channels / LANES);
        if pairs != 0 && blocks != 0 {
            loops::pairs(self, pairs, input, output)?;
        }
        // That leaves an odd pixel, and every pixel's channels after the last block of four.
        let paired = pixels & !1;
        let first = if self.channels.is_multiple_of(LANES) {
            paired
        } else {
            0
        };
        for pixel in first..pixels {
            let done = if pixel < paired { blocks } else { 0 };
            let mut packed = self.packed.get(done.wrapping_mul(self.block_words())..)?;
            let start = pixel.wrapping_mul(self.output_step);
            let output = part_mut(output, start, self.channels)?;
            let mut output = output.get_mut(done.wrapping_mul(LANES)..)?;
            let input = self.pixel(input, pixel.wrapping_mul(self.input_step))?;
            while !output.is_empty() {
                let lanes = lanes(output.len());
                let block = Block::take(&mut packed, self.depth.wrapping_mul(lanes))?;
                let mut sums = block.biases();
                accumulate(&mut sums, lanes, input, block.weights);
                let (now, later) = output.split_at_mut_checked(lanes)?;
                block.scales().write_lanes(&sums, self.zero, now);
                output = later;
            }
        }
        Some(())
    }

    #[inline(always)]
    pub(super) const fn block_words(&self) -> usize {
        self.depth.wrapping_mul(LANES).wrapping_add(HEAD_WORDS)
    }

    #[inline(always)]
    pub(super) fn pixel<'a>(&self, input: &'a [u8], start: usize) -> Option<&'a [Le32]> {
        input.get(start..)?.as_chunks().0.get(..self.depth)
    }
}

/// Adds the products of `input` and the weights of a block of so many lanes.
#[inline(always)]
pub(super) fn accumulate(sums: &mut [i32; LANES], lanes: usize, input: &[Le32], weights: &[Le32]) {
    if lanes == LANES {
        loops::four_lanes(sums, input, weights.as_chunks().0);
    } else {
        sums[0] = loops::one_lane(sums[0], input, weights);
    }
}
