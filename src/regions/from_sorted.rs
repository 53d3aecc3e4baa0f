use super::coverage::{self, Survey};
use super::mapping::{Lists, visit_intervals};
use super::table::{self, Link, Table, Writer};
use super::tile_index::{self, TileIndex};
use super::{Mapping, SolvedTiles};
use crate::arena::{read, reserve};
use crate::num::Num;
use crate::{Arena, Argument, Error, Int, Interval, Word};

/// Cuts the whole tensor's regions by tile, where a runtime has those and no layout.
///
/// The regions are lists of intervals in address order, in any form that a [`Mapping`] can take,
/// and must hold each element once. The result is that of
/// [`RegionsByTile`](super::RegionsByTile), but with no addresses.
///
/// # Example
/// ```
/// use tileplan::{Interval, Word, regions::RegionsFromSorted};
///
/// let transposed = [[0u32..1, 2..3, 1..2, 3..4].map(Interval::from)];
/// let mapping = [Interval::new(0, 2), Interval::new(2, 4)];
///
/// let planner = RegionsFromSorted::new(&transposed, &mapping)?;
/// let mut arena = [Word::ZERO; RegionsFromSorted::<u32>::arena_bound(2, 4 + 2)];
/// assert!(planner.arena_len() <= arena.len());
/// let tiles = planner.solve(&mut arena)?;
/// assert_eq!(format!("{tiles:?}"), "[[[0..1], [1..2]], [[2..3], [3..4]]]");
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct RegionsFromSorted<'a, T: Int, R: ?Sized = [Interval<T>], M: ?Sized = [Interval<T>]> {
    regions: &'a R,
    mapping: &'a M,
    sizes: Sizes<T>,
}

impl<T: Int> RegionsFromSorted<'_, T> {
    /// An arena length that is enough for up to `tiles` tiles, and `intervals` intervals in the
    /// regions and the mapping together, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(tiles: usize, intervals: usize) -> usize {
        arena_len::<T>(tiles, intervals, intervals)
    }
}

impl<'a, T: Int, R: Mapping<T> + ?Sized, M: Mapping<T> + ?Sized> RegionsFromSorted<'a, T, R, M> {
    /// Prepares to cut `regions` by `mapping`, in time linear in both. [Example](Self#example).
    ///
    /// # Errors
    /// If an interval is negative or reversed, or there are too many tiles for any arena.
    pub fn new(regions: &'a R, mapping: &'a M) -> Result<Self, Error> {
        let sizes = Sizes {
            regions: Survey::new(&regions, Argument::Regions)?,
            mapping: Survey::new(&mapping, Argument::Mapping)?,
            tiles: mapping.list_count(),
        };
        Ok(Self {
            regions,
            mapping,
            sizes,
        })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        let Sizes {
            regions,
            mapping,
            tiles,
        } = self.sizes;
        arena_len::<T>(tiles, self.sizes.records(), mapping.intervals)
            .max(coverage::arena_len::<T>(regions.intervals))
    }

    /// Checks both lists and cuts the regions, in O(tiles + n log n) for `n` intervals, and in
    /// linear time when the intervals are short and of like size. [Example](Self#example).
    ///
    /// # Errors
    /// One that names the lowest element that is missing, repeated or out of range, first in the
    /// regions and then in the mapping, or if the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<SolvedTiles<T, A>, Error> {
        let table = self.sizes.fill(
            &self.regions,
            &self.mapping,
            reserve(&mut arena, self.arena_len())?,
        )?;
        Ok(SolvedTiles { arena, table })
    }
}

super::copy_whatever_is_borrowed!(RegionsFromSorted<R, M>);

