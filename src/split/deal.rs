use super::stretch::Rounding;
use super::{ClosedForm, Grains, Stretch, split};
use crate::int::{non_negative, positive};
use crate::num::Wide;
use crate::{Argument, Error, Int};

/// A [`Split`](super::Split) that leaves parts idle unless they make the largest part smaller.
///
/// Use it where each busy part has a cost of its own, such as starting a core. With `g` grains, the
/// largest part has `load = ⌈g / parts⌉` of them, or more if that is needed to give each part its
/// minimum. Only the first `n = ⌈g / load⌉` parts get items, and part `p` starts at grain
/// `⌊p × g / n⌋`. This is the rule of PopLibs' `splitRegions` and `calcLinearTileMapping`.
///
/// # Example
/// ```
/// use tileplan::{prelude::*, split::Deal};
///
/// let split = Deal::new(42u32, 8)?.grain(4)?.min_per_part(6)?;
/// assert!(split.iter().map(|part| part.len()).eq([8, 12, 12, 10, 0, 0, 0, 0]));
/// assert_eq!(split.active_parts(), 4);
/// assert_eq!(split.without_idle_parts().parts(), 4);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Deal<T> {
    grains: Grains<T>,
    min_per_part: Wide<T>,
    parts: usize,
    active: usize,
}

impl<T: Int> Deal<T> {
    /// Deals `items` to at most `parts` parts, at grain 1 and with no minimum, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `items` is negative or `parts` is 0.
    #[inline]
    pub fn new(items: T, parts: usize) -> Result<Self, Error> {
        let items = Wide::new(non_negative(items, Argument::Items)?);
        positive(parts, Argument::Parts)?;
        Ok(Self::dealt(items, Wide::ONE, Wide::ZERO, parts))
    }

    /// Cuts only at multiples of `grain`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `grain` is not positive.
    #[inline]
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        let grain = Wide::new(positive(grain, Argument::Grain)?);
        Ok(Self::dealt(
            self.grains.items,
            grain,
            self.min_per_part,
            self.parts,
        ))
    }

    /// Uses fewer parts, so that each has at least this many items, in constant time.
    /// [Example](Self#example).
    ///
    /// The minimum is counted in whole grains, so a short last grain can leave the last part under
    /// it. So can having fewer items than that in all.
    ///
    /// # Errors
    /// If `min_per_part` is negative.
    #[inline]
    pub fn min_per_part(self, min_per_part: T) -> Result<Self, Error> {
        let min_per_part = Wide::new(non_negative(min_per_part, Argument::MinPerPart)?);
        Ok(Self::dealt(
            self.grains.items,
            self.grains.size,
            min_per_part,
            self.parts,
        ))
    }

    /// How many parts have items, in constant time. They come first. [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn active_parts(&self) -> usize {
        self.active
    }

    /// The same split with its active parts only, in constant time. With no items that is no parts.
    /// Call it last, since the other steps change which parts are idle. [Example](Self#example).
    #[inline]
    pub fn without_idle_parts(self) -> Self {
        Self {
            parts: self.active,
            ..self
        }
    }

    // Inlined, only the last step of a chain such as `new(..)?.grain(..)?` divides.
    #[inline(always)]
    fn dealt(items: Wide<T>, grain: Wide<T>, min_per_part: Wide<T>, parts: usize) -> Self {
        let grains = Grains::new(items, grain);
        let least_grains = min_per_part.over_rounding_up(grain).max(Wide::ONE);
        let most_parts = grains
            .count
            .over(least_grains)
            .min(Wide::count(parts))
            .max(Wide::ONE);
        let load = grains.count.over_rounding_up(most_parts).max(Wide::ONE);
        Self {
            grains,
            min_per_part,
            parts,
            active: grains.count.over_rounding_up(load).index(),
        }
    }

    fn start(&self, part: usize) -> Wide<T> {
        if part >= self.active {
            return self.grains.items;
        }
        Wide::count(part)
            .scaled(Wide::count(self.active), self.grains.count)
            .times(self.grains.size)
    }
}

impl<T: Int> ClosedForm<T> for Deal<T> {
    #[inline]
    fn item_total(&self) -> Wide<T> {
        self.grains.items
    }

    #[inline]
    fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        (self.start(part), self.start(part.wrapping_add(1)))
    }

    #[inline]
    fn part_holding(&self, item: Wide<T>) -> usize {
        let next_grain = item.over(self.grains.size).plus(Wide::ONE);
        next_grain
            .scaled_rounding_up(self.grains.count, Wide::count(self.active))
            .minus(Wide::ONE)
            .index()
    }

    #[inline]
    fn stretch(&self, _number: usize) -> Stretch<T> {
        let Grains { items, size, count } = self.grains;
        Stretch::rounded(items, count, size, Rounding::Down, self.active, self.parts)
    }
}

split!(Deal, |split| split.parts);
