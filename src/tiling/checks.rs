//! Checks on the entries of a caller's lists.

use crate::num::Num;
use crate::{Argument, Error, Int};

/// Entry `position` of the list `argument`, once it is known not to be negative.
#[inline]
pub(super) fn non_negative_at<T: Int>(
    value: T,
    argument: Argument,
    position: usize,
) -> Result<Num<T>, Error> {
    if value < T::zero() {
        return Err(Error::NegativeAt { argument, position });
    }
    Ok(Num::of(value))
}

#[inline]
pub(super) fn positive_at<T: Int>(
    value: T,
    argument: Argument,
    position: usize,
) -> Result<Num<T>, Error> {
    if value.is_zero() {
        return Err(Error::ZeroAt { argument, position });
    }
    non_negative_at(value, argument, position)
}
