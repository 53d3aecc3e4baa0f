//! The commonest depthwise convolution, for chips without DSP instructions.
//!
//! It takes one channel at a time, so that the nine weights stay in registers. Each column of the
//! input is loaded once, and added to the three outputs that it lies under.

use super::block::{Block, part};
use super::depthwise::Depthwise;
use crate::program::packed::LANES;

/// Writes a row of outputs from the `rows` that have taps. So many rows of taps lie `above` them.
#[inline(never)]
pub(super) fn row(
    layer: &Depthwise<'_>,
    rows: &[&[u8]],
    above: usize,
    output: &mut [u8],
) -> Option<()> {
    let Depthwise {
        mut packed,
        filter,
        channels,
        input_zero,
        output_zero,
        ..
    } = *layer;
    // Any row can stand in for one in the padding, since it gets weights of 0.
    let any = rows.first().copied().unwrap_or_default();
    let row = |line: usize| rows.get(line.wrapping_sub(above));
    let inputs = |line| row(line).unwrap_or(&any).get(..any.len());
    let rows = [inputs(0)?, inputs(1)?, inputs(2)?];
    for index in 0..channels.div_ceil(LANES) {
        let block = Block::take(&mut packed, 9)?;
        let (biases, scales) = (block.biases(), block.scales());
        let words = |line: usize| match row(line) {
            Some(_) => part(block.weights, line.wrapping_mul(3), 3)?.first_chunk(),
            None => Some(&[[0; LANES]; 3]),
        };
        let [top, middle, bottom] = [words(0)?, words(1)?, words(2)?];
        let first = (index.wrapping_mul(LANES)).min(channels.wrapping_sub(LANES));
        for lane in 0..LANES {
            macro_rules! column {
                ($tap:literal) => {
                    signed(
                        [
                            *top[$tap].get(lane)?,
                            *middle[$tap].get(lane)?,
                            *bottom[$tap].get(lane)?,
                        ],
                        0,
                    )
                };
            }
            let weights = [column!(0), column!(1), column!(2)];
            let (bias, scale) = (*biases.get(lane)?, *scales.get(lane)?);
            let mut to = first.wrapping_add(lane);
            // Columns of padding add nothing, so it starts after those on the left.
            let (mut from, mut begun, mut nearly_done) = (to, bias, bias);
            let mut columns_due = 3usize.wrapping_sub(filter.padding[1]);
            loop {
                let column = match (rows[0].get(from), rows[1].get(from), rows[2].get(from)) {
                    (Some(&a), Some(&b), Some(&c)) => signed([a, b, c], input_zero),
                    _ => [0; 3],
                };
                from = from.wrapping_add(channels);
                columns_due = columns_due.wrapping_sub(1);
                if columns_due == 0 {
                    let sum = add_dot(nearly_done, column, weights[2]);
                    *output.get_mut(to)? = scale.apply(sum, output_zero);
                    (to, columns_due) = (to.wrapping_add(channels), filter.stride[1]);
                    if to >= output.len() {
                        break;
                    }
                }
                nearly_done = add_dot(begun, column, weights[1]);
                begun = add_dot(bias, column, weights[0]);
            }
        }
    }
    Some(())
}

#[inline(always)]
const fn signed([a, b, c]: [u8; 3], zero: i32) -> [i32; 3] {
    [
        (a as i8 as i32).wrapping_sub(zero),
        (b as i8 as i32).wrapping_sub(zero),
        (c as i8 as i32).wrapping_sub(zero),
    ]
}

#[inline(always)]
const fn add_dot(sum: i32, inputs: [i32; 3], weights: [i32; 3]) -> i32 {
    sum.wrapping_add(inputs[0].wrapping_mul(weights[0]))
        .wrapping_add(inputs[1].wrapping_mul(weights[1]))
        .wrapping_add(inputs[2].wrapping_mul(weights[2]))
}
