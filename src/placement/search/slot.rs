//! The records of the search: an item's state, and a decision about one.

use crate::Interval;
use crate::num::Sum;
use crate::placement::bytes::saturating_end;
use crate::storage::record;

pub(super) const FREE: usize = 0;
pub(super) const FIXED: usize = 1;
pub(super) const PLACED: usize = 2;

record! {
    /// An item during the search.
    pub(super) struct Slot {
        first_section: usize,
        end_section: usize,
        flags: usize,
        /// How often it has been in a dead end, with older ones counting less.
        blame: usize,
        size: Sum,
        align: Sum,
        /// The bytes after it that no item can use, because of what all offsets are multiples of.
        padding: Sum,
        /// Where it is placed, or else the lowest place that it could take.
        offset: Sum,
        /// Offsets below this have been tried, and lead nowhere.
        banned_below: Sum,
        priority: Sum,
    }
}

impl Slot {
    #[inline(always)]
    pub(super) fn sections(self) -> Interval {
        Interval::new(self.first_section, self.end_section)
    }

    #[inline(always)]
    pub(super) fn touches(self, sections: Interval) -> bool {
        self.first_section < sections.end && sections.start < self.end_section
    }

    #[inline(always)]
    pub(super) fn is_fixed(self) -> bool {
        self.flags & FIXED != 0
    }

    #[inline(always)]
    pub(super) fn is_placed(self) -> bool {
        self.flags & PLACED != 0
    }

    /// Whether it must wait for another item to be placed under it.
    #[inline(always)]
    pub(super) fn is_banned(self) -> bool {
        self.offset < self.banned_below
    }

    #[inline(always)]
    pub(super) fn end(self) -> Sum {
        saturating_end(self.offset, self.size)
    }

    /// It wraps, as the needs that it adds to do.
    #[inline(always)]
    pub(super) fn padded_size(self) -> Sum {
        self.size.wrapping_add(self.padding)
    }
}

pub(super) const TRIED: usize = 0;
pub(super) const FORCED: usize = 1;
pub(super) const BANNED: usize = 2;

record! {
    pub(super) struct Decision {
        position: usize,
        kind: usize,
        /// The sections whose state left no other choice, unless the item is only being tried.
        reason_start: usize,
        reason_end: usize,
        /// The item's `banned_below` before this.
        earlier_ban: Sum,
    }
}
