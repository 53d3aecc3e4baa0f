//! Arithmetic on offsets.
//!
//! They have 64 bits whatever the caller's type, so that a trial placement that is too high for
//! the type changes nothing. An offset that saturates is too high for any buffer that has a size.

use crate::num::Sum;
use crate::target::HAS_64_BIT_ARITHMETIC;

#[inline(always)]
pub(super) fn highest() -> Sum {
    Sum::new(u64::MAX)
}

#[inline(always)]
pub(super) fn checked_end(offset: Sum, size: Sum) -> Option<Sum> {
    offset.wide().checked_add(size.wide()).map(Sum::new)
}

#[inline(always)]
pub(super) fn saturating_end(offset: Sum, size: Sum) -> Sum {
    Sum::new(offset.wide().saturating_add(size.wide()))
}

/// `divisor` is positive.
#[inline(never)]
pub(super) fn remainder(mut value: Sum, divisor: Sum) -> Sum {
    let mask = divisor - Sum::one();
    if (divisor & mask).is_zero() {
        return value & mask;
    }
    if HAS_64_BIT_ARITHMETIC {
        return value.div_rem(divisor).1;
    }
    // A 64-bit division routine would add a quarter to the flash that first fit takes.
    while value >= divisor {
        let mut multiple = divisor;
        while multiple <= value - multiple {
            multiple += multiple;
        }
        value -= multiple;
    }
    value
}

/// The bytes from `offset` up to a multiple of `align`.
#[inline]
pub(super) fn padding(offset: Sum, align: Sum) -> Sum {
    let past = remainder(offset, align);
    if past.is_zero() { past } else { align - past }
}

#[inline]
pub(super) fn aligned(offset: Sum, align: Sum) -> Sum {
    saturating_end(offset, padding(offset, align))
}

/// The lowest aligned offset from `offset` up at which `size` bytes miss all that is `taken`. Those
/// are pairs of a start and an end, in order of their starts.
#[inline]
pub(super) fn lowest_gap(
    mut offset: Sum,
    size: Sum,
    align: Sum,
    mut taken: impl Iterator<Item = (Sum, Sum)>,
) -> Sum {
    loop {
        offset = aligned(offset, align);
        match taken.find(|&(_, end)| end > offset) {
            Some((start, end)) if start.saturating_sub(offset) < size => offset = end,
            _ => return offset,
        }
    }
}
