//! Small sets of a nest's axes, windows or operands.

/// A set of numbers below [`Set::CAPACITY`]. It iterates in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Set(u16);

impl Set {
    pub(super) const CAPACITY: usize = u16::BITS as usize;
    pub(super) const EMPTY: Self = Self(0);

    /// Empty for a number past the capacity, such as the one that stands for no axis.
    #[inline(always)]
    pub(super) fn of(member: usize) -> Self {
        if member < Self::CAPACITY {
            Self(1u16.wrapping_shl(member as u32))
        } else {
            Self::EMPTY
        }
    }

    #[inline(always)]
    pub(super) fn has(self, member: usize) -> bool {
        self.meets(Self::of(member))
    }

    #[inline(always)]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(super) fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub(super) fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The subset of `all` that comes after this one, counting in binary.
    #[inline]
    pub(super) fn next_subset_of(self, all: Self) -> Option<Self> {
        (self != all).then_some(Self(self.0.wrapping_sub(all.0) & all.0))
    }

    #[inline(always)]
    pub(super) fn first(self) -> Option<usize> {
        (self.0 != 0).then_some(self.0.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub(super) fn members(mut self) -> impl Iterator<Item = usize> {
        core::iter::from_fn(move || {
            let member = self.first()?;
            self.0 &= self.0.wrapping_sub(1);
            Some(member)
        })
    }
}
