use super::coverage::{self, Survey};
use super::cut::{cut, reserve_records};
use super::mapping::Lists;
use super::table::{self, Table};
use super::tile_index::{self, TileIndex};
use super::{Mapping, SolvedTiles};
use crate::storage::reserve;
use crate::{Arena, Argument, Error, Int, Interval, Word};

/// Cuts the whole tensor's regions by tile, where a runtime has those and no layout.
///
/// Each region is a list of intervals in address order, and together they must hold each element
/// once. They can take any form that a [`Mapping`] can, so a flat list of intervals is one region
/// for each: wrap it, as below, to make it a single region. The result is that of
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
