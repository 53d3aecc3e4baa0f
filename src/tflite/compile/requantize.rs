//! A real factor in the fixed-point form that the kernels multiply by.

/// `(mantissa, shift)`, such that `factor` is about `mantissa × 2^(shift − 31)`.
///
/// The mantissa is at least 2³⁰ and the shift from −31 to 30, but a factor below 2⁻³² gives
/// `(0, 0)`. A factor that is negative, not a number, or 2³⁰ or more gives `None`.
#[allow(
    clippy::arithmetic_side_effects,
    reason = "the fields have at most 53 bits"
)]
pub(super) fn multiplier(factor: f64) -> Option<(i32, i32)> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    if !(0.0..).contains(&factor) {
        return None;
    }
    let bits = factor.abs().to_bits();
    let significand = (bits & ((1 << FRACTION_BITS) - 1)) | (1 << FRACTION_BITS);
    let rounded = ((significand >> (FRACTION_BITS - 31)) + 1) >> 1;
    let carry = rounded >> 31;
    match (bits >> FRACTION_BITS) as i32 - 1022 + carry as i32 {
        ..-31 => Some((0, 0)),
        31.. => None,
        shift => Some(((rounded >> carry) as i32, shift)),
    }
}

#[cfg(test)]
mod tests {
    use super::multiplier;

    #[test]
    fn factors_are_rounded_to_31_bits() {
        assert_eq!(multiplier(0.25), Some((1 << 30, -1)));
        assert_eq!(multiplier(3.0), Some((3 << 29, 2)));
        assert_eq!(multiplier(0.1), Some((1_717_986_918, -3)));
        assert_eq!(multiplier(1.0 - 1e-12), Some((1 << 30, 1)));
        assert_eq!(multiplier(0.5f64.powi(32)), Some((1 << 30, -31)));
    }

    #[test]
    fn tiny_factors_vanish_and_senseless_ones_are_refused() {
        for factor in [0.0, -0.0, 1e-10, 5e-324] {
            assert_eq!(multiplier(factor), Some((0, 0)));
        }
        for factor in [-1.0, 2e9, f64::INFINITY, f64::NAN] {
            assert_eq!(multiplier(factor), None);
        }
    }
}
