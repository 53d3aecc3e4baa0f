//! The exponential in fixed point, with the roundings that TensorFlow Lite Micro's results rest on.

use crate::kernels::{high_multiply as times, rounding_shift};

/// With 31 fraction bits.
fn fraction(real: f64) -> i32 {
    (real * 2f64.powi(31)).round() as i32
}

/// `exp(x)` with 31 fraction bits, for an `x` of at most 0 that has 4 or 5 integer bits.
pub(super) fn exponential(x: i32, integer_bits: u32) -> i32 {
    /// `exp(−1/8)`, and then `exp(−2^k / 4)` for each `k`. No library's rounding may change them.
    const CENTRE: i32 = 1_895_147_668;
    const POWERS: [i32; 7] = [
        1_672_461_947,
        1_302_514_674,
        790_015_084,
        290_630_308,
        39_332_535,
        720_401,
        242,
    ];
    if x == 0 {
        return i32::MAX;
    }
    // `x` is a whole number of quarters, and a rest from −1/4 to 0.
    let quarter = 1 << (29 - integer_bits);
    let rest = x.rem_euclid(quarter) - quarter;
    let quarters = (i64::from(rest) - i64::from(x)) / i64::from(quarter);

    // Taylor's series to the fourth power, about −1/8.
    let d = (rest << integer_bits) + fraction(0.125);
    let square = times(d, d);
    let higher = rounding_shift(times(square, square), 2) + times(square, d);
    let series = d + rounding_shift(times(higher, fraction(1.0 / 3.0)) + square, 1);
    let of_rest = CENTRE.wrapping_add(times(CENTRE, series));

    let powers = POWERS.into_iter().enumerate();
    let present = powers.filter(|&(bit, _)| quarters >> bit & 1 == 1);
    present.fold(of_rest, |product, (_, power)| times(product, power))
}
