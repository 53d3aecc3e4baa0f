//! Finding an element's tile in a mapping, in constant time when its intervals are of like size.

use super::coverage::{Entry, Survey, entry};
use super::mapping::{Lists, visit_intervals};
use crate::num::Num;
use crate::storage::{between, read, take, take_records, words_for, write};
use crate::{Error, Int, Word};

pub(super) const fn arena_len<T: Int>(intervals: usize) -> usize {
    words_for::<T>(intervals, 3)
        .saturating_add(most_buckets(intervals))
        .saturating_add(2)
}

const fn most_buckets(intervals: usize) -> usize {
    intervals.saturating_mul(2)
}

/// The mapping's intervals in order, and a coarse index into them.
pub(super) struct TileIndex<'a, T: Int> {
    pub(super) entries: &'a [Entry<T>],
    /// How many entries start before each bucket of `2^shift` elements.
    earlier: &'a [Word],
    shift: u32,
}

impl<'a, T: Int> TileIndex<'a, T> {
    /// One counting sort both orders the intervals and builds the index. Then it checks them.
    pub(super) fn new(
        mapping: &dyn Lists<T>,
        survey: &Survey<T>,
        spare: &mut [Entry<T>],
        elements: Num<T>,
        mut words: &'a mut [Word],
    ) -> Result<Self, Error> {
        let entries = take_records::<T, 3>(&mut words, survey.intervals);
        let last_element = survey.greatest_end.saturating_sub(Num::one());
        let mut shift = 0u32;
        while last_element.shifted_down(shift) >= Num::of(most_buckets(survey.intervals).max(1)) {
            shift = shift.wrapping_add(1);
        }
        let earlier = take(
            &mut words,
            last_element.shifted_down(shift).index().wrapping_add(2),
        );
        let bucket = |start: T| Num::<T>::of(start).shifted_down(shift).index();

        // Counts sit one slot late, so that placing the entries leaves each where it belongs.
        earlier.fill(Word::ZERO);
        let counts = earlier.get_mut(1..).unwrap_or_default();
        visit_intervals(mapping, |_, interval| {
            post_increment(counts, bucket(interval.start));
        });
        let mut total = 0u32;
        for Word(count) in counts.iter_mut() {
            (*count, total) = (total, total.wrapping_add(*count));
        }
        visit_intervals(mapping, |tile, interval| {
            write(
                entries,
                post_increment(counts, bucket(interval.start)),
                entry(tile, interval),
            );
        });

        survey.sort_and_check(entries, spare, elements)?;
        Ok(Self {
            entries,
            earlier,
            shift,
        })
    }

    /// The number of the entry that holds `element`, or seldom of an earlier one. It has no branch
    /// that is hard to predict.
    #[inline(always)]
    pub(super) fn guess(&self, element: Num<T>) -> Option<usize> {
        let number = self
            .earlier
            .get(element.shifted_down(self.shift).index())?
            .0
            .saturating_sub(1) as usize;
        let &[_, end, _] = self.entries.get(number)?;
        Some(number.wrapping_add(usize::from(Num::load(end) <= element)))
    }

    /// The entries from the one that holds `element` on.
    #[inline]
    pub(super) fn entries_from(&self, element: Num<T>) -> &'a [Entry<T>] {
        let next_bucket = element.shifted_down(self.shift).index().wrapping_add(1);
        let guess = self.guess(element).unwrap_or(0);
        let candidates = crate::storage::between_or_empty(
            self.entries,
            guess,
            crate::storage::read_or_default(self.earlier, next_bucket).index(),
        );
        let passed = candidates.partition_point(|&[_, end, _]| Num::load(end) <= element);
        between(self.entries, guess.wrapping_add(passed), self.entries.len())
    }
}

#[inline(always)]
fn post_increment(counts: &mut [Word], position: usize) -> usize {
    let count = read(counts, position).index();
    write(counts, position, Word::at(count.wrapping_add(1)));
    count
}
