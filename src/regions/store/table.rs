//! The arrays of records at the start of an arena: their sizes, and writing and reading them.

use core::marker::PhantomData;

use super::lists::RegionList;
use super::records::{Origin, Slot, Tile};
use crate::num::Num;
use crate::storage::{Record, RecordsMut, Words, arena_layout};
use crate::{Int, Word};

arena_layout! {
    pub(crate) struct Arrays<T>(tiles: usize, slots: usize, has_addresses: bool) {
        tiles: [Tile<T>; tiles],
        slots: [Slot<T>; slots],
        origins: [Origin<T>; if has_addresses { slots } else { 0 }],
    }
}

pub(crate) type Writer<'a, T> = Arrays<'a, T>;

/// The sizes of the arrays.
#[derive(Clone, Copy)]
pub(crate) struct Table<T> {
    pub(crate) tiles: usize,
    slots: usize,
    has_addresses: bool,
    index: PhantomData<T>,
}

impl<T: Int> Table<T> {
    #[inline(always)]
    pub(crate) const fn new(tiles: usize, slots: usize, has_addresses: bool) -> Self {
        Self {
            tiles,
            slots,
            has_addresses,
            index: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) const fn words(self) -> usize {
        Arrays::<T>::words(self.tiles, self.slots, self.has_addresses)
    }

    /// Splits the arrays off the front of `words`.
    #[inline]
    pub(crate) fn carve<'a, W: Words<'a>>(&self, words: &mut W) -> Arrays<'a, T, W> {
        Arrays::carve(words, self.tiles, self.slots, self.has_addresses)
    }

    pub(super) fn tile<'a>(&self, mut words: &'a [Word], tile: usize) -> RegionList<'a, T> {
        let arrays = self.carve(&mut words);
        let tile = arrays.tiles.read(tile);
        let (first, regions_end) = (tile.first_slot.index(), tile.regions_end());
        RegionList::new(
            arrays.slots.between(first, tile.next_slot.index()),
            self.has_addresses
                .then(|| arrays.origins.between(first, regions_end)),
            regions_end.wrapping_sub(first),
            tile.elements,
        )
    }
}

/// How an interval relates to the one written to its tile before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    SameInterval,
    SameRegion,
    NewRegion,
}

impl<T: Int> Writer<'_, T> {
    /// Appends the elements `start..start + len` to a tile that has a slot for them. Returns the
    /// slot of their region.
    #[inline(always)]
    pub(crate) fn push(&mut self, number: usize, start: Num<T>, len: Num<T>, link: Link) -> usize {
        let mut updated = None;
        self.tiles.update(number, |tile| {
            tile.elements += len;
            tile.next_slot += Num::new((link != Link::SameInterval).into());
            tile.joined += Num::new((link == Link::SameRegion).into());
            updated = Some(*tile);
        });
        let Some(tile) = updated else { return 0 };
        self.slots
            .update((tile.next_slot - Num::one()).index(), |slot| {
                slot.end_position = tile.elements;
                if link != Link::SameInterval {
                    slot.first_element = start;
                }
                if link == Link::NewRegion {
                    slot.joined_before = Num::zero();
                }
            });
        let region = (tile.next_slot - Num::one() - tile.joined).index();
        // Until a tile joins two intervals, a region has the slot that was just written.
        if link == Link::NewRegion && !tile.joined.is_zero() {
            self.slots
                .update(region, |slot| slot.joined_before = tile.joined);
        }
        region
    }

    /// The slots from `first` on, which are not written yet, as spare records for a sort.
    #[inline(always)]
    pub(crate) fn lend_slots<R, const FIELDS: usize>(&mut self, first: usize) -> RecordsMut<'_, R>
    where
        R: Record<Stored = [T::PlanCell; FIELDS]>,
    {
        let unwritten = self.slots.between(first, self.slots.len()).0;
        RecordsMut(unwritten.as_flattened_mut().as_chunks_mut().0)
    }
}
