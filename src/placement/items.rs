//! The buffers that take room, in the order of their first steps and free of the caller's type.

use super::buffer::BufferList;
use super::bytes::checked_end;
use crate::num::Sum;
use crate::storage::{Records, RecordsMut, arena_layout, merge_sort, numbered, record};
use crate::{Error, Int, Word};

record! {
    pub(super) struct Item {
        /// Its position in the caller's list.
        buffer: usize,
        /// The position of the first item that starts after this one has ended. So two items are
        /// alive together if each one's position is below the other's `until`.
        until: usize,
        size: Sum,
        /// 0 if `offset` is fixed. With eight words to an item, small chips need not divide.
        align: Sum,
        /// Its offset in the best placement so far.
        offset: Sum,
    }
}

impl Item {
    #[inline(always)]
    pub(super) fn is_fixed(self) -> bool {
        self.align.is_zero()
    }

    #[inline(always)]
    pub(super) fn end(self) -> Sum {
        self.offset + self.size
    }

    /// The number of later items that it is alive with, if it lies at `position`.
    #[inline(always)]
    pub(super) fn later(self, position: usize) -> usize {
        self.until.wrapping_sub(position).wrapping_sub(1)
    }
}

record! {
    pub(super) struct Keyed { key: Sum, value: Sum }
}

/// First fit's only sort, so that its code exists once. `spare` is at least half as long.
#[inline]
pub(super) fn sort(records: RecordsMut<'_, Keyed>, spare: RecordsMut<'_, Keyed>) {
    merge_sort(records, spare, |record: Keyed| record.key);
}

arena_layout! {
    struct Sorting(buffers: usize) {
        /// Each buffer's first step, and its position in the list.
        starts: [Keyed; buffers],
        spare: [Keyed; buffers / 2],
        /// The bytes that are freed once the item at each position has started.
        freed: [Sum; buffers],
    }
}

arena_layout! {
    /// The whole arena. The stages use `scratch` in turn, and the last leaves the result there.
    pub(super) struct Memory(buffers: usize, scratch: usize) {
        scratch: [Word; scratch],
        items: [Item; buffers],
    }
}

pub(super) const fn larger(one: usize, other: usize) -> usize {
    if one < other { other } else { one }
}

/// The scratch words that [`Problem::load`] needs.
pub(super) const fn scratch_len(buffers: usize) -> usize {
    Sorting::words(buffers)
}

/// A list of buffers, and what is known so far about its placements.
pub(super) struct Problem<'a> {
    pub(super) items: RecordsMut<'a, Item>,
    pub(super) max_live: Sum,
    /// The highest end of any buffer at its fixed offset, or else at 0.
    pub(super) forced_peak: Sum,
    /// No placement has a lower peak.
    pub(super) lower_bound: Sum,
    /// The peak of the items' offsets, or the buffer that kept a first placement from fitting `u64`.
    pub(super) peak: Result<Sum, usize>,
    pub(super) greedy_peak: Option<Sum>,
}

