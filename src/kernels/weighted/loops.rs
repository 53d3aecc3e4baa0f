//! The innermost loops in safe Rust. They are unrolled by hand, since opt-level `s` unrolls nothing.

use core::hint::black_box;

use super::block::{Block, Scale, part, part_mut};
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

#[inline(never)]
fn two_pixels(
    biases: &Four,
    left: &[Le32],
    right: &[Le32],
    weights: &[[Le32; LANES]],
) -> [Four; 2] {
    let ([mut a, mut b, mut c, mut d], [mut e, mut f, mut g, mut h]) = (*biases, *biases);
    for ((left, right), weights) in left.iter().zip(right).zip(weights) {
        let (left, right) = (widen(left), widen(right));
        macro_rules! lanes {
            ($($lane:literal: $of_left:ident $of_right:ident),+) => {$(
                $of_left = add_dot($of_left, left, widen(&weights[$lane]));
                $of_right = add_dot($of_right, right, widen(&weights[$lane]));
                // Without a barrier, the compiler loads every lane first, and runs out of registers.
                black_box(());
            )+};
        }
        lanes!(0: a e, 1: b f, 2: c g, 3: d h);
    }
    [[a, b, c, d], [e, f, g, h]]
}

#[inline(never)]
fn write(
    sums: &Four,
    scales: &[Scale; LANES],
    zero: i32,
    output: &mut [u8],
    to: usize,
) -> Option<()> {
    let [a, b, c, d] = part_mut(output, to, LANES)?.first_chunk_mut()?;
    *a = scales[0].apply(sums[0], zero);
    *b = scales[1].apply(sums[1], zero);
    *c = scales[2].apply(sums[2], zero);
    *d = scales[3].apply(sums[3], zero);
    Some(())
}

/// Writes the channels that are in blocks of four. Pixels go in pairs, which share each weight's load.
#[inline(never)]
pub(super) fn full_blocks(
    product: &Product<'_>,
    pixels: usize,
    input: &[u8],
    output: &mut [u8],
) -> Option<()> {
    let (mut packed, zero) = (product.packed, product.zero);
    for index in 0..product.channels / LANES {
        let block = Block::take(&mut packed, product.depth.wrapping_mul(LANES))?;
        let (mut biases, scales, weights) =
            (block.biases(), block.scales(), block.weights.as_chunks().0);
        let (mut from, mut to) = (0usize, index.wrapping_mul(LANES));
        for _ in 0..pixels / 2 {
            let left = product.pixel(input, from)?;
            from = from.wrapping_add(product.input_step);
            let right = product.pixel(input, from)?;
            from = from.wrapping_add(product.input_step);

            let [left, right] = &two_pixels(&biases, left, right, weights);
            write(left, &scales, zero, output, to)?;
            to = to.wrapping_add(product.output_step);
            write(right, &scales, zero, output, to)?;
            to = to.wrapping_add(product.output_step);
        }
        if pixels % 2 == 1 {
            four_lanes(&mut biases, product.pixel(input, from)?, weights);
            write(&biases, &scales, zero, output, to)?;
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
            write(&{ sums }, &scales, stretch.output_zero, output, to)?;
            from = from.wrapping_add(stretch.pixel_step);
            to = to.wrapping_add(stretch.channels);
        }
    }
    Some(())
}
