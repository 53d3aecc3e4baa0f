//! From a tensor's elements on tiles to each tile's and worker's contiguous memory.
//!
//! A *region* is a longest stretch of consecutive addresses in one buffer, listed as the intervals
//! of elements that lie there. A tile's regions are in address order.
//!
//! | To get | For | Use |
//! | --- | --- | --- |
//! | regions | one tile | [`Regions`] |
//! | regions | every tile of a [`Mapping`] | [`RegionsByTile`] |
//! | regions | every tile, given the whole tensor's regions and no layout | [`RegionsFromSorted`] |
//! | only the memory that they cover | one tile | [`Spans`] |
//! | either, cut up | a tile's workers | [`Work`] |
//!
//! # Sizing an arena
//! Time and memory follow *lines*, not elements. A line is the innermost axes of a view, for as
//! long as they are contiguous: 64 elements in a permuted tensor whose last axis is 64 long and
//! untouched, and 1 in a transposed matrix. In a concatenation each view has its own lines, which
//! take in no axis outside the joined one.
//!
//! Each planner's `arena_bound` takes the number of lines that the intervals touch, summed over the
//! intervals. [`max_lines`] gives that in `const`. For a layout that is fixed, the planner's
//! `arena_len()` gives the exact figure, which for [`Spans`] can be far lower. It is the same on
//! the host as on any target, unless the integer type is `usize` or `isize`.
//!
//! ```
//! use tileplan::layout::View;
//! use tileplan::regions::{Spans, Work, linear_mapping, max_lines};
//! use tileplan::{Word, prelude::*};
//!
//! const TILES: usize = 8;
//! const LINES: usize = max_lines(16 * 4 * 64 / TILES, 64);
//! let mut arena = [Word::ZERO; Spans::<u32>::arena_bound(LINES)];
//!
//! let heads = View::<u32, 3>::new(&[16, 4, 64])?.permute(&[1, 0, 2])?;
//! for elements in linear_mapping(&heads, TILES)? {
//!     let spans = Spans::new(&heads, elements)?.solve(&mut arena)?;
//!     for worker in Work::new(spans.list(), 6)?.grain(16)? {
//!         assert!(worker.iter().all(|span| span.len % 16 == 0));
//!     }
//! }
//! # Ok::<(), tileplan::Error>(())
//! ```

mod coverage;
mod cut;
mod from_layout;
mod from_sorted;
mod lists;
mod mapping;
mod parity;
mod pieces;
mod solved;
mod sort;
mod sweep;
mod table;
mod tile_index;
mod work;

pub use coverage::MappingCheck;
pub use from_layout::{Regions, RegionsByTile, Spans};
pub use from_sorted::RegionsFromSorted;
pub use lists::{Region, RegionList, SpanList};
pub use mapping::{Mapping, TileElements, linear_mapping};
pub use solved::{SolvedRegions, SolvedSpans, SolvedTiles};
pub use work::{Work, Workload};

/// The most [lines](self#sizing-an-arena) that an interval of up to `elements` elements touches,
/// where no line is shorter than `line_len`, in constant time. Any layout can pass 1, and 0 counts
/// as 1. [Example](self#sizing-an-arena).
#[must_use]
pub const fn max_lines(elements: usize, line_len: usize) -> usize {
    // At worst the first element is the last of its line.
    match elements.saturating_sub(2).checked_div(line_len) {
        Some(whole_lines) if elements >= 2 => whole_lines.wrapping_add(2),
        _ => elements,
    }
}

/// What to do when two elements of one tile have the same address, as in a broadcast or a sliding
/// window. Elements on different tiles may always share one.
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::regions::{Aliases, Regions};
/// use tileplan::{Error, Word};
///
/// let bias = View::<u64, 2>::new(&[4])?.broadcast(&[1 << 40, 4])?;
/// let planner = Regions::new(&bias, 0..4 << 40)?;
/// let mut arena = [Word::ZERO; Regions::<u64>::arena_bound(2)];
/// assert_eq!(planner.solve(&mut arena).unwrap_err(), Error::Aliased { buffer: 0, offset: 0 });
///
/// let regions = planner.aliases(Aliases::KeepLowest).solve(&mut arena)?;
/// assert!(regions.iter().flatten().eq([0..4]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Aliases {
    /// Fail with [`Error::Aliased`](crate::Error::Aliased).
    #[default]
    Reject,
    /// Keep only the lowest-numbered element at each address. A broadcast axis then costs nothing,
    /// however long it is.
    KeepLowest,
}

/// `derive` would ask that the borrowed lists be `Copy` too.
macro_rules! copy_whatever_is_borrowed {
    ($name:ident<$($lists:ident),+>) => {
        impl<T: Int, $($lists: ?Sized),+> Copy for $name<'_, T, $($lists),+> {}

        impl<T: Int, $($lists: ?Sized),+> Clone for $name<'_, T, $($lists),+> {
            fn clone(&self) -> Self {
                *self
            }
        }
    };
}
use copy_whatever_is_borrowed;
