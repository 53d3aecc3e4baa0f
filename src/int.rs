//! The integer types that planners accept, and the checks that admit their values.

use core::fmt::{Debug, Display};
use core::hash::Hash;

use num_traits::PrimInt;

use crate::word::{Cell, Word};
use crate::{Argument, Error, Quantity};

/// An integer type that planners work in: `u8` to `u64`, `i8` to `i64`, `usize` or `isize`.
///
/// Whenever the arguments and the answer fit a type, the answer is the same as in any other.
/// The trait is sealed, and is the only bound that generic code needs to call a planner.
///
/// # Example
/// ```
/// use tileplan::{Error, Int, Interval, prelude::*, split::Balanced};
///
/// fn first_half<T: Int>(items: T) -> Result<Option<Interval<T>>, Error> {
///     Ok(Balanced::new(items, 2)?.get(0))
/// }
/// assert_eq!(first_half(255u8)?, Some(Interval::new(0, 128)));
/// # Ok::<(), Error>(())
/// ```
pub trait Int:
    PrimInt + Debug + Display + Default + Hash + Send + Sync + 'static + IntWidth
{
}

// These names are in scope wherever a user writes `T: Int`, so they avoid common words.
pub trait IntWidth: Sized {
    #[doc(hidden)]
    const PLAN_BITS: u32;
    /// The type's greatest value.
    #[doc(hidden)]
    const PLAN_MAX: u64;
    /// `u32` or `u64`, whichever is the smallest to hold the type.
    #[doc(hidden)]
    type PlanLane: Int;
    /// A lane as it is stored in an arena.
    #[doc(hidden)]
    type PlanCell: Cell;

    /// Extends the sign.
    #[doc(hidden)]
    fn into_wide(self) -> u64;
    /// Keeps the low bits.
    #[doc(hidden)]
    fn from_wide(value: u64) -> Self;
}

macro_rules! ints {
    ($lane:ty, $cell:ty: $($int:ty),+) => {$(
        impl Int for $int {}

        impl IntWidth for $int {
            const PLAN_BITS: u32 = <$int>::BITS;
            const PLAN_MAX: u64 = <$int>::MAX as u64;
            type PlanLane = $lane;
            type PlanCell = $cell;

            #[inline(always)]
            fn into_wide(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn from_wide(value: u64) -> Self {
                value as $int
            }
        }
    )+};
}

ints!(u32, Word: u8, u16, u32, i8, i16, i32);
ints!(u64, [Word; 2]: u64, i64);
#[cfg(not(target_pointer_width = "64"))]
ints!(u32, Word: usize, isize);
#[cfg(target_pointer_width = "64")]
ints!(u64, [Word; 2]: usize, isize);

#[inline]
pub(crate) fn non_negative<T: Int>(value: T, argument: Argument) -> Result<u64, Error> {
    if value < T::zero() {
        return Err(Error::Negative(argument));
    }
    Ok(value.into_wide())
}

#[inline]
pub(crate) fn positive<T: Int>(value: T, argument: Argument) -> Result<u64, Error> {
    match non_negative(value, argument)? {
        0 => Err(Error::Zero(argument)),
        value => Ok(value),
    }
}

#[inline]
pub(crate) fn fit<T: Int>(value: u64, quantity: Quantity) -> Result<T, Error> {
    if value > T::PLAN_MAX {
        return Err(Error::Overflow(quantity));
    }
    Ok(T::from_wide(value))
}

#[inline]
pub(crate) fn exact_len(len: usize, expected: usize, argument: Argument) -> Result<(), Error> {
    if len != expected {
        let expected = expected as u64;
        return Err(Error::WrongLen { argument, expected });
    }
    Ok(())
}

/// The sum of a caller's list, whose entries must not be negative.
pub(crate) fn total<W: Int>(values: &[W], argument: Argument) -> Result<u64, Error> {
    let (mut sum, mut bits) = (0u64, W::zero());
    for &value in values {
        (sum, bits) = (sum.wrapping_add(value.into_wide()), bits | value);
    }
    // That loop vectorises because it ignores overflow, which only huge values can cause.
    if (non_negative(bits, argument)? | values.len() as u64) >> 32 == 0 {
        return Ok(sum);
    }
    let mut values = values.iter().map(|value| value.into_wide());
    values
        .try_fold(0, u64::checked_add)
        .ok_or(Error::TotalTooLarge(argument))
}

/// [`total`], with an error that says which entry is negative.
pub(crate) fn total_of_entries<W: Int>(values: &[W], argument: Argument) -> Result<u64, Error> {
    total(values, argument).map_err(|error| {
        let mut entries = (0..usize::MAX).zip(values);
        match entries.find(|(_, value)| **value < W::zero()) {
            Some((position, _)) => Error::NegativeAt { argument, position },
            None => error,
        }
    })
}