impl<'a> Problem<'a> {
    /// Reads checked buffers. Any `offsets` replace the fixed ones. Refuses fixed buffers that
    /// collide, and bytes alive at once above `limit`.
    #[inline(never)]
    pub(super) fn load<T: Int>(
        buffers: &(impl BufferList<T> + ?Sized),
        offsets: &[T],
        limit: u64,
        mut items: RecordsMut<'a, Item>,
        mut scratch: &mut [Word],
    ) -> Result<Self, Error> {
        let mut memory: Sorting<'_> = Sorting::carve(&mut scratch, buffers.count());
        let fixed_offset = |position: usize| {
            let given = offsets.get(position).copied();
            given.or(buffers.buffer(position).fixed_offset())
        };
        let (mut len, mut forced_peak) = (0usize, Sum::zero());
        for position in 0..buffers.count() {
            let buffer = buffers.buffer(position);
            let offset = Sum::of(fixed_offset(position).unwrap_or_default());
            forced_peak = forced_peak.max(offset + Sum::of(buffer.size()));
            if buffer.takes_room() {
                let start = Keyed {
                    key: Sum::of(buffer.lifetime().start),
                    value: Sum::of(position),
                };
                memory.starts.write(len, start);
                len = len.wrapping_add(1);
            }
        }
        let (mut starts, mut items) = (memory.starts.take(len), items.take(len));
        sort(starts.reborrow(), memory.spare.reborrow());

        for (position, start) in numbered(starts.shared().iter()) {
            let buffer = buffers.buffer(start.value.index());
            let (end, offset) = (
                Sum::of(buffer.lifetime().end),
                fixed_offset(start.value.index()),
            );
            let item = Item {
                buffer: start.value.index(),
                until: first_start_from(end, starts.shared(), position),
                size: Sum::of(buffer.size()),
                align: Sum::of(offset.map_or(buffer.alignment(), |_| T::zero())),
                offset: Sum::of(offset.unwrap_or_default()),
            };
            items.write(position, item);
        }
        let mut fixed = 0usize;
        for (position, item) in numbered(items.shared().iter()).filter(|(_, item)| item.is_fixed())
        {
            let (key, value) = (item.offset, Sum::of(position));
            starts.write(fixed, Keyed { key, value });
            fixed = fixed.wrapping_add(1);
        }
        let mut by_offset = starts.take(fixed);
        sort(by_offset.reborrow(), memory.spare);
        refuse_collisions(items.shared(), by_offset.shared(), memory.freed.reborrow())?;
        let max_live = max_live(items.shared(), memory.freed, Sum::new(limit))?;
        Ok(Self {
            items,
            max_live,
            forced_peak,
            lower_bound: max_live.max(forced_peak),
            peak: Err(0),
            greedy_peak: None,
        })
    }

    /// Whether the best placement is known to be the least, or is within `capacity`.
    #[inline]
    pub(super) fn is_settled(&self, capacity: Option<Sum>) -> bool {
        let goal = self.lower_bound.max(capacity.unwrap_or_default());
        self.peak.is_ok_and(|peak| peak <= goal)
    }
}

/// The position of the first start that is at least `step`. It lies after `position`. Most
/// lifetimes are short, so it gallops from there, and a long list costs no more for each item.
#[inline(always)]
fn first_start_from(step: Sum, starts: Records<'_, Keyed>, mut position: usize) -> usize {
    let mut leap = 1usize;
    while leap > 0 {
        let next = position.wrapping_add(leap);
        if starts.get(next).is_some_and(|start| start.key < step) {
            (position, leap) = (next, leap.wrapping_mul(2));
        } else {
            leap /= 2;
        }
    }
    position.wrapping_add(1)
}

/// Goes up the addresses. The fixed items that hold one address are never alive together, so each
/// need only be compared with the last of those to start before it ends. `highest` finds that one:
/// it is a Fenwick tree, by position, of the ends seen so far.
fn refuse_collisions(
    items: Records<'_, Item>,
    by_offset: Records<'_, Keyed>,
    mut highest: RecordsMut<'_, Sum>,
) -> Result<(), Error> {
    highest.fill(Sum::zero());
    for position in by_offset.iter().map(|fixed| fixed.value.index()) {
        let item = items.read(position);
        let mut cursor = item.until;
        while let Some(at) = cursor.checked_sub(1) {
            if highest.read(at) <= item.offset {
                cursor &= at;
                continue;
            }
            let other = items.read(at);
            let was_seen = other.is_fixed() && (other.offset, at) < (item.offset, position);
            if !was_seen || other.end() <= item.offset {
                cursor = at;
            } else if other.until <= position {
                break;
            } else {
                return Err(Error::BuffersCollide {
                    first: item.buffer.min(other.buffer),
                    second: item.buffer.max(other.buffer),
                });
            }
        }
        let mut at = position;
        while let Some(end) = highest.get(at) {
            highest.write(at, end.max(item.end()));
            at |= at.wrapping_add(1);
        }
    }
    Ok(())
}

fn max_live(
    items: Records<'_, Item>,
    mut freed: RecordsMut<'_, Sum>,
    limit: Sum,
) -> Result<Sum, Error> {
    freed.fill(Sum::zero());
    let (mut live, mut most) = (Sum::zero(), Sum::zero());
    for (position, item) in numbered(items.iter()) {
        let buffer = item.buffer;
        live = checked_end(live, item.size)
            .filter(|&live| live <= limit)
            .ok_or(Error::BufferEndOverflow { buffer })?;
        most = most.max(live);
        freed.update(item.until.wrapping_sub(1), |bytes| *bytes += item.size);
        live -= freed.read(position);
    }
    Ok(most)
}
