use core::iter::FusedIterator;
use core::ops::Range;

use super::streak::Streak;
use super::{Descriptor, Transfers};
use crate::Int;

/// The iterator of [`Transfers::iter`]. Skipping, from either end, costs one `get`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct TransfersIter<T: Int, const MAX_RANK: usize, const LOOPS: usize> {
    pub(super) transfers: Transfers<T, MAX_RANK, LOOPS>,
    /// The next descriptors, as far as they are known.
    pub(super) streak: Streak<T, LOOPS>,
    pub(super) positions: Range<usize>,
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Iterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    type Item = Descriptor<T, LOOPS>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let position = self.positions.next()?;
        if self.streak.len == 0 {
            self.streak = self.transfers.streak(position);
        }
        Some(self.streak.pop())
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.streak.len = 0;
        self.transfers.get(self.positions.nth(skipped)?)
    }

    #[inline]
    fn last(self) -> Option<Self::Item> {
        self.transfers.get(self.positions.last()?)
    }

    #[inline]
    fn count(self) -> usize {
        self.positions.count()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> DoubleEndedIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.nth_back(0)
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        self.transfers.get(self.positions.nth_back(skipped)?)
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> ExactSizeIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    #[inline]
    fn len(&self) -> usize {
        self.positions.size_hint().0
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> FusedIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
}
