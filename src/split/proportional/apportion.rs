//! Largest remainder, with no sort and no working memory.

use crate::num::{Sum, Wide};
use crate::search::{Probe, least_limit};
use crate::split::Grains;
use crate::{Int, Interval};

/// A rule that gives each part some grains outright, and a claim on one of those left over.
pub(super) trait Quotas<T> {
    fn grains(&self) -> Grains<T>;
    fn part_count(&self) -> usize;
    /// A positive figure that no claim is above.
    fn greatest_claim(&self) -> Sum;
    /// The grains and the claim of a part that exists.
    fn quota(&self, part: usize) -> (Wide<T>, Sum);
}

/// Steps through the parts `front..back`, which have the grains `start..end`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Apportion<T, Q> {
    quotas: Q,
    front: usize,
    back: usize,
    start: Wide<T>,
    end: Wide<T>,
    /// Every claim above this wins a grain, and so do the first `tied_winners` that equal it.
    cutoff: Sum,
    tied_winners: usize,
    /// How many claims at the cutoff lose. They are counted at the first one met from the back.
    tied_losers: Option<usize>,
}

impl<T: Int, Q: Quotas<T>> Apportion<T, Q> {
    /// Searches for the least claim that wins a grain.
    #[inline]
    pub(super) fn new(quotas: Q) -> Self {
        let (mut left_over, mut outright_winners) = (Wide::<T>::ZERO, 0usize);
        let mut probe = |cutoff: Sum| {
            // Raising the cutoff changes nothing until it meets a claim.
            let (mut below, mut above) = (Sum::zero(), quotas.greatest_claim());
            let (mut unclaimed, mut winners) = (quotas.grains().count, 0usize);
            for part in 0..quotas.part_count() {
                let (grains, claim) = quotas.quota(part);
                unclaimed = unclaimed.minus(grains);
                if claim > cutoff {
                    winners = winners.wrapping_add(1);
                    above = above.min(claim);
                } else {
                    below = below.max(claim);
                }
            }
            left_over = unclaimed;
            if unclaimed.below(Wide::count(winners)) {
                return Probe::Needs(above);
            }
            outright_winners = winners;
            Probe::Fits(below)
        };
        let cutoff = least_limit(Sum::zero(), quotas.greatest_claim(), &mut probe);
        Self {
            front: 0,
            back: quotas.part_count(),
            start: Wide::ZERO,
            end: quotas.grains().count,
            cutoff,
            tied_winners: left_over.index().wrapping_sub(outright_winners),
            tied_losers: None,
            quotas,
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.back.wrapping_sub(self.front)
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<Interval<T>> {
        let part = (self.front..self.back).next()?;
        self.front = part.wrapping_add(1);
        let (quota, start) = (self.quotas.quota(part), self.start);
        self.start = start.plus(self.award(quota, true));
        Some(self.items(start, self.start))
    }

    pub(super) fn next_back(&mut self) -> Option<Interval<T>> {
        let part = (self.front..self.back).next_back()?;
        let (quota, end) = (self.quotas.quota(part), self.end);
        let loses_tie = quota.1 == self.cutoff && self.take_tied_loser();
        self.back = part;
        self.end = end.minus(self.award(quota, !loses_tie));
        Some(self.items(self.end, end))
    }

    /// Whether the last claim at the cutoff that is still to come loses.
    fn take_tied_loser(&mut self) -> bool {
        let losers = self.tied_losers.unwrap_or_else(|| {
            let tied =
                (self.front..self.back).filter(|&part| self.quotas.quota(part).1 == self.cutoff);
            let tied = tied.fold(0usize, |count, _| count.wrapping_add(1));
            tied.wrapping_sub(self.tied_winners)
        });
        self.tied_losers = Some(losers.saturating_sub(1));
        losers > 0
    }

    /// All the grains of a part.
    #[inline]
    fn award(&mut self, (grains, claim): (Wide<T>, Sum), may_win_tie: bool) -> Wide<T> {
        let wins_tie = may_win_tie && claim == self.cutoff && self.tied_winners > 0;
        self.tied_winners = self.tied_winners.wrapping_sub(usize::from(wins_tie));
        grains.plus(Wide::new(u64::from(wins_tie || claim > self.cutoff)))
    }

    #[inline]
    fn items(&self, first_grain: Wide<T>, end_grain: Wide<T>) -> Interval<T> {
        let grains = self.quotas.grains();
        Interval::new(
            grains.start(first_grain).value(),
            grains.start(end_grain).value(),
        )
    }
}

/// Makes a wrapper of [`Apportion`] the iterator of `$split`, and that a `Plan`.
macro_rules! apportioned {
    ([$($generics:tt)*] $split:ty, $parts:ty) => {
        impl<$($generics)*> Iterator for $parts {
            type Item = Interval<T>;

            fn next(&mut self) -> Option<Interval<T>> {
                self.0.next()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.0.len(), Some(self.0.len()))
            }

            fn count(self) -> usize {
                self.0.len()
            }

            fn last(mut self) -> Option<Interval<T>> {
                self.0.next_back()
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $parts {
            fn next_back(&mut self) -> Option<Interval<T>> {
                self.0.next_back()
            }
        }

        impl<$($generics)*> ExactSizeIterator for $parts {
            fn len(&self) -> usize {
                self.0.len()
            }
        }

        impl<$($generics)*> core::iter::FusedIterator for $parts {}

        $crate::storage::into_iter!([$($generics)*] $split, $parts);
        $crate::storage::plan!([$($generics)*] $split, [Interval<T>; |split| split.parts()]);

        impl<$($generics)*> $crate::storage::Entries<Interval<T>> for $split {
            fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
                $crate::storage::write_all(self, table)
            }
        }
    };
}
pub(super) use apportioned;
