//! What one pass over lists of intervals adds up, in any order.

use super::lists::{IntervalLists, visit_batches};
use crate::num::Num;
use crate::{Argument, Error, Int};

/// Empty intervals do not count.
pub(super) struct Tally<T: Int> {
    pub(super) intervals: usize,
    pub(super) greatest_end: Num<T>,
    /// Every length, or-ed together.
    pub(super) len_bits: Num<T>,
    is_negative: bool,
    is_reversed: bool,
}

impl<T: Int> Tally<T> {
    #[inline(never)]
    pub(super) fn new(lists: &dyn IntervalLists<T>) -> Self {
        let (mut intervals, mut greatest_end, mut len_bits) = (0usize, Num::zero(), Num::zero());
        let (mut signs, mut is_reversed) = (T::zero(), false);
        visit_batches(lists, |_, batch| {
            for &interval in batch {
                let (start, end) = interval.ends();
                signs = signs | interval.start | interval.end;
                if end <= start {
                    cold();
                    is_reversed |= end < start;
                    intervals = intervals.wrapping_sub(1);
                    continue;
                }
                greatest_end = greatest_end.max(end);
                len_bits = len_bits | (end - start);
            }
            intervals = intervals.wrapping_add(batch.len());
        });
        Self {
            intervals,
            greatest_end,
            len_bits,
            is_negative: signs < T::zero(),
            is_reversed,
        }
    }

    #[inline(always)]
    pub(super) fn checked(self, argument: Argument) -> Result<Self, Error> {
        if T::min_value() < T::zero() && self.is_negative {
            return Err(Error::Negative(argument));
        }
        if self.is_reversed {
            return Err(Error::Reversed(argument));
        }
        Ok(self)
    }
}

/// Keeps a rare case a branch, where computing both outcomes would slow every other.
#[cold]
#[inline]
fn cold() {}
