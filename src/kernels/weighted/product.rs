//! Pixels times a matrix of weights: all the arithmetic of a convolution.

use super::block::Block;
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
    #[inline(always)]
    pub(super) fn run(&self, pixels: usize, input: &[u8], output: &mut [u8]) -> Option<()> {
        loops::full_blocks(self, pixels, input, output)?;
        self.last_channels(pixels, input, output)
    }

    /// The channels after the last block of four.
    #[inline(never)]
    fn last_channels(&self, pixels: usize, input: &[u8], output: &mut [u8]) -> Option<()> {
        let mut packed =
            (self.packed).get((self.channels / LANES).wrapping_mul(self.block_words())..)?;
        for channel in self.channels & !(LANES - 1)..self.channels {
            let block = Block::take(&mut packed, self.depth)?;
            let ([bias, ..], [scale, ..]) = (block.biases(), block.scales());
            for pixel in 0..pixels {
                let input = self.pixel(input, pixel.wrapping_mul(self.input_step))?;
                let sum = loops::one_lane(bias, input, block.weights);
                let to = pixel.wrapping_mul(self.output_step).wrapping_add(channel);
                *output.get_mut(to)? = scale.apply(sum, self.zero);
            }
        }
        Some(())
    }

    #[inline(always)]
    const fn block_words(&self) -> usize {
        self.depth.wrapping_mul(LANES).wrapping_add(HEAD_WORDS)
    }

    #[inline(always)]
    pub(super) fn pixel<'a>(&self, input: &'a [u8], start: usize) -> Option<&'a [Le32]> {
        input.get(start..)?.as_chunks().0.get(..self.depth)
    }
}
