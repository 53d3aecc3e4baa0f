//! First fit: each item in turn takes the lowest gap among those placed before it.
//!
//! An item's offset depends only on the neighbours that come before it in the order. So a pass
//! never sorts the list. It goes through the items by time, and places any such neighbours first,
//! which keeps the work on a long list within the cache.

use super::bytes::{checked_end, lowest_gap};
use super::items::{Item, Keyed, Problem, sort};
use crate::Word;
use crate::num::Sum;
use crate::storage::{Records, arena_layout, numbered, record};

#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// TensorFlow Lite Micro's rule: the largest first, and the later in the list on ties.
    Greedy,
    LargestThenEarliest,
    LongestThenLargest,
    Earliest,
}

impl Order {
    const ALL: [Self; 4] = [
        Self::Greedy,
        Self::LargestThenEarliest,
        Self::LongestThenLargest,
        Self::Earliest,
    ];

    /// The item with the greater rank is placed first. No two items have the same.
    #[inline]
    fn rank(self, position: usize, item: Item) -> (usize, Sum, usize) {
        match self {
            Self::Greedy => (0, item.size, item.buffer),
            Self::LargestThenEarliest => (0, item.size, !position),
            Self::LongestThenLargest => (item.until.wrapping_sub(position), item.size, !position),
            Self::Earliest => (!position, Sum::zero(), 0),
        }
    }
}

record! {
    /// An item that waits for its neighbours. Those from `cursor` up have been seen to.
    struct Waiting { position: usize, cursor: usize }
}

arena_layout! {
    struct Pass(items: usize) {
        /// Each item's end in this pass, or 0 while it has none.
        ends: [Sum; items],
        /// For each item, the position after the nearest earlier item that outlives it, or 0.
        outlived_by: [usize; items],
        stack: [Waiting; items],
        /// The starts and ends of one item's neighbours.
        taken: [Keyed; items],
        spare: [Keyed; items / 2],
    }
}

/// The scratch words that [`run`] needs.
pub(super) const fn scratch_len(buffers: usize) -> usize {
    Pass::words(buffers)
}

/// Keeps the best of the orders, and stops at one that settles the problem.
#[inline(never)]
pub(super) fn run(problem: &mut Problem<'_>, capacity: Option<Sum>, mut scratch: &mut [Word]) {
    let mut pass: Pass<'_> = Pass::carve(&mut scratch, problem.items.len());
    pass.link(problem.items.shared());
    for &order in &Order::ALL {
        let peak = pass.place_all(problem, order);
        if order == Order::Greedy {
            (problem.greedy_peak, problem.peak) = (peak.ok(), peak);
        }
        if peak.is_ok() {
            problem.peak = peak;
            for (position, end) in numbered(pass.ends.shared().iter()) {
                let keep = |item: &mut Item| item.offset = end - item.size;
                problem.items.update(position, keep);
            }
        }
        if problem.is_settled(capacity) {
            break;
        }
    }
}

impl Pass<'_> {
    fn link(&mut self, items: Records<'_, Item>) {
        for (position, item) in numbered(items.iter()) {
            let longer = self.previous_alive(items, item.until, &mut { position });
            let after = longer.map_or(0, |longer| longer.wrapping_add(1));
            self.outlived_by.write(position, after);
        }
    }

    /// Moves `cursor` down to the next item that has not ended when the one at `position` starts.
    #[inline]
    fn previous_alive(
        &self,
        items: Records<'_, Item>,
        position: usize,
        cursor: &mut usize,
    ) -> Option<usize> {
        loop {
            *cursor = cursor.checked_sub(1)?;
            if items.read(*cursor).until > position {
                return Some(*cursor);
            }
            *cursor = self.outlived_by.read(*cursor);
        }
    }

    /// The peak, or the first buffer whose end is no better than the best peak or is past `u64`.
    fn place_all(&mut self, problem: &Problem<'_>, order: Order) -> Result<Sum, usize> {
        let (items, mut peak) = (problem.items.shared(), problem.forced_peak);
        for (position, item) in numbered(items.iter()) {
            let fixed_end = item.is_fixed().then(|| item.end());
            self.ends.write(position, fixed_end.unwrap_or_default());
        }
        let (mut next, mut depth) = (0usize, 0usize);
        while let Some(first) = items.get(next) {
            if !self.ends.read(next).is_zero() {
                next = next.wrapping_add(1);
                continue;
            }
            let mut waiting = match depth.checked_sub(1) {
                Some(top) => {
                    depth = top;
                    self.stack.read(top)
                }
                None => Waiting {
                    position: next,
                    cursor: first.until,
                },
            };
            while let Some(position) = self.next_in_the_way(items, order, &mut waiting) {
                self.stack.write(depth, waiting);
                depth = depth.wrapping_add(1);
                let cursor = items.read(position).until;
                waiting = Waiting { position, cursor };
            }
            let end = self.place(items, waiting.position);
            let end = end.filter(|&end| problem.peak.ok().is_none_or(|best| end < best));
            let end = end.ok_or(items.read(waiting.position).buffer)?;
            self.ends.write(waiting.position, end);
            peak = peak.max(end);
        }
        Ok(peak)
    }

    /// The next neighbour that is yet to be placed and comes first in the order.
    #[inline]
    fn next_in_the_way(
        &self,
        items: Records<'_, Item>,
        order: Order,
        waiting: &mut Waiting,
    ) -> Option<usize> {
        let rank = |position| order.rank(position, items.read(position));
        loop {
            let other = self.previous_alive(items, waiting.position, &mut waiting.cursor)?;
            if self.ends.read(other).is_zero() && rank(other) > rank(waiting.position) {
                return Some(other);
            }
        }
    }

    /// The item's end in the lowest gap among its placed neighbours.
    #[inline]
    fn place(&mut self, items: Records<'_, Item>, position: usize) -> Option<Sum> {
        let item = items.read(position);
        let (mut cursor, mut len) = (item.until, 0usize);
        while let Some(other) = self.previous_alive(items, position, &mut cursor) {
            let end = self.ends.read(other);
            if !end.is_zero() {
                let key = end - items.read(other).size;
                self.taken.write(len, Keyed { key, value: end });
                len = len.wrapping_add(1);
            }
        }
        let mut taken = self.taken.between(0, len);
        sort(taken.reborrow(), self.spare.reborrow());
        let taken = taken.shared().iter().map(|taken| (taken.key, taken.value));
        let offset = lowest_gap(Sum::zero(), item.size, item.align, taken);
        checked_end(offset, item.size)
    }
}
