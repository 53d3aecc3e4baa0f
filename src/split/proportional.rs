use core::iter::FusedIterator;

use super::Grains;
use crate::int::{non_negative, positive, total};
use crate::num::{Sum, Wide, scale_fraction};
use crate::search::{Probe, least_limit};
use crate::storage::{Entries, plan, write_all};
use crate::{Argument, Error, Int, Interval};

/// A split over unequal devices, with one part for each share.
///
/// Each part gets its share of the grains rounded down. The grains left over go to the largest
/// remainders, and on a tie to the lower part. A zero share gets nothing.
///
/// It needs no working memory: iterating or writing it first searches for the smallest remainder
/// that wins a grain, in O(parts × log(sum of shares)).
///
/// # Example
/// ```
/// use tileplan::split::Proportional;
///
/// let split = Proportional::new(8u32, &[3, 1])?;
/// assert_eq!(split.parts(), 2);
/// assert!(split.iter().eq([0..6, 6..8]));
/// assert!(Proportional::new(130u32, &[1, 0])?.grain(64)?.iter().eq([0..130, 130..130]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Proportional<'a, T, W> {
    grains: Grains<T>,
    shares: &'a [W],
    total: u64,
}

impl<'a, T: Int, W: Int> Proportional<'a, T, W> {
    /// Splits `items` at grain 1, in O(parts). [Example](Self#example).
    ///
    /// # Errors
    /// If a value is negative, or the shares add up to 0 or to more than `u64::MAX`.
    pub fn new(items: T, shares: &'a [W]) -> Result<Self, Error> {
        let grains = Grains::new(Wide::new(non_negative(items, Argument::Items)?), Wide::ONE);
        match total(shares, Argument::Shares)? {
            0 => Err(Error::NoPositiveShare),
            total => Ok(Self {
                grains,
                shares,
                total,
            }),
        }
    }

    /// Cuts only at multiples of `grain`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `grain` is not positive.
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        let grain = Wide::new(positive(grain, Argument::Grain)?);
        Ok(Self {
            grains: Grains::new(self.grains.items, grain),
            ..self
        })
    }

    /// The number of parts, in constant time. [Example](Self#example).
    #[must_use]
    pub fn parts(&self) -> usize {
        self.shares.len()
    }

    /// Every part's items in order, in O(parts × log(sum of shares)) for all.
    /// [Example](Self#example).
    pub fn iter(&self) -> ProportionalParts<'a, T, W> {
        let mut ties = Wide::ZERO;
        let mut probe = |cutoff: Sum| {
            // Raising the cutoff changes nothing until it meets a remainder.
            let (mut unclaimed, mut below, mut above) =
                (self.grains.count, Sum::zero(), Sum::new(self.total));
            let mut claims = Wide::ZERO;
            for &share in self.shares {
                let (grains, remainder) = self.quota(share);
                unclaimed = unclaimed.minus(grains);
                if remainder > cutoff {
                    claims = claims.plus(Wide::ONE);
                    above = above.min(remainder);
                } else {
                    below = below.max(remainder);
                }
            }
            if unclaimed.below(claims) {
                return Probe::Needs(above);
            }
            ties = unclaimed.minus(claims);
            Probe::Fits(below)
        };
        // No remainder reaches the total, so the search ends on a probe that fitted and set `ties`.
        let cutoff = least_limit(Sum::zero(), Sum::new(self.total), &mut probe);
        ProportionalParts {
            rest: *self,
            grain: Wide::ZERO,
            cutoff,
            ties: ties.index(),
        }
    }

    fn quota(&self, share: W) -> (Wide<T>, Sum) {
        let (grains, remainder) =
            scale_fraction(share.into_wide(), self.total, self.grains.count.get());
        (Wide::new(grains), Sum::new(remainder))
    }
}

/// The iterator of [`Proportional::iter`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct ProportionalParts<'a, T, W> {
    rest: Proportional<'a, T, W>,
    grain: Wide<T>,
    /// Every remainder above this wins a grain, and so do the next `ties` that equal it.
    cutoff: Sum,
    ties: usize,
}

impl<T: Int, W: Int> Iterator for ProportionalParts<'_, T, W> {
    type Item = Interval<T>;

    fn next(&mut self) -> Option<Interval<T>> {
        let share = *self.rest.shares.split_off_first()?;
        let (grains, remainder) = self.rest.quota(share);
        let wins_tie = remainder == self.cutoff && self.ties > 0;
        self.ties = self.ties.wrapping_sub(usize::from(wins_tie));
        let start = self.rest.grains.start(self.grain);
        self.grain = self
            .grain
            .plus(grains)
            .plus(Wide::new(u64::from(wins_tie || remainder > self.cutoff)));
        Some(Interval::new(
            start.value(),
            self.rest.grains.start(self.grain).value(),
        ))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.shares.iter().size_hint()
    }
}

impl<T: Int, W: Int> ExactSizeIterator for ProportionalParts<'_, T, W> {}

impl<T: Int, W: Int> FusedIterator for ProportionalParts<'_, T, W> {}

crate::storage::into_iter!(['a, T: Int, W: Int] Proportional<'a, T, W>, ProportionalParts<'a, T, W>);
plan!([T: Int, W: Int] Proportional<'_, T, W>, [Interval<T>; |split| split.parts()]);

impl<T: Int, W: Int> Entries<Interval<T>> for Proportional<'_, T, W> {
    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        write_all(self, table)
    }
}
