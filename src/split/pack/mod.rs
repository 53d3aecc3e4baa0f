//! Items over equal parts, where any item may go to any part.

mod bound;
mod packer;
mod packing;

pub use packing::{PackedPart, Packing};

use crate::int::{positive, total_of_entries};
use crate::num::{Num, Sum};
use crate::storage::{arena_layout, record, reserve};
use crate::{Arena, Argument, Error, Int};

const DEFAULT_EFFORT_PER_ITEM: u64 = 256;

/// Gives each item to any part, so that the heaviest part is light: experts over devices, or
/// sequences over the ranks of a batch.
///
/// From the heaviest down, each item goes to the lightest part that has room. Then the heaviest
/// part moves an item to another part, or swaps one with it, for as long as that helps. Finding the
/// very best packing is NP-hard, so the result comes with a lower bound. Idle parts come last.
///
/// To keep the items in their order, use [`Bottleneck`](super::Bottleneck).
///
/// # Example
/// ```
/// use tileplan::{Word, prelude::*, split::Pack};
///
/// let mut arena = [Word::ZERO; Pack::arena_bound(5, 2)];
/// let packing = Pack::new(&[3u32, 3, 2, 2, 2], 2)?.max_items(3)?.solve(&mut arena)?;
/// assert_eq!((packing.heaviest(), packing.lower_bound(), packing.is_optimal()), (6, 6, true));
///
/// let part = packing.get(0).unwrap();
/// assert!(part.weight() == 6 && part.iter().eq([2, 3, 4]));
/// assert_eq!(packing.owner(0), Some(1));
/// assert_eq!(packing.write_to(&mut [0; 5])?, [1, 1, 0, 0, 0]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Pack<'a, W> {
    weights: &'a [W],
    parts: usize,
    max_items: usize,
    effort: u64,
    total: Sum,
}

record! {
    struct Part {
        weight: Sum,
        count: usize,
        number: usize,
        /// While packing, its lightest item. Afterwards, where its items start in `members`.
        first: usize,
    }
}

arena_layout! {
    struct Memory(items: usize, parts: usize) {
        /// While packing, the next heavier item of the same part. Afterwards, that part.
        owners: [usize; items],
        /// While packing, the items from the heaviest down. Afterwards, part by part.
        members: [usize; items],
        /// The parts past the number of items are idle, and have no record.
        parts: [Part; if parts < items { parts } else { items }],
    }
}

impl Pack<'_, u64> {
    /// An arena length that is enough for up to `items` items and `parts` parts, whatever the type
    /// of the weights, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(items: usize, parts: usize) -> usize {
        Memory::words(items, parts)
    }
}

impl<'a, W: Int> Pack<'a, W> {
    /// Prepares to pack items with these `weights` into `parts`, in O(items).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `parts` is 0, a weight is negative, or the weights add up to more than `u64::MAX`.
    pub fn new(weights: &'a [W], parts: usize) -> Result<Self, Error> {
        let total = Sum::new(total_of_entries(weights, Argument::Weights)?);
        positive(parts, Argument::Parts)?;
        Ok(Self {
            weights,
            parts,
            max_items: usize::MAX,
            effort: DEFAULT_EFFORT_PER_ITEM.saturating_mul(weights.len() as u64),
            total,
        })
    }

    /// Puts at most `max_items` in each part, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::TooManyItems`] if the parts then cannot hold all the items.
    pub fn max_items(self, max_items: usize) -> Result<Self, Error> {
        if max_items.saturating_mul(self.parts) < self.weights.len() {
            let all_but_one = Num::<usize>::of(self.weights.len().wrapping_sub(1));
            let needed = all_but_one.over(Num::of(self.parts)) + Num::one();
            return Err(Error::TooManyItems {
                needed: needed.index(),
            });
        }
        Ok(Self { max_items, ..self })
    }

    /// Bounds the search for moves and swaps, in constant time.
    ///
    /// Comparing two parts takes a step for each of their items, and none is begun once `effort`
    /// steps are spent. The default is 256 for each item. More effort never gives a heavier result,
    /// and one effort gives the same result on every target.
    ///
    /// ```
    /// use tileplan::{Word, split::Pack};
    ///
    /// let largest_first = Pack::new(&[3u32, 3, 2, 2, 2], 2)?.effort(0);
    /// let packing = largest_first.solve([Word::ZERO; Pack::arena_bound(5, 2)])?;
    /// assert_eq!((packing.heaviest(), packing.lower_bound()), (7, 6));
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    pub const fn effort(self, effort: u64) -> Self {
        Self { effort, ..self }
    }

    /// The words that [`solve`](Self::solve) needs, in constant time.
    #[must_use]
    pub const fn arena_len(&self) -> usize {
        Memory::words(self.weights.len(), self.parts)
    }

    /// Packs the items, in O((items + effort) × log items). [Example](Self#example).
    ///
    /// # Errors
    /// If the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Packing<A>, Error> {
        let summary = packer::pack(self, reserve(&mut arena, self.arena_len())?);
        Ok(Packing::new(arena, summary))
    }
}
