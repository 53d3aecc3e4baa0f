//! First fit where many items are alive at once.
//!
//! Sorting each item's neighbours would then take most of the time. So all placed items stay in one
//! list by offset, and each new item looks through that.

use core::cmp::Reverse;

use super::pass::Pass;
use crate::Word;
use crate::num::Sum;
use crate::placement::bytes::{aligned, checked_end, saturating_end};
use crate::placement::items::Item;
use crate::storage::{Records, arena_layout, heap_sort, numbered, record};

record! {
    struct Taken { start: Sum, end: Sum, position: usize, until: usize }
}

arena_layout! {
    struct Memory(items: usize) {
        turns: [usize; items],
        by_start: [Taken; items],
    }
}

pub(super) const fn scratch_len(buffers: usize) -> usize {
    Memory::words(buffers)
}

/// This looks at every pair of items, but each look takes a small part of a neighbour's time.
pub(super) fn is_quicker(items: usize, pairs_alive_together: Sum) -> bool {
    let items = Sum::of(items);
    pairs_alive_together > items * items.shifted_down(6).max(Sum::new(8))
}

/// As [`super::neighbours::place_all`].
pub(super) fn place_all(
    pass: &mut Pass<'_>,
    stops: &mut impl FnMut(usize) -> bool,
    mut scratch: &mut [Word],
) -> Result<(), usize> {
    let (items, order) = (pass.items, pass.order);
    let Memory::<'_> {
        mut turns,
        mut by_start,
    } = Memory::carve(&mut scratch, items.len());
    for position in 0..items.len() {
        turns.write(position, position);
    }
    heap_sort(turns.reborrow(), |position| {
        let item = items.read(position);
        Reverse((item.is_fixed(), order.rank(position, item)))
    });
    for (len, position) in numbered(turns.shared().iter()) {
        if stops(len) {
            break;
        }
        let (item, placed) = (items.read(position), by_start.shared().between(0, len));
        let mut start = item.offset;
        if !item.is_fixed() {
            start = lowest_gap(placed, position, item);
            pass.set_end(position, checked_end(start, item.size))?;
        }
        let place = placed.partition_point(|taken| taken.start <= start);
        for from in (place..len).rev() {
            by_start.write(from.wrapping_add(1), by_start.read(from));
        }
        let (end, until) = (start + item.size, item.until);
        by_start.write(
            place,
            Taken {
                start,
                end,
                position,
                until,
            },
        );
    }
    Ok(())
}

fn lowest_gap(placed: Records<'_, Taken>, position: usize, item: Item) -> Sum {
    let mut offset = Sum::zero();
    for taken in placed.iter() {
        if taken.start >= saturating_end(offset, item.size) {
            offset = aligned(offset, item.align);
            if taken.start >= saturating_end(offset, item.size) {
                break;
            }
        }
        // Which items are neighbours is hard to predict, so this has no branch.
        let is_neighbour = (taken.position < item.until) & (position < taken.until);
        offset = offset.max(taken.end * Sum::new(is_neighbour.into()));
    }
    aligned(offset, item.align)
}
