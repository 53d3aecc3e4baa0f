//! The planners that read a layout. Each is a thin wrapper of one [`Job`].

use super::aliases::Aliases;
use super::job::{Job, arena_len};
use crate::layout::{Layout, Order};
use crate::regions::mapping::{Mapping, OneTile, Survey, TileElements, copy_whatever_is_borrowed};
use crate::regions::store::{SolvedRegions, SolvedSpans, SolvedTiles};
use crate::storage::checked_len;
use crate::{Arena, Argument, Error, Int, Interval};

macro_rules! one_tile_planner {
    ($(#[$doc:meta])* $name:ident, $solved:ident, $order:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[must_use]
        pub struct $name<'a, T: Int> {
            job: Job<'a, T>,
            tile: OneTile<'a, T>,
        }

        impl<'a, T: Int> $name<'a, T> {
            /// An arena length that is enough for up to this many [lines](crate::regions#sizing-an-arena),
            /// in constant time. With [`Aliases::KeepLowest`], count each twice.
            /// [Example](Self#example).
            #[must_use]
            pub const fn arena_bound(lines: usize) -> usize {
                arena_len::<T>(1, lines, lines)
            }

            /// Prepares to plan one tile's [elements](TileElements), in O(intervals × rank²).
            /// [Example](Self#example).
            ///
            /// # Errors
            /// If an interval is negative or reversed, if a block is not within the layout's shape,
            /// or if there are too many intervals for any arena.
            #[inline(always)]
            pub fn new(layout: &'a impl Layout<T>, intervals: impl TileElements<'a, T>) -> Result<Self, Error> {
                let tile = intervals.into_one_tile(layout.layout_shape())?;
                let survey = Survey::of_lists(&tile, Argument::Intervals, Some(layout.element_count()))?;
                Ok(Self { job: Job::new(layout, &tile, survey, $order), tile })
            }

            /// Sets the policy on aliases, in constant time. [Example](Aliases#example).
            #[inline]
            pub fn aliases(mut self, aliases: Aliases) -> Self {
                self.job.aliases = aliases;
                self
            }

            /// The words that [`solve`](Self::solve) needs, in constant time.
            /// [Example](Self#example).
            #[must_use]
            pub fn arena_len(&self) -> usize {
                self.job.arena_len()
            }

            /// Sorts the tile's `n` lines by address and joins them, in O(n log n).
            /// [Example](Self#example).
            ///
            /// # Errors
            /// If an element is repeated or out of range, if two are [aliases](Aliases), or if the
            /// [`Arena`] is too short. See [bad input](crate::regions#bad-input).
            #[inline(always)]
            pub fn solve<A: Arena>(&self, arena: A) -> Result<$solved<T, A>, Error> {
                self.job.solve::<false, A>(&self.tile, arena).map($solved)
            }
        }
    };
}

one_tile_planner!(
    /// Finds one tile's regions. The cost depends on that tile's elements, not on the whole tensor.
    ///
    /// # Example
    /// ```
    /// use tileplan::{Interval, Word, layout::View, regions::Regions};
    ///
    /// let upside_down = View::<u32, 2>::new(&[5, 3])?.reverse(0)?;
    /// let mine = [Interval::new(0, 5), Interval::new(8, 9)];
    ///
    /// let planner = Regions::new(&upside_down, &mine)?;
    /// let mut arena = [Word::ZERO; Regions::<u32>::arena_bound(3)];
    /// assert!(planner.arena_len() <= arena.len());
    /// assert_eq!(format!("{:?}", planner.solve(&mut arena)?), "[[8..9, 3..5], [0..3]]");
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    Regions, SolvedRegions, Order::Elements
);

