//! The records that regions are stored in.
//!
//! A tile's intervals are laid end to end, and a *position* counts elements along them. Storing
//! positions lets a worker find its share by bisection.

use crate::Int;
use crate::num::Num;
use crate::storage::record;

record! {
    /// Which slots a tile has filled.
    pub(crate) struct Tile<T> {
        first_slot,
        next_slot,
        /// How many more intervals it has than regions.
        joined,
        /// The position that it has reached.
        elements,
    }
}

impl<T: Int> Tile<T> {
    #[inline(always)]
    pub(crate) fn empty(first_slot: Num<T>) -> Self {
        Self {
            first_slot,
            next_slot: first_slot,
            joined: Num::zero(),
            elements: Num::zero(),
        }
    }

    /// The slot after that of its last region.
    #[inline(always)]
    pub(super) fn regions_end(self) -> usize {
        (self.next_slot - self.joined).index()
    }
}

record! {
    /// A tile's slot `i` describes both its interval `i` and its region `i`. There are never more
    /// regions than intervals.
    pub(crate) struct Slot<T> {
        first_element,
        end_position,
        /// The region starts with interval `i + joined_before`.
        joined_before,
    }
}

record! {
    /// Where the region of the slot with the same number starts in memory.
    pub(crate) struct Origin<T> { buffer, offset }
}
