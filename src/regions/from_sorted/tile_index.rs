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
pub(super) struct TileIndex<'a, T: Int> {
    pub(super) entries: Records<'a, Entry<T>>,
    /// For each bucket of `2^shift` elements, how many entries end before it. That is the number of
    /// the entry that holds its first element.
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
        let bucket = |end: Num<T>| (end - Num::one()).shifted_down(shift).index();
        let mut earlier = earlier.take(last_element.shifted_down(shift).index().wrapping_add(2));

        // Counts sit one slot late, so that placing the entries leaves each where it belongs.
        earlier.fill(0);
        let mut counts = earlier.between(1, earlier.len());
        visit_intervals(mapping, |_, _, end| {
            post_increment(&mut counts, bucket(end));
        });
        let mut total = 0usize;
        counts.update_each(|count| (*count, total) = (total, total.wrapping_add(*count)));
        visit_intervals(mapping, |tile, start, end| {
            let (position, list) = (post_increment(&mut counts, bucket(end)), Num::of(tile));
            entries.write(position, Entry { start, end, list });
        });

        survey.sort_and_check(entries.reborrow(), spare)?;
        Ok(Self {
            entries: entries.into_shared(),
            earlier: earlier.into_shared(),
            shift,
        })
    }

    /// The entry that holds `element`, or seldom an earlier one. A bucket rarely has more than two
    /// entries, and choosing between two takes no branch that could be mispredicted.
    #[inline(always)]
    pub(super) fn guess(&self, element: Num<T>) -> Option<Entry<T>> {
        let first = self.earlier.get(element.shifted_down(self.shift).index())?;
        let is_past_first = self.entries.get(first)?.end <= element;
        self.entries.get(first.wrapping_add(is_past_first.into()))
    }

    /// The entries from the one that holds `element` on. The tensor must have that element.
    #[inline(always)]
    pub(super) fn entries_from(&self, element: Num<T>) -> Records<'a, Entry<T>> {
        let bucket = element.shifted_down(self.shift).index();
        let (first, last) = (
            self.earlier.read(bucket),
            self.earlier.read(bucket.wrapping_add(1)),
        );
        let passed = self
            .entries
            .between(first, last)
            .partition_point(|entry| entry.end <= element);
        self.entries
            .between(first.wrapping_add(passed), self.entries.len())
    }
}

#[inline(always)]
fn post_increment(counts: &mut RecordsMut<'_, usize>, position: usize) -> usize {
    let count = counts.read(position);
    counts.write(position, count.wrapping_add(1));
    count
}