one_tile_planner!(
    /// Finds the memory that holds one tile's elements, as the fewest spans in address order.
    ///
    /// Use it when the order of the elements does not matter: to clear, flush, protect or checksum
    /// a tile's memory, or to apply one operation to each element in place. To know which element
    /// lies where, use [`Regions`]. To copy one view to another with a DMA engine, use
    /// [`transfer`](crate::transfer), whose strided descriptors need no arena.
    ///
    /// It never needs more time or arena than `Regions` does, and often far less.
    ///
    /// # Example
    /// ```
    /// use tileplan::layout::{Span, View};
    /// use tileplan::{Word, prelude::*, regions::Spans};
    ///
    /// let transposed = View::<u32, 2>::new(&[512, 512])?.permute(&[1, 0])?;
    /// let planner = Spans::new(&transposed, 0..512 * 512)?;
    /// assert!(planner.arena_len() <= Spans::<u32>::arena_bound(1));
    ///
    /// let spans = planner.solve([Word::ZERO; Spans::<u32>::arena_bound(1)])?;
    /// let mut descriptors = [Span::default(); 4];
    /// assert_eq!(spans.write_to(&mut descriptors)?, [Span { buffer: 0, offset: 0, len: 512 * 512 }]);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    ///
    /// # When it needs a large arena
    /// The arena follows the pieces that are sorted, not the spans that result. An interval is cut
    /// into a few blocks, and a block that is contiguous in memory is one piece, whatever the order
    /// of its axes. Any other block is a piece for each contiguous stretch, even if the blocks
    /// together leave no gap. So leaving out a single element can cost a great deal:
    ///
    /// ```
    /// use tileplan::{layout::View, regions::Spans};
    ///
    /// let channels_first = View::<u32, 2>::new(&[50_176, 3])?.permute(&[1, 0])?;
    /// assert!(Spans::new(&channels_first, 0..150_528)?.arena_len() <= 13);
    /// assert!(Spans::new(&channels_first, 0..150_527)?.arena_len() <= 903_163);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    ///
    /// To avoid that, split the tensor in the order in which it is stored, or call
    /// [`Runs`](crate::layout::Runs), which needs no arena. For the spans of a block, pass
    /// [`View::block`](crate::layout::View::block) and all of its elements. That is one block,
    /// whereas the `Block` as the elements is an interval for each of its rows.
    Spans, SolvedSpans, Order::Addresses
);

/// Checks a [`Mapping`], and finds the [`Regions`] of every tile in it.
///
/// # Example
/// ```
/// use tileplan::{Word, layout::View, regions::RegionsByTile, split::Balanced};
///
/// let transposed = View::<u32, 2>::new(&[2, 2])?.permute(&[1, 0])?;
/// let mapping = Balanced::new(4, 2)?;
///
/// let planner = RegionsByTile::new(&transposed, &mapping)?;
/// let mut arena = [Word::ZERO; RegionsByTile::<u32>::arena_bound(2, 4)];
/// assert!(planner.arena_len() <= arena.len());
/// let tiles = planner.solve(&mut arena)?;
/// assert_eq!(format!("{tiles:?}"), "[[[0..1], [1..2]], [[2..3], [3..4]]]");
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct RegionsByTile<'a, T: Int, M: ?Sized = [Interval<T>]> {
    job: Job<'a, T>,
    mapping: &'a M,
}

impl<T: Int> RegionsByTile<'_, T> {
    /// An arena length that is enough for up to `tiles` tiles and this many
    /// [lines](crate::regions#sizing-an-arena) in all, in constant time. With [`Aliases::KeepLowest`], count
    /// each line twice. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(tiles: usize, lines: usize) -> usize {
        arena_len::<T>(tiles, lines, lines)
    }
}

impl<'a, T: Int, M: Mapping<T> + ?Sized> RegionsByTile<'a, T, M> {
    /// Prepares to plan every tile of `mapping`, in O(tiles + intervals × rank²).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If an interval is negative or reversed, a sharding has replicas, or there are too many tiles
    /// or intervals for any arena.
    #[inline(always)]
    pub fn new(layout: &'a impl Layout<T>, mapping: &'a M) -> Result<Self, Error> {
        let survey = Survey::of_mapping(mapping, Argument::Mapping, Some(layout.element_count()))?;
        // A computed mapping can have more intervals than could be visited.
        if !survey.is_faulty() {
            checked_len(Survey::<T>::arena_bound(survey.intervals))?;
        }
        Ok(Self {
            job: Job::new(layout, &mapping, survey, Order::Elements),
            mapping,
        })
    }

    /// Sets the policy on aliases, in constant time. [Example](Aliases#example).
    #[inline]
    pub fn aliases(mut self, aliases: Aliases) -> Self {
        self.job.aliases = aliases;
        self
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        self.job.arena_len()
    }

    /// Sorts each tile's lines by address and joins them, in O(tiles + n log n) for `n` lines.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If an element is missing, repeated or out of range, if two of one tile are
    /// [aliases](Aliases), or if the [`Arena`] is too short. See
    /// [bad input](crate::regions#bad-input).
    #[inline(always)]
    pub fn solve<A: Arena>(&self, arena: A) -> Result<SolvedTiles<T, A>, Error> {
        self.job.solve::<true, A>(&self.mapping, arena)
    }
}

copy_whatever_is_borrowed!(RegionsByTile<M>);
