use super::cut::{cut, reserve_slots};
use super::tile_index::TileIndex;
use crate::regions::mapping::{IntervalLists, Mapping, Survey, copy_whatever_is_borrowed};
use crate::regions::store::{SolvedTiles, Table};
use crate::storage::reserve;
use crate::{Arena, Argument, Error, Int, Interval, Word};

/// Finds every tile's regions from those of the whole tensor, for a runtime that has no layout.
///
/// Each of the tensor's regions is a list of intervals in address order, and the regions together
/// must hold each element once. They can take any form that a [`Mapping`] can. A flat list of
/// intervals therefore means one region per interval. To pass a single region, wrap its intervals
/// in an outer list, as below.
///
/// The result is that of [`RegionsByTile`](crate::regions::RegionsByTile), but with no addresses.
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
    surveys: Surveys<T>,
}

impl<T: Int> RegionsFromSorted<'_, T> {
    /// An arena length that is enough for up to `tiles` tiles, and `intervals` intervals in the
    /// regions and the mapping together, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(tiles: usize, intervals: usize) -> usize {
        arena_len::<T>(Table::new(tiles, intervals, false), intervals)
    }
}

impl<'a, T: Int, R: Mapping<T> + ?Sized, M: Mapping<T> + ?Sized> RegionsFromSorted<'a, T, R, M> {
    /// Prepares to cut `regions` by `mapping`, in time linear in both. [Example](Self#example).
    ///
    /// # Errors
    /// If an interval is negative or reversed, a sharding has replicas, or there are too many tiles
    /// for any arena.
    pub fn new(regions: &'a R, mapping: &'a M) -> Result<Self, Error> {
        let of_regions = Survey::of_mapping(regions, Argument::Regions, None)?;
        let surveys = Surveys {
            regions: of_regions,
            mapping: Survey::of_mapping(mapping, Argument::Mapping, Some(of_regions.elements))?,
            tiles: mapping.interval_list_count(),
        };
        Ok(Self {
            regions,
            mapping,
            surveys,
        })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        self.surveys.arena_len()
    }

    /// Checks both lists and cuts the regions, in O(tiles + n log n) for `n` intervals. It takes
    /// linear time when the mapping's intervals are of like size. [Example](Self#example).
    ///
    /// # Errors
    /// If an element is missing, repeated or out of range, first in the regions and then in the
    /// mapping, or if the [`Arena`] is too short. See [bad input](crate::regions#bad-input).
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<SolvedTiles<T, A>, Error> {
        let words = reserve(&mut arena, self.arena_len());
        if words.is_err() && self.surveys.regions.is_open() {
            // The regions cannot be checked, but the mapping may be wrong whatever they hold.
            self.surveys.mapping.named_fault()?;
        }
        self.surveys.fill(&self.regions, &self.mapping, words?)?;
        Ok(SolvedTiles::new(arena, self.surveys.table()))
    }
}

copy_whatever_is_borrowed!(RegionsFromSorted<R, M>);

const fn arena_len<T: Int>(table: Table<T>, mapped: usize) -> usize {
    table.words().saturating_add(TileIndex::<T>::words(mapped))
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Surveys<T: Int> {
    regions: Survey<T>,
    mapping: Survey<T>,
    tiles: usize,
}

impl<T: Int> Surveys<T> {
    /// Each interval of the result starts where one of the regions' or of the mapping's does.
    fn table(&self) -> Table<T> {
        let slots = self
            .regions
            .intervals
            .saturating_add(self.mapping.intervals);
        Table::new(self.tiles, slots, false)
    }

    /// Input that is sure to fail needs only the words that it takes to say why. An empty arena is
    /// always too short.
    fn arena_len(&self) -> usize {
        let (regions, mapping) = (&self.regions, &self.mapping);
        let check = regions.arena_len();
        if !regions.is_faulty() && !mapping.is_faulty() {
            return arena_len(self.table(), mapping.intervals).max(check);
        }
        let check = if regions.is_open() { check } else { 1 };
        mapping.arena_len().max(check)
    }

    fn fill(
        &self,
        regions: &dyn IntervalLists<T>,
        mapping: &dyn IntervalLists<T>,
        mut words: &mut [Word],
    ) -> Result<(), Error> {
        self.regions.check(regions, words)?;
        if self.mapping.is_faulty() {
            return self.mapping.check(mapping, words);
        }
        let mut writer = self.table().carve(&mut words);
        let index = TileIndex::new(mapping, &self.mapping, writer.lend_slots(0), words)?;
        reserve_slots(regions, &self.regions, &index, writer.tiles.reborrow());
        cut(regions, &index, &mut writer);
        Ok(())
    }
}