const fn arena_len<T: Int>(tiles: usize, records: usize, mapped: usize) -> usize {
    table::arena_len::<T>(tiles, records, false).saturating_add(tile_index::arena_len::<T>(mapped))
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Sizes<T: Int> {
    regions: Survey<T>,
    mapping: Survey<T>,
    tiles: usize,
}

impl<T: Int> Sizes<T> {
    /// Each interval of the result starts where one of the regions' or of the mapping's does.
    fn records(&self) -> usize {
        self.regions
            .intervals
            .saturating_add(self.mapping.intervals)
    }

    fn fill(
        &self,
        regions: &dyn Lists<T>,
        mapping: &dyn Lists<T>,
        mut words: &mut [Word],
    ) -> Result<Table<T>, Error> {
        let elements = self.regions.greatest_end;
        self.regions.check(regions, elements, words)?;
        let table = Table::new(self.tiles, self.records(), false);
        let mut writer = table.writer(&mut words);
        let index = TileIndex::new(mapping, &self.mapping, writer.records, elements, words)?;
        reserve_records(regions, &self.regions, &index, &mut writer);
        cut(regions, &index, writer);
        Ok(table)
    }
}

/// Gives each tile a record for every interval that starts on it.
#[inline(never)]
fn reserve_records<T: Int>(
    regions: &dyn Lists<T>,
    survey: &Survey<T>,
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
) {
    writer.tiles.fill(Default::default());
    let mut add = |tile: T::Cell, more: Num<T>| {
        if let Some([records, ..]) = writer.tiles.get_mut(Num::<T>::load(tile).index()) {
            *records = (Num::load(*records) + more).cell();
        }
    };
    // A view's intervals usually have one length, and then they start at its multiples.
    let common_len = survey
        .common_len()
        .filter(|_| survey.intervals > index.entries.len());
    for &[start, end, tile] in index.entries {
        let inner_starts =
            |len: Num<T>| (Num::load(end) - Num::one()).over(len) - Num::load(start).over(len);
        add(
            tile,
            common_len.map_or(Num::zero(), inner_starts) + Num::one(),
        );
    }
    if common_len.is_none() {
        visit_intervals(regions, |_, interval| {
            let [.., tile] = read(index.entries_from(Num::of(interval.start)), 0);
            add(tile, Num::one());
        });
    }
    let mut first = Num::zero();
    for tile in writer.tiles.iter_mut() {
        let [records, ..] = *tile;
        *tile = Writer::<T>::empty_tile(first);
        first += Num::load(records);
    }
}

/// The tile and the end of the interval that was last written from the current region.
type Last<T> = (usize, Num<T>);

#[inline(never)]
fn cut<T: Int>(regions: &dyn Lists<T>, index: &TileIndex<'_, T>, mut writer: Writer<'_, T>) {
    let mut spare = Interval::default();
    for region in 0..regions.list_count() {
        let intervals = regions.list_at(region, &mut spare);
        let mut last = (usize::MAX, Num::zero());
        if !HAS_DEEP_PIPELINE {
            intervals
                .iter()
                .for_each(|&interval| last = place(interval, index, &mut writer, last));
            continue;
        }
        for batch in intervals.chunks(BATCH) {
            last = place_batch(batch, index, &mut writer, last);
        }
    }
}

#[inline(always)]
fn append<T: Int>(
    writer: &mut Writer<'_, T>,
    tile: usize,
    start: Num<T>,
    end: Num<T>,
    (last_tile, last_end): Last<T>,
) -> Last<T> {
    if tile != last_tile {
        writer.push(tile, start, end - start, Link::NewRegion);
    } else {
        let link = if start == last_end {
            Link::SameInterval
        } else {
            Link::SameRegion
        };
        writer.push(tile, start, end - start, link);
    }
    (tile, end)
}

#[inline(never)]
fn place<T: Int>(
    interval: Interval<T>,
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
    mut last: Last<T>,
) -> Last<T> {
    let (mut start, end) = interval.ends();
    for &[_, mapped_end, tile] in index.entries_from(start) {
        if start == end {
            break;
        }
        let stop = end.min(Num::load(mapped_end));
        (last, start) = (
            append(writer, Num::<T>::load(tile).index(), start, stop, last),
            stop,
        );
    }
    last
}

/// Whether [`place_batch`] pays for its code and stack.
const HAS_DEEP_PIPELINE: bool = usize::BITS >= 64;
const BATCH: usize = 64;

/// [`place`] for each interval. All their tiles are looked up before any is written, so that the
/// lookups overlap and do not wait on stores whose addresses are still unknown.
#[inline(never)]
fn place_batch<T: Int>(
    batch: &[Interval<T>],
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
    mut last: Last<T>,
) -> Last<T> {
    const NEEDS_CUTTING: u32 = u32::MAX;
    let mut tiles = [NEEDS_CUTTING; BATCH];
    for (slot, interval) in tiles.iter_mut().zip(batch) {
        let (start, end) = interval.ends();
        let Some(&[_, mapped_end, tile]) = index
            .guess(start)
            .and_then(|number| index.entries.get(number))
        else {
            continue;
        };
        if start < end && end <= Num::load(mapped_end) {
            *slot = Num::<T>::load(tile).wide() as u32;
        }
    }
    for (&tile, &interval) in tiles.iter().zip(batch) {
        let (start, end) = interval.ends();
        if tile == NEEDS_CUTTING {
            last = place(interval, index, writer, last);
        } else {
            last = append(writer, tile as usize, start, end, last);
        }
    }
    last
}
