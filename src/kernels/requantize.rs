//! Fixed-point scaling, which rounds as TensorFlow Lite Micro's reference kernels do.

/// `value × mantissa / 2³¹`, with ties upwards. It wraps if both are `i32::MIN`.
#[inline(always)]
pub(crate) fn high_multiply(value: i32, mantissa: i32) -> i32 {
    let product = i64::from(value).wrapping_mul(i64::from(mantissa));
    (product.wrapping_add(1 << 30) >> 31) as i32
}

/// `value / 2^places`, with ties away from zero, for up to 31 places.
#[inline(always)]
pub(crate) fn rounding_shift(value: i32, places: u32) -> i32 {
    let mask = !u32::MAX.wrapping_shl(places);
    let threshold = (mask >> 1).wrapping_add(value as u32 >> 31);
    let rounds_up = value as u32 & mask > threshold;
    value.wrapping_shr(places).wrapping_add(rounds_up.into())
}

/// `value × mantissa × 2^(shift − 31)`, rounded twice, for a shift from −31 to 31.
#[inline(always)]
pub(crate) fn requantize(value: i32, mantissa: i32, shift: i32) -> i32 {
    let left = shift.max(0);
    let high = high_multiply(value.wrapping_shl(left as u32), mantissa);
    rounding_shift(high, left.wrapping_sub(shift) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rounds_twice() {
        let quarter = |value| requantize(value, 1 << 30, -1);
        assert_eq!([5, 6, -5, -6, -7].map(quarter), [2, 2, -1, -2, -2]);
    }

    #[test]
    fn the_extremes_do_not_overflow() {
        assert_eq!(requantize(i32::MAX, i32::MAX, -31), 1);
        assert_eq!(requantize(i32::MIN, i32::MAX, -31), -1);
        assert_eq!(requantize(i32::MAX, i32::MAX, -1), (1 << 30) - 1);
        assert_eq!(requantize(-3, 1 << 30, 4), -24);
    }
}
