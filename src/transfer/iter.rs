use core::iter::FusedIterator;

use super::streak::Streak;
use super::{Descriptor, Transfers};
use crate::Int;

/// The iterator of [`Transfers::iter`]. Skipping, from either end, costs one `get`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct TransfersIter<T: Int, const MAX_RANK: usize, const LOOPS: usize> {
    pub(super) transfers: Transfers<T, MAX_RANK, LOOPS>,
    /// The descriptors from `front` on, as far as they are known.
    pub(super) streak: Streak<T, LOOPS>,
    pub(super) front: usize,
    pub(super) back: usize,
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Iterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    type Item = Descriptor<T, LOOPS>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.front >= self.back {
            return None;
        }
        if self.streak.len == 0 {
            self.streak = self.transfers.streak(self.front);
        }
        self.front = self.front.wrapping_add(1);
        Some(self.streak.pop())
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.front = self.front.saturating_add(skipped).min(self.back);
        self.streak.len = 0;
        self.next()
    }

    #[inline]
    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> DoubleEndedIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.back = (self.front..self.back).next_back()?;
        self.transfers.get(self.back)
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        self.back = self.back.saturating_sub(skipped).max(self.front);
        self.next_back()
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> ExactSizeIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    #[inline]
    fn len(&self) -> usize {
        self.back.wrapping_sub(self.front)
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> FusedIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
}
