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
            // With no early exit, this loop vectorises.
            for &interval in batch {
                let (start, end) = interval.ends();
                signs = signs | interval.start | interval.end;
                is_reversed |= end < start;
                intervals = intervals.wrapping_add((start != end).into());
                greatest_end = greatest_end.max(if start != end { end } else { Num::zero() });
                len_bits = len_bits | (end - start);
            }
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
