//! The planners that read a layout. Each is a thin face on one [`Job`].

use super::mapping::OneTile;
use super::pieces::{Job, arena_len};
use super::{Aliases, Mapping, SolvedRegions, SolvedSpans, SolvedTiles, TileElements};
use crate::layout::{Layout, Order};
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
            /// An arena length that is enough for up to this many [lines](super#sizing-an-arena),
            /// in constant time. With [`Aliases::KeepLowest`], count each twice.
            /// [Example](Self#example).
            #[must_use]
            pub const fn arena_bound(lines: usize) -> usize {
                arena_len::<T>(1, lines, lines)
            }

            /// Prepares to plan one interval of elements or a list of them, in
            /// O(intervals × rank²). [Example](Self#example).
            ///
            /// # Errors
            /// If an interval is negative or reversed.
            #[inline(always)]
            pub fn new(layout: &'a impl Layout<T>, intervals: impl TileElements<'a, T>) -> Result<Self, Error> {
                let tile = intervals.into_one_tile();
                Ok(Self { job: Job::new(layout, &tile, Argument::Intervals, $order)?, tile })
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
            /// One that names the lowest element that is repeated or out of range,
            /// [`Error::Aliased`], or if the [`Arena`] is too short.
            #[inline(always)]
            pub fn solve<A: Arena>(&self, arena: A) -> Result<$solved<T, A>, Error> {
                self.job.solve(&self.tile, arena).map($solved)
            }
        }
    };
}

one_tile_planner!(
    /// Finds one tile's regions, at a cost that follows that tile's share alone.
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
    /// Finds only the memory that one tile's [`Regions`] would cover.
    ///
    /// It reads each interval in memory order, whatever the order of the axes, so it often needs
    /// far less time and memory than `Regions` does, and never more.
    ///
    /// # Example
    /// ```
    /// use tileplan::layout::{Span, View};
    /// use tileplan::{Word, prelude::*, regions::Spans};
    ///
    /// let transposed = View::<u32, 2>::new(&[512, 512])?.permute(&[1, 0])?;
    /// let planner = Spans::new(&transposed, 0..512 * 512)?;
    /// assert_eq!(planner.arena_len(), Spans::<u32>::arena_bound(1));
    ///
    /// let spans = planner.solve([Word::ZERO; Spans::<u32>::arena_bound(1)])?;
    /// let mut descriptors = [Span::default(); 4];
    /// assert_eq!(spans.write_to(&mut descriptors)?, [Span { buffer: 0, offset: 0, len: 512 * 512 }]);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    Spans, SolvedSpans, Order::Addresses
);

/// Finds the [`Regions`] of every tile in one sweep over a [`Mapping`], which it checks.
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
    /// [lines](super#sizing-an-arena) in all, in constant time. With [`Aliases::KeepLowest`], count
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
    /// If an interval is negative or reversed, or there are too many tiles for any arena.
    #[inline(always)]
    pub fn new(layout: &'a impl Layout<T>, mapping: &'a M) -> Result<Self, Error> {
        Ok(Self {
            job: Job::new(layout, &mapping, Argument::Mapping, Order::Elements)?,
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
    /// One that names the lowest element that is missing, repeated or out of range,
    /// [`Error::Aliased`], or if the [`Arena`] is too short.
    #[inline(always)]
    pub fn solve<A: Arena>(&self, arena: A) -> Result<SolvedTiles<T, A>, Error> {
        self.job.solve(&self.mapping, arena)
    }
}

super::copy_whatever_is_borrowed!(RegionsByTile<M>);
