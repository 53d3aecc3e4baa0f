//! How regions are stored at the start of an arena: three flat arrays.
//!
//! A tile's intervals are laid end to end, and a *position* counts elements along them. Storing
//! positions lets a worker find its share by bisection.

use core::marker::PhantomData;

use super::lists::RegionList;
use crate::int::IntWidth;
use crate::num::Num;
use crate::storage::{between, between_or_empty, take_records, words_for};
use crate::word::Cell;
use crate::{Int, Word};

/// A tile's first record, the ends of its intervals and of its regions among the records, and the
/// position that it has reached.
pub(super) type Tile<T> = [<T as IntWidth>::PlanCell; 4];
/// Record `i` of a tile has the first element and the end position of its interval `i`, and the
/// first interval of its region `i`.
pub(super) type Record<T> = [<T as IntWidth>::PlanCell; 3];
/// The buffer and offset of a region, numbered as the records are.
pub(super) type Origin<T> = [<T as IntWidth>::PlanCell; 2];

pub(super) const fn arena_len<T: Int>(tiles: usize, records: usize, has_addresses: bool) -> usize {
    words_for::<T>(tiles, 4)
        .saturating_add(words_for::<T>(records, if has_addresses { 5 } else { 3 }))
}

/// The sizes of the arrays.
#[derive(Clone, Copy)]
pub(super) struct Table<T> {
    pub(super) tiles: usize,
    records: usize,
    origins: usize,
    index: PhantomData<T>,
}

impl<T: Int> Table<T> {
    pub(super) fn new(tiles: usize, records: usize, has_addresses: bool) -> Self {
        Self {
            tiles,
            records,
            origins: if has_addresses { records } else { 0 },
            index: PhantomData,
        }
    }

    /// Splits the table off the front of `words`.
    #[inline]
    pub(super) fn writer<'a>(&self, words: &mut &'a mut [Word]) -> Writer<'a, T> {
        Writer {
            tiles: take_records::<T, 4>(words, self.tiles),
            records: take_records::<T, 3>(words, self.records),
            origins: take_records::<T, 2>(words, self.origins),
        }
    }

    pub(super) fn tile<'a>(&self, words: &'a [Word], tile: usize) -> RegionList<'a, T> {
        let cells = T::PlanCell::view(words);
        let field = |number: usize| {
            Num::<T>::load(crate::storage::read(
                cells,
                tile.wrapping_mul(4).wrapping_add(number),
            ))
        };
        let (first, intervals_end, regions_end) =
            (field(0).index(), field(1).index(), field(2).index());
        let records = cells.get(self.tiles.wrapping_mul(4)..).unwrap_or_default();
        let origins = records
            .get(self.records.wrapping_mul(3)..)
            .unwrap_or_default();
        RegionList::new(
            between(records.as_chunks().0, first, intervals_end),
            between_or_empty(origins.as_chunks().0, first, regions_end.min(self.origins)),
            regions_end.wrapping_sub(first),
            field(3),
        )
    }
}

/// How an interval relates to the one written to its tile before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    SameInterval,
    SameRegion,
    NewRegion,
}

pub(super) struct Writer<'a, T: Int> {
    pub(super) tiles: &'a mut [Tile<T>],
    pub(super) records: &'a mut [Record<T>],
    pub(super) origins: &'a mut [Origin<T>],
}

impl<T: Int> Writer<'_, T> {
    /// A tile with nothing in it yet, whose records start at `first`.
    #[inline]
    pub(super) fn empty_tile(first: Num<T>) -> Tile<T> {
        [
            first.cell(),
            first.cell(),
            first.cell(),
            T::PlanCell::default(),
        ]
    }

    /// Appends the elements `start..start + len` to `tile`. Returns the number of their region.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        tile: usize,
        start: Num<T>,
        len: Num<T>,
        link: Link,
    ) -> Option<usize> {
        let [first, intervals_end, regions_end, position] = self.tiles.get_mut(tile)?;
        let (mut interval, mut regions) =
            (Num::<T>::load(*intervals_end), Num::<T>::load(*regions_end));
        if link == Link::SameInterval {
            interval -= Num::one();
        }
        let [element, end_position, _] = self.records.get_mut(interval.index())?;
        *position = (Num::load(*position) + len).cell();
        *end_position = *position;
        if link != Link::SameInterval {
            *element = start.cell();
            *intervals_end = (interval + Num::one()).cell();
        }
        if link == Link::NewRegion {
            let [.., first_interval] = self.records.get_mut(regions.index())?;
            *first_interval = (interval - Num::load(*first)).cell();
            regions += Num::one();
            *regions_end = regions.cell();
        }
        Some((regions - Num::one()).index())
    }
}
