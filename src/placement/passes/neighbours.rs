//! First fit where few items are alive at once.
//!
//! An item's offset depends only on the neighbours that come before it in the order. So a pass
//! never sorts the list. It goes through the items by time, and places any such neighbours first,
//! which keeps the work on a long list within the cache.

use super::pass::Pass;
use crate::Word;
use crate::num::Sum;
use crate::placement::bytes::{checked_end, lowest_gap};
use crate::placement::items::{Item, Keyed, sort};
use crate::storage::{Records, arena_layout, numbered, record};

record! {
    /// An item that waits for its neighbours. Those from `cursor` up have been seen to.
    struct Waiting { position: usize, cursor: usize }
}

arena_layout! {
    struct Memory(items: usize) {
        /// For each item, the position after the nearest earlier item that outlives it, or 0.
        outlived_by: [usize; items],
        stack: [Waiting; items],
        /// The starts and ends of one item's neighbours.
        taken: [Keyed; items],
        spare: [Keyed; items / 2],
    }
}

pub(super) const fn scratch_len(buffers: usize) -> usize {
    Memory::words(buffers)
}

/// Places the pass's items, until `stops` is true of the looks that the last one took. The error is
/// that of [`Pass::set_end`].
#[inline(always)]
pub(super) fn place_all(
    pass: &mut Pass<'_>,
    stops: &mut impl FnMut(usize) -> bool,
    mut scratch: &mut [Word],
) -> Result<(), usize> {
    let items = pass.items;
    let mut memory: Memory<'_> = Memory::carve(&mut scratch, items.len());
    memory.link(items);
    let (mut next, mut depth) = (0usize, 0usize);
    while let Some(first) = items.get(next) {
        if !pass.ends.read(next).is_zero() {
            next = next.wrapping_add(1);
            continue;
        }
        let mut waiting = match depth.checked_sub(1) {
            Some(top) => {
                depth = top;
                memory.stack.read(top)
            }
            None => Waiting {
                position: next,
                cursor: first.until,
            },
        };
        while let Some(position) = memory.next_in_the_way(pass, &mut waiting) {
            memory.stack.write(depth, waiting);
            depth = depth.wrapping_add(1);
            let cursor = items.read(position).until;
            waiting = Waiting { position, cursor };
        }
        let neighbours = memory.gather(pass, waiting.position);
        if stops(neighbours) {
            break;
        }
        let end = memory.end_among(neighbours, items.read(waiting.position));
        pass.set_end(waiting.position, end)?;
    }
    Ok(())
}

impl Memory<'_> {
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

    /// The next neighbour that is yet to be placed and comes first in the order.
    #[inline]
    fn next_in_the_way(&self, pass: &Pass<'_>, waiting: &mut Waiting) -> Option<usize> {
        let (items, order) = (pass.items, pass.order);
        let rank = |position| order.rank(position, items.read(position));
        loop {
            let other = self.previous_alive(items, waiting.position, &mut waiting.cursor)?;
            if pass.ends.read(other).is_zero() && rank(other) > rank(waiting.position) {
                return Some(other);
            }
        }
    }

    /// Lists the bytes of an item's placed neighbours in `taken`, and returns their number.
    #[inline]
    fn gather(&mut self, pass: &Pass<'_>, position: usize) -> usize {
        let items = pass.items;
        let (mut cursor, mut len) = (items.read(position).until, 0usize);
        while let Some(other) = self.previous_alive(items, position, &mut cursor) {
            let end = pass.ends.read(other);
            if !end.is_zero() {
                let key = end - items.read(other).size;
                self.taken.write(len, Keyed { key, value: end });
                len = len.wrapping_add(1);
            }
        }
        len
    }

    /// The item's end in the lowest gap among the neighbours just gathered.
    #[inline]
    fn end_among(&mut self, neighbours: usize, item: Item) -> Option<Sum> {
        let mut taken = self.taken.between(0, neighbours);
        sort(taken.reborrow(), self.spare.reborrow());
        let taken = taken.shared().iter().map(|taken| (taken.key, taken.value));
        let offset = lowest_gap(Sum::zero(), item.size, item.align, taken);
        checked_end(offset, item.size)
    }
}
