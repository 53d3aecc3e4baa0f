//! The innermost loops in safe Rust. They are unrolled by hand, since opt-level `s` unrolls nothing.

use super::block::{Block, part, part_mut};
use super::depthwise::Stretch;
use super::product::Product;
use crate::program::format::Le32;
use crate::program::packed::LANES;

type Four = [i32; LANES];

#[inline(always)]
const fn widen(&[a, b, c, d]: &Le32) -> Four {
    [
        a as i8 as i32,
        b as i8 as i32,
        c as i8 as i32,
        d as i8 as i32,
    ]
}

#[inline(always)]
const fn add_product(sum: i32, input: i32, weight: i32) -> i32 {
    sum.wrapping_add(input.wrapping_mul(weight))
}

#[inline(always)]
const fn add_dot(sum: i32, inputs: Four, weights: Four) -> i32 {
    let sum = add_product(sum, inputs[0], weights[0]);
    let sum = add_product(sum, inputs[1], weights[1]);
    let sum = add_product(sum, inputs[2], weights[2]);
    add_product(sum, inputs[3], weights[3])
}

#[inline(never)]
pub(super) fn one_lane(mut sum: i32, input: &[Le32], weights: &[Le32]) -> i32 {
    for (inputs, weights) in input.iter().zip(weights) {
        sum = add_dot(sum, widen(inputs), widen(weights));
    }
    sum
}

#[inline(never)]
pub(super) fn four_lanes(sums: &mut Four, input: &[Le32], weights: &[[Le32; LANES]]) {
    let [mut a, mut b, mut c, mut d] = *sums;
    for (inputs, weights) in input.iter().zip(weights) {
        let inputs = widen(inputs);
        a = add_dot(a, inputs, widen(&weights[0]));
        b = add_dot(b, inputs, widen(&weights[1]));
        c = add_dot(c, inputs, widen(&weights[2]));
        d = add_dot(d, inputs, widen(&weights[3]));
    }
    *sums = [a, b, c, d];
}

/// Writes the blocks of four channels of the first `pairs` pairs of pixels.
#[inline(never)]
pub(super) fn pairs(
    product: &Product<'_>,
    pairs: usize,
    input: &[u8],
    output: &mut [u8],
) -> Option<()> {
    let (mut packed, zero) = (product.packed, product.zero);
    for index in 0..product.channels / LANES {
        let block = Block::take(&mut packed, product.depth.wrapping_mul(LANES))?;
        let (biases, scales) = (block.biases(), block.scales());
        let weights = block.weights.as_chunks::<LANES>().0.get(..product.depth)?;
        let (mut from, mut to) = (0usize, index.wrapping_mul(LANES));
        for _ in 0..pairs {
            let left = product.pixel(input, from)?;
            from = from.wrapping_add(product.input_step);
            let right = product.pixel(input, from)?;
            from = from.wrapping_add(product.input_step);

            let mut sums = [biases; 2];
            for ((left, right), weights) in left.iter().zip(right).zip(weights) {
                let (left, right) = (widen(left), widen(right));
                macro_rules! lanes {
                    ($($lane:literal)+) => {$(
                        let lane = widen(&weights[$lane]);
                        sums[0][$lane] = add_dot(sums[0][$lane], left, lane);
                        sums[1][$lane] = add_dot(sums[1][$lane], right, lane);
                    )+};
                }
                lanes!(0 1 2 3);
            }
            let [left, right] = sums;
            scales.write(&left, zero, part_mut(output, to, LANES)?.first_chunk_mut()?);
            to = to.wrapping_add(product.output_step);
            scales.write(
                &right,
                zero,
                part_mut(output, to, LANES)?.first_chunk_mut()?,
            );
            to = to.wrapping_add(product.output_step);
        }
    }
    Some(())
}

/// Writes `blocks` blocks of each of the stretch's pixels, from `channel` on.
#[inline(never)]
pub(super) fn depthwise(
    stretch: &Stretch<'_>,
    mut packed: &[Le32],
    (channel, blocks): (usize, usize),
    output: &mut [u8],
) -> Option<()> {
    let Stretch {
        taps,
        row_words,
        tap_step,
        input_zero,
        ..
    } = *stretch;
    for index in 0..blocks {
        let block = Block::take(&mut packed, stretch.block_words)?;
        let (biases, scales) = (block.biases(), block.scales());
        let mut to = channel.wrapping_add(index.wrapping_mul(LANES));
        let mut from = stretch.start.wrapping_add(to);
        for _ in 0..stretch.pixels {
            let (mut sums, mut word) = (biases, stretch.first_word);
            for row in stretch.rows {
                let mut at = from;
                for weights in part(block.weights, word, taps)? {
                    let inputs = widen(part(row, at, LANES)?.first_chunk()?);
                    let weights = widen(weights);
                    macro_rules! lanes {
                        ($($lane:literal)+) => {[$(add_product(
                            sums[$lane],
                            inputs[$lane].wrapping_sub(input_zero),
                            weights[$lane],
                        )),+]};
                    }
                    sums = lanes!(0 1 2 3);
                    at = at.wrapping_add(tap_step);
                }
                word = word.wrapping_add(row_words);
            }
            let lanes = part_mut(output, to, LANES)?.first_chunk_mut()?;
            scales.write(&{ sums }, stretch.output_zero, lanes);
            from = from.wrapping_add(stretch.pixel_step);
            to = to.wrapping_add(stretch.channels);
        }
    }
    Some(())
}
