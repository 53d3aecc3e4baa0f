//! Finding an element's tile in a mapping, in constant time when its intervals are of like size.

use crate::num::Num;
use crate::regions::mapping::{Entry, IntervalLists, Survey, visit_intervals};
use crate::storage::{Records, RecordsMut, arena_layout};
use crate::{Error, Int, Word};

const BUCKETS_PER_INTERVAL: usize = 2;

arena_layout! {
    struct Memory<T>(intervals: usize) {
        entries: [Entry<T>; intervals],
        earlier: [usize; intervals.saturating_add(1).saturating_mul(BUCKETS_PER_INTERVAL)],
    }
}

/// The mapping's intervals in order, and a coarse index into them.
#[derive(Clone, Copy)]
pub(super) struct TileIndex<'a, T: Int> {
    pub(super) entries: Records<'a, Entry<T>>,
    /// How many entries start before each bucket of `2^shift` elements.
    earlier: Records<'a, usize>,
    shift: u32,
}

impl<'a, T: Int> TileIndex<'a, T> {
    pub(super) const fn words(intervals: usize) -> usize {
        Memory::<T>::words(intervals)
    }

    /// One counting sort both orders the intervals and builds the index. Then it checks them. None
    /// may end past the tensor.
    pub(super) fn new(
        mapping: &dyn IntervalLists<T>,
        survey: &Survey<T>,
        spare: RecordsMut<'_, Entry<T>>,
        mut words: &'a mut [Word],
    ) -> Result<Self, Error> {
        let Memory {
            mut entries,
            mut earlier,
        } = Memory::<T>::carve(&mut words, survey.intervals);
        let last_element = survey.elements.saturating_sub(Num::one());
        let mut shift = 0u32;
        while last_element.shifted_down(shift) > Num::of(earlier.len().wrapping_sub(2)) {
            shift = shift.wrapping_add(1);
        }
        let bucket = |start: Num<T>| start.shifted_down(shift).index();
        let mut earlier = earlier.take(bucket(last_element).wrapping_add(2));

        // Counts sit one slot late, so that placing the entries leaves each where it belongs.
        earlier.fill(0);
        let mut counts = earlier.between(1, earlier.len());
        visit_intervals(mapping, |_, start, _| {
            post_increment(&mut counts, bucket(start));
        });
        let mut total = 0usize;
        counts.update_each(|count| (*count, total) = (total, total.wrapping_add(*count)));
        visit_intervals(mapping, |tile, start, end| {
            let (position, list) = (post_increment(&mut counts, bucket(start)), Num::of(tile));
            entries.write(position, Entry { start, end, list });
        });

        survey.sort_and_check(entries.reborrow(), spare)?;
        Ok(Self {
            entries: entries.into_shared(),
            earlier: earlier.into_shared(),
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
            .saturating_sub(1);
        Some(number.wrapping_add(usize::from(self.entries.get(number)?.end <= element)))
    }

    /// The entries from the one that holds `element` on. The tensor must have that element.
    #[inline]
    pub(super) fn entries_from(&self, element: Num<T>) -> Records<'a, Entry<T>> {
        let next_bucket = element.shifted_down(self.shift).index().wrapping_add(1);
        let guess = self.guess(element).unwrap_or(0);
        let candidates = self.entries.between(guess, self.earlier.read(next_bucket));
        let passed = candidates.partition_point(|entry| entry.end <= element);
        self.entries
            .between(guess.wrapping_add(passed), self.entries.len())
    }
}

#[inline(always)]
fn post_increment(counts: &mut RecordsMut<'_, usize>, position: usize) -> usize {
    let count = counts.read(position);
    counts.write(position, count.wrapping_add(1));
    count
}
