//! One order of the items, and the ends that they get in it.

use crate::num::Sum;
use crate::placement::bytes::{aligned, checked_end};
use crate::placement::items::{Item, Problem};
use crate::storage::{Records, RecordsMut, numbered};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// TensorFlow Lite Micro's rule: the largest first, and the later in the list on ties.
    Greedy,
    LargestThenEarliest,
    LongestThenLargest,
    Earliest,
}

impl Order {
    pub(super) const ALL: [Self; 4] = [
        Self::Greedy,
        Self::LargestThenEarliest,
        Self::LongestThenLargest,
        Self::Earliest,
    ];

    /// The item with the greater rank is placed first. No two items have the same.
    #[inline]
    pub(super) fn rank(self, position: usize, item: Item) -> (usize, Sum, usize) {
        match self {
            Self::Greedy => (0, item.size, item.buffer),
            Self::LargestThenEarliest => (0, item.size, !position),
            Self::LongestThenLargest => (item.until.wrapping_sub(position), item.size, !position),
            Self::Earliest => (!position, Sum::zero(), 0),
        }
    }
}

pub(super) struct Pass<'a> {
    pub(super) items: Records<'a, Item>,
    pub(super) order: Order,
    /// Each item's end, or 0 while it has none.
    pub(super) ends: RecordsMut<'a, Sum>,
    pub(super) peak: Sum,
    peak_to_beat: Option<Sum>,
}

impl<'a> Pass<'a> {
    /// A pass in which only the fixed items are placed.
    #[inline(always)]
    pub(super) fn new(
        problem: &'a Problem<'_>,
        order: Order,
        mut ends: RecordsMut<'a, Sum>,
    ) -> Self {
        let items = problem.items.shared();
        for (position, item) in numbered(items.iter()) {
            let fixed_end = item.is_fixed().then(|| item.end());
            ends.write(position, fixed_end.unwrap_or_default());
        }
        Self {
            items,
            order,
            ends,
            peak: problem.forced_peak,
            peak_to_beat: problem.peak.ok(),
        }
    }

    /// Places an item. If its end is past `u64` or no better than the best peak, the error is its
    /// buffer.
    #[inline(always)]
    pub(super) fn set_end(&mut self, position: usize, end: Option<Sum>) -> Result<(), usize> {
        let end = end.filter(|&end| self.peak_to_beat.is_none_or(|best| end < best));
        let end = end.ok_or(self.items.read(position).buffer)?;
        self.ends.write(position, end);
        self.peak = self.peak.max(end);
        Ok(())
    }

    /// Finishes in linear time. The items that are left form a stack above all the others.
    pub(super) fn pile_up_the_rest(
        &mut self,
        mut pile: RecordsMut<'_, usize>,
    ) -> Result<(), usize> {
        let (floor, mut height) = (self.peak, 0usize);
        for (position, item) in numbered(self.items.iter()) {
            if !self.ends.read(position).is_zero() {
                continue;
            }
            let is_over = |top: usize| self.items.read(top).until <= position;
            while pile.get(height.wrapping_sub(1)).is_some_and(is_over) {
                height = height.wrapping_sub(1);
            }
            let top = pile.get(height.wrapping_sub(1));
            let offset = aligned(top.map_or(floor, |top| self.ends.read(top)), item.align);
            self.set_end(position, checked_end(offset, item.size))?;
            pile.write(height, position);
            height = height.wrapping_add(1);
        }
        Ok(())
    }
}
