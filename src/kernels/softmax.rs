//! A softmax in fixed point. The compiler tabulates the exponentials, since there are at most 256.

use super::requantize::{high_multiply, rounding_shift};
use super::shared::{is_elementwise, is_int8, signed, source, words};
use crate::program::format::Record;
use crate::program::{Buffers, Layer, Operator, Routine, Step};

/// A softmax over the last axis of an `i8` tensor.
pub const SOFTMAX: Routine = Routine::new(Operator::Softmax, accepts, run);

/// The parameters before the table, which are for other libraries' kernels.
const TABLE_START: usize = 3;
/// The integer bits of the sum of the exponentials.
const SUM_BITS: u32 = 12;

fn accepts(layer: &Layer<'_>) -> bool {
    is_int8(layer, 1) && is_elementwise(layer) && words(layer).len() > TABLE_START
}

fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let table = Record::first(words(step.layer())).skip(TABLE_START);
    let depth = step.layer().output().channels().max(1);
    let mut rest = source(step, buffers, 0);
    for outputs in buffers.output.chunks_mut(depth) {
        let (inputs, later) = rest.split_at_checked(depth).unwrap_or_default();
        rest = later;
        let greatest = (inputs.iter()).fold(-128, |most, &input| signed(input).max(most));
        let exponential = |input| table.get(greatest.wrapping_sub(signed(input)) as usize) as i32;
        let term = |&input| rounding_shift(exponential(input), SUM_BITS) as u32;
        let sum = inputs.iter().map(term).fold(0, u32::saturating_add);

        let zeros = sum.leading_zeros();
        let scale =
            doubled_reciprocal((sum.wrapping_shl(zeros) << 1 >> 1) as i32).saturating_mul(2);
        let places = (SUM_BITS + 23).wrapping_sub(zeros);
        for (output, &input) in outputs.iter_mut().zip(inputs) {
            // From a sum of 512, no share reaches half a quantum.
            let share = match places {
                ..32 => rounding_shift(high_multiply(scale, exponential(input)), places),
                _ => 0,
            };
            *output = share.min(255) as u8 ^ 0x80;
        }
    }
}

/// `2 / (1 + x)` with 29 fraction bits, for `x` from 0 to 1 with 31, by three of Newton's steps from
/// the best straight line.
pub(crate) fn doubled_reciprocal(x: i32) -> i32 {
    const ONE: i32 = 1 << 29;
    const INTERCEPT: i32 = 1_515_870_810; // 48 / 17
    const SLOPE: i32 = -1_010_580_540; // -32 / 17
    let half_divisor = (x >> 1).wrapping_add(1 << 30);
    let mut guess = INTERCEPT.wrapping_add(high_multiply(half_divisor, SLOPE));
    for _ in 0..3 {
        let error = ONE.wrapping_sub(high_multiply(half_divisor, guess));
        guess = guess.wrapping_add(high_multiply(guess, error) << 2);
    }
    guess
}
