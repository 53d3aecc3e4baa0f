//! Checking that lists of intervals hold each element once.

use super::Mapping;
use super::mapping::{Lists, visit_intervals};
use super::parity::proves_exact_cover;
use super::sort::sort;
use crate::int::non_negative;
use crate::num::Num;
use crate::storage::{checked_len, reserve, take_records, words_for};
use crate::{Arena, Argument, Error, Int, Interval, Word};

/// Checks a [`Mapping`] by itself, for cores that will each plan only their own tile.
/// [Example](Mapping#example).
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct MappingCheck<'a, T: Int, M: ?Sized = [Interval<T>]> {
    mapping: &'a M,
    survey: Survey<T>,
    elements: Num<T>,
}

impl<T: Int> MappingCheck<'_, T> {
    /// An arena length that is enough for up to `intervals` intervals, in constant time.
    /// [Example](Mapping#example).
    #[must_use]
    pub const fn arena_bound(intervals: usize) -> usize {
        arena_len::<T>(intervals)
    }
}

impl<'a, T: Int, M: Mapping<T> + ?Sized> MappingCheck<'a, T, M> {
    /// Prepares to check `mapping` against a tensor of `elements` elements, in O(tiles +
    /// intervals). [Example](Mapping#example).
    ///
    /// # Errors
    /// If a value is negative, an interval is reversed, or there are too many tiles for any arena.
    pub fn new(mapping: &'a M, elements: T) -> Result<Self, Error> {
        let elements = Num::new(non_negative(elements, Argument::Elements)?);
        Ok(Self {
            mapping,
            survey: Survey::new(&mapping, Argument::Mapping)?,
            elements,
        })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Mapping#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        arena_len::<T>(self.survey.intervals)
    }

    /// Runs the check, in O(tiles + n log n) for `n` intervals. [Example](Mapping#example).
    ///
    /// # Errors
    /// One that names the lowest element that is missing, repeated or out of range, or if the
    /// [`Arena`] is too short.
    pub fn solve(&self, mut arena: impl Arena) -> Result<(), Error> {
        self.survey.check(
            &self.mapping,
            self.elements,
            reserve(&mut arena, self.arena_len())?,
        )
    }
}

super::copy_whatever_is_borrowed!(MappingCheck<M>);

/// The start and end of an interval, and the number of its list.
pub(super) type Entry<T> = [<T as crate::int::IntWidth>::PlanCell; 3];

pub(super) const fn arena_len<T: Int>(intervals: usize) -> usize {
    words_for::<T>(intervals.saturating_add(intervals / 2), 3)
}

/// What one pass over the lists shows. Empty intervals do not count.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Survey<T: Int> {
    /// Which lists these are. Only `Intervals`, a single tile's, may leave elements out.
    argument: Argument,
    pub(super) intervals: usize,
    pub(super) greatest_end: Num<T>,
    /// Every length, or-ed together.
    pub(super) len_bits: Num<T>,
}

impl<T: Int> Survey<T> {
    pub(super) fn new(lists: &dyn Lists<T>, argument: Argument) -> Result<Self, Error> {
        // A split can have more parts than could be visited.
        checked_len(super::table::arena_len::<T>(lists.list_count(), 0, false))?;
        let (mut intervals, mut greatest_end, mut len_bits) = (0usize, Num::zero(), Num::zero());
        let (mut signs, mut is_reversed, mut spare) = (T::zero(), false, Interval::default());
        for position in 0..lists.list_count() {
            // With no early exit, this loop vectorises.
            for &interval in lists.list_at(position, &mut spare) {
                let (start, end) = interval.ends();
                signs = signs | interval.start | interval.end;
                is_reversed |= end < start;
                intervals = intervals.wrapping_add((start != end).into());
                greatest_end = greatest_end.max(if start != end { end } else { Num::zero() });
                len_bits = len_bits | (end - start);
            }
        }
        non_negative(signs, argument)?;
        if is_reversed {
            return Err(Error::Reversed(argument));
        }
        Ok(Self {
            argument,
            intervals,
            greatest_end,
            len_bits,
        })
    }

    /// The one length of all the intervals, if they have one. They must have passed the check.
    pub(super) fn common_len(&self) -> Option<Num<T>> {
        // No length is above `len_bits`, so only equal ones can add up to this.
        (self.len_bits.checked_mul(Num::of(self.intervals)) == Some(self.greatest_end))
            .then_some(self.len_bits)
    }

    /// Checks the surveyed lists against `0..elements`, in at least [`arena_len`] words.
    #[inline(always)]
    pub(super) fn check(
        &self,
        lists: &dyn Lists<T>,
        elements: Num<T>,
        mut words: &mut [Word],
    ) -> Result<(), Error> {
        if self.greatest_end == elements && proves_exact_cover(self, lists, words) {
            return Ok(());
        }
        let entries = take_records::<T, 3>(&mut words, self.intervals);
        collect::<T>(lists, entries);
        self.sort_and_check(
            entries,
            take_records::<T, 3>(&mut words, self.intervals / 2),
            elements,
        )
    }

    /// Sorts the surveyed intervals, and names the lowest element at fault.
    pub(super) fn sort_and_check(
        &self,
        entries: &mut [Entry<T>],
        spare: &mut [Entry<T>],
        elements: Num<T>,
    ) -> Result<(), Error> {
        sort::<T, 3>(entries, spare);
        let argument = self.argument;
        let allows_gaps = argument == Argument::Intervals;
        let (mut covered, mut out_of_range) = (Num::zero(), None);
        for &[start, end, _] in &*entries {
            let (start, end) = (Num::<T>::load(start), Num::load(end));
            if start < covered {
                return Err(Error::RepeatedElement {
                    argument,
                    element: start.wide(),
                });
            }
            if end > elements {
                out_of_range = out_of_range.or(Some(start.max(elements)));
            }
            if start > covered && !allows_gaps {
                break;
            }
            covered = end.min(elements);
        }
        if covered < elements && !allows_gaps {
            return Err(Error::MissingElement {
                argument,
                element: covered.wide(),
            });
        }
        out_of_range.map_or(Ok(()), |element| {
            Err(Error::ElementOutOfRange {
                argument,
                element: element.wide(),
            })
        })
    }
}

#[inline(never)]
fn collect<T: Int>(lists: &dyn Lists<T>, entries: &mut [Entry<T>]) {
    let mut slots = entries.iter_mut();
    visit_intervals(lists, |list, interval| {
        if let Some(slot) = slots.next() {
            *slot = entry(list, interval);
        }
    });
}

#[inline]
pub(super) fn entry<T: Int>(list: usize, interval: Interval<T>) -> Entry<T> {
    let (start, end) = interval.ends();
    [start.cell(), end.cell(), Num::<T>::of(list).cell()]
}
