//! Items over parts that have unequal shares.

mod apportion;
mod carried;

pub use carried::{Carried, CarriedParts};

use super::Grains;
use crate::int::{non_negative, positive, total};
use crate::num::{Sum, Wide, scale_fraction};
use crate::storage::read;
use crate::{Argument, Error, Int, Interval};
use apportion::{Apportion, Quotas, apportioned};

/// A split in given proportions, with one part for each share.
///
/// Each part gets its share of the grains rounded down. The grains left over go to the largest
/// remainders, and on a tie to the lower part. A zero share gets nothing.
///
/// That keeps every part within a grain of its share, but it does not make the slowest device as
/// quick as it can be: a spare grain may go to a device that takes long over it. If the shares are
/// speeds and the finishing time is what counts, use [`Stages`](super::Stages). To split many
/// tensors by the same shares, see [`after`](Self::after).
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

    /// Carries on from earlier splits, so that their rounding does not pile up. `earlier` holds the
    /// number of items that each part has from them. It takes O(parts).
    /// [Example](Carried#example).
    ///
    /// # Errors
    /// Unless `earlier` has one entry for each share. Also if an entry is negative, or they and the
    /// new items add up to more than `u64::MAX`.
    pub fn after<E: Int>(self, earlier: &'a [E]) -> Result<Carried<'a, T, W, E>, Error> {
        Carried::new(self, earlier)
    }

    /// The number of parts, in constant time. [Example](Self#example).
    #[must_use]
    pub fn parts(&self) -> usize {
        self.shares.len()
    }

    /// Every part's items in order, in O(parts × log(sum of shares)) for all.
    /// [Example](Self#example).
    pub fn iter(&self) -> ProportionalParts<'a, T, W> {
        ProportionalParts(Apportion::new(*self))
    }

    /// The quotient and remainder of a part's share of `amount`.
    #[inline]
    fn share_of(&self, amount: u64, part: usize) -> (u64, u64) {
        scale_fraction(read(self.shares, part).into_wide(), self.total, amount)
    }
}

impl<T: Int, W: Int> Quotas<T> for Proportional<'_, T, W> {
    fn grains(&self) -> Grains<T> {
        self.grains
    }

    fn part_count(&self) -> usize {
        self.parts()
    }

    fn greatest_claim(&self) -> Sum {
        Sum::new(self.total)
    }

    fn quota(&self, part: usize) -> (Wide<T>, Sum) {
        let (grains, remainder) = self.share_of(self.grains.count.get(), part);
        (Wide::new(grains), Sum::new(remainder))
    }
}

/// The iterator of [`Proportional::iter`]. It goes both ways, and steps over the parts that it
/// skips.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct ProportionalParts<'a, T, W>(Apportion<T, Proportional<'a, T, W>>);

apportioned!(['a, T: Int, W: Int] Proportional<'a, T, W>, ProportionalParts<'a, T, W>);
