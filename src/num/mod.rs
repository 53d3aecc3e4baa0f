//! Arithmetic that cannot panic. Each caller knows why its result is in range, or wraps by name.

mod divisors;
mod lane;
mod wide;

pub(crate) use lane::Num;
pub(crate) use wide::Wide;

/// A sum of weights, bytes or costs.
pub(crate) type Sum = Num<u64>;

/// The quotient and remainder of `part × scale / whole`, where `part <= whole`. Zero if `whole` is.
#[inline]
pub(crate) const fn scale_fraction(part: u64, whole: u64, scale: u64) -> (u64, u64) {
    if (part | scale) >> 32 == 0 {
        return div_rem(part.wrapping_mul(scale), whole);
    }
    if !crate::target::HAS_64_BIT_ARITHMETIC {
        return scale_by_shifting(part, whole, scale);
    }
    let product = (part as u128).wrapping_mul(scale as u128);
    match product.checked_div(whole as u128) {
        Some(quotient) => {
            let remainder = product.wrapping_sub(quotient.wrapping_mul(whole as u128));
            (quotient as u64, remainder as u64)
        }
        None => (0, 0),
    }
}

/// A 128-bit division routine would take a tenth of a small chip's flash.
#[inline(never)]
const fn scale_by_shifting(part: u64, whole: u64, mut scale: u64) -> (u64, u64) {
    let (mut quotient, mut remainder) = (0u64, 0u64);
    let mut round = 0u32;
    // Even rounds double the running product; odd ones add `part` for the next bit of `scale`.
    while round < 2 * u64::BITS {
        let mut addend = remainder;
        if round & 1 == 0 {
            quotient <<= 1;
        } else {
            addend = if scale >> 63 == 1 { part } else { 0 };
            scale <<= 1;
        }
        let room = whole.wrapping_sub(addend);
        if remainder >= room {
            remainder = remainder.wrapping_sub(room);
            quotient = quotient.wrapping_add(1);
        } else {
            remainder = remainder.wrapping_add(addend);
        }
        round = round.wrapping_add(1);
    }
    (quotient, remainder)
}

/// Zero for a zero divisor, which callers have refused already.
#[inline(always)]
pub(crate) const fn div_rem(value: u64, divisor: u64) -> (u64, u64) {
    match (value.checked_div(divisor), value.checked_rem(divisor)) {
        (Some(quotient), Some(remainder)) => (quotient, remainder),
        _ => (0, 0),
    }
}

/// The greatest common divisor. Zero has every divisor.
pub(crate) const fn gcd(mut one: u64, mut other: u64) -> u64 {
    while other != 0 {
        (one, other) = (other, div_rem(one, other).1);
    }
    one
}

/// [`div_rem`] for values that fit 32 bits, which spares small chips a 64-bit routine.
#[inline(always)]
const fn div_rem_narrow(value: u64, divisor: u64) -> (u64, u64) {
    let (value, divisor) = (value as u32, divisor as u32);
    match (value.checked_div(divisor), value.checked_rem(divisor)) {
        (Some(quotient), Some(remainder)) => (quotient as u64, remainder as u64),
        _ => (0, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_chip_route_agrees_with_double_width_division() {
        let edges = [0, 1, 2, 3, 1000, 1 << 31, (1 << 32) + 7, 1 << 63, !1, !0];
        for whole in edges.into_iter().skip(1) {
            for part in edges.into_iter().filter(|&part| part <= whole) {
                for scale in edges {
                    let product = u128::from(part) * u128::from(scale);
                    let divisor = u128::from(whole);
                    let expected = ((product / divisor) as u64, (product % divisor) as u64);
                    assert_eq!(scale_by_shifting(part, whole, scale), expected);
                    assert_eq!(scale_fraction(part, whole, scale), expected);
                }
            }
        }
    }
}
