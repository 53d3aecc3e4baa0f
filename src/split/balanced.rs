use super::{ClosedForm, Grains, Stretch, nonzero, split};
use crate::error::attempt;
use crate::int::non_negative;
use crate::num::Wide;
use crate::{Argument, Error, Int};

/// The default [`Split`](super::Split): sizes differ by at most one grain, and the longer parts
/// come first.
///
/// The items are cut into grains, of which the last may be short. With `g` grains, the first
/// `g % parts` parts take `g / parts + 1` of them and the rest take `g / parts`. At grain 1 this is
/// the rule of oneDNN's `balance211` and of pthreadpool.
///
/// # Example
/// ```
/// use tileplan::{prelude::*, split::Balanced};
///
/// let split = Balanced::new(11u32, 5)?;
/// assert!(split.iter().eq([0..3, 3..5, 5..7, 7..9, 9..11]));
///
/// let split = Balanced::new(80u32, 4)?.grain(16)?;
/// assert!(split.iter().eq([0..32, 32..48, 48..64, 64..80]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Balanced<T> {
    grains: Grains<T>,
    parts: usize,
    grains_per_part: Wide<T>,
    longer_parts: usize,
}

impl<T: Int> Balanced<T> {
    /// Splits `items` over `parts` at grain 1, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `items` is negative or `parts` is 0.
    #[inline]
    pub fn new(items: T, parts: usize) -> Result<Self, Error> {
        Self::from_wide(non_negative(items, Argument::Items)?, parts, 1)
    }

    /// Cuts only at multiples of `grain`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `grain` is not positive.
    #[inline]
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        Self::from_wide(
            self.grains.items.get(),
            self.parts,
            non_negative(grain, Argument::Grain)?,
        )
    }

    #[inline]
    pub(crate) const fn from_wide(items: u64, parts: usize, grain: u64) -> Result<Self, Error> {
        attempt!(nonzero(parts as u64, Argument::Parts));
        attempt!(nonzero(grain, Argument::Grain));
        let grains = Grains::new(Wide::new(items), Wide::new(grain));
        let (grains_per_part, longer_parts) = grains.count.div_rem(Wide::count(parts));
        Ok(Self {
            grains,
            parts,
            grains_per_part,
            longer_parts: longer_parts.index(),
        })
    }

    #[inline]
    pub(crate) const fn bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        let (part, longer) = (Wide::count(part), Wide::count(self.longer_parts));
        let first = part.times(self.grains_per_part).plus(part.min(longer));
        let next = first
            .plus(self.grains_per_part)
            .plus(Wide::new(part.below(longer) as u64));
        // At grain 1 there is no short grain to clip, which leaves the hand-written formula.
        if self.grains.size.get() == 1 {
            return (first, next);
        }
        (self.grains.start(first), self.grains.start(next))
    }

    #[inline]
    fn grains_in_longer_parts(&self) -> Wide<T> {
        Wide::count(self.longer_parts).times(self.grains_per_part.plus(Wide::ONE))
    }
}

impl<T: Int> ClosedForm<T> for Balanced<T> {
    #[inline]
    fn item_total(&self) -> Wide<T> {
        self.grains.items
    }

    #[inline]
    fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        self.bounds(part)
    }

    #[inline]
    fn part_holding(&self, item: Wide<T>) -> usize {
        let grain = item.over(self.grains.size);
        if grain.below(self.grains_in_longer_parts()) {
            grain.over(self.grains_per_part.plus(Wide::ONE)).index()
        } else {
            grain
                .minus(Wide::count(self.longer_parts))
                .over(self.grains_per_part)
                .index()
        }
    }

    #[inline]
    fn stretch(&self, number: usize) -> Stretch<T> {
        let middle = self.grains.start(self.grains_in_longer_parts());
        let size = self.grains_per_part.times(self.grains.size);
        if number == 0 {
            Stretch::even(
                Wide::ZERO,
                middle,
                size.plus(self.grains.size),
                self.longer_parts,
                self.longer_parts,
            )
        } else {
            let shorter_parts = self.parts.wrapping_sub(self.longer_parts);
            Stretch::even(
                middle,
                self.grains.items,
                size,
                shorter_parts,
                shorter_parts,
            )
        }
    }
}

split!(Balanced, |split| split.parts);
