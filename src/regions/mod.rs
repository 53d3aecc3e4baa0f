//! Finds the contiguous memory that holds each tile's elements, and shares it among workers.
//!
//! A *tile* is a processor with its own memory, and its *workers* are its threads. A *region* is a
//! longest stretch of consecutive addresses in one buffer, listed as the intervals of elements that
//! lie there. A *span* is only the memory of a region: a buffer, an offset and a length. A tile's
//! regions and spans are in address order.
//!
//! | To get | For | Use |
//! | --- | --- | --- |
//! | regions | one tile | [`Regions`] |
//! | regions | every tile of a [`Mapping`] | [`RegionsByTile`] |
//! | regions | every tile, given the whole tensor's regions and no layout | [`RegionsFromSorted`] |
//! | spans | one tile | [`Spans`] |
//! | a share of either | each of a tile's workers | [`Work`] |
//!
//! # Bad input
//! If elements are missing, repeated or out of range, `solve` names the lowest of them. It does not
//! need room for a plan to do so, and it does not grow a `Vec` to that size first.
//!
//! | Intervals | The fault is named in an arena of |
//! | --- | --- |
//! | In ascending order, or those of a split, a sharding or a block | no words, or one word for [`RegionsFromSorted`] |
//! | In any order | [`MappingCheck::arena_bound`] of their number, or `arena_len()` for [`RegionsFromSorted`] |
//!
//! Where `new` can already tell that the intervals are faulty, `arena_len()` counts only the words
//! that it takes to name the fault. [`Aliases`] are not a fault of the intervals, and are found
//! only in the whole arena.
//!
//! # Sizing an arena
//! Time and memory follow the number of *lines*, not of elements. A line is a stretch of elements
//! that a view's innermost axes keep contiguous. It is 64 elements in a permuted tensor whose last
//! axis is 64 long and stays last, and 1 element in a transposed matrix. In a
//! [`Concat`](crate::layout::Concat), a line also ends where the next element is in another view.
//!
//! To size an arena at compile time, count the lines that each interval touches with [`max_lines`],
//! and pass their sum to the planner's `arena_bound`. At run time, the planner's `arena_len()` gives
//! the exact length, which for [`Spans`] can be far lower. That length is the same on the host as on
//! any target, unless the integer type is `usize` or `isize`.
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

mod from_layout;
mod from_sorted;
mod mapping;
mod store;

pub use from_layout::{Aliases, Regions, RegionsByTile, Spans};
pub use from_sorted::RegionsFromSorted;
pub use mapping::{Mapping, MappingCheck, TileElements, linear_mapping};
pub use store::{
    Region, RegionList, SolvedRegions, SolvedSpans, SolvedTiles, SpanList, Work, Workload,
};

/// The most [lines](self#sizing-an-arena) that an interval of up to `elements` elements can touch,
/// in constant time. [Example](self#sizing-an-arena).
///
/// `line_len` is the length of the layout's shortest line. If you do not know it, pass 1, which is
/// safe for any layout. A `line_len` of 0 counts as 1.
#[must_use]
pub const fn max_lines(elements: usize, line_len: usize) -> usize {
    // At worst the first element is the last of its line.
    match elements.saturating_sub(2).checked_div(line_len) {
        Some(whole_lines) if elements >= 2 => whole_lines.wrapping_add(2),
        _ => elements,
    }
}
