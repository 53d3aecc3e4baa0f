use super::stretch::Rounding;
use super::{ClosedForm, Stretch, nonzero, split};
use crate::error::attempt;
use crate::int::non_negative;
use crate::num::Wide;
use crate::{Argument, Error, Int};

/// A [`Split`](super::Split) that scatters the longer parts, and any idle ones, evenly.
///
/// Item `i` belongs to part `⌊i × parts / items⌋`.
///
/// # Example
/// ```
/// use tileplan::{prelude::*, split::Spread};
///
/// let split = Spread::new(3u32, 8)?;
/// assert!(split.iter().map(|part| part.len()).eq([1, 0, 1, 0, 0, 1, 0, 0]));
/// assert_eq!(split.owner(2), Some(5));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Spread<T> {
    pub(super) items: Wide<T>,
    pub(super) parts: usize,
}

impl<T: Int> Spread<T> {
    /// Spreads `items` over `parts`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `items` is negative or `parts` is 0.
    #[inline]
    pub fn new(items: T, parts: usize) -> Result<Self, Error> {
        Self::from_wide(non_negative(items, Argument::Items)?, parts)
    }

    #[inline]
    pub(crate) const fn from_wide(items: u64, parts: usize) -> Result<Self, Error> {
        attempt!(nonzero(parts as u64, Argument::Parts));
        Ok(Self {
            items: Wide::new(items),
            parts,
        })
    }

    #[inline]
    pub(crate) const fn bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        (self.start(part), self.start(part.wrapping_add(1)))
    }

    const fn start(&self, part: usize) -> Wide<T> {
        Wide::count(part).scaled_rounding_up(Wide::count(self.parts), self.items)
    }

    /// Its own parts, followed by idle ones up to `parts`.
    #[inline]
    pub(super) fn padded_stretch(&self, parts: usize) -> Stretch<T> {
        Stretch::rounded(
            self.items,
            self.items,
            Wide::ONE,
            Rounding::Up,
            self.parts,
            parts,
        )
    }
}

impl<T: Int> ClosedForm<T> for Spread<T> {
    #[inline]
    fn item_total(&self) -> Wide<T> {
        self.items
    }

    #[inline]
    fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        self.bounds(part)
    }

    #[inline]
    fn part_holding(&self, item: Wide<T>) -> usize {
        item.scaled(self.items, Wide::count(self.parts)).index()
    }

    #[inline]
    fn stretch(&self, _number: usize) -> Stretch<T> {
        self.padded_stretch(self.parts)
    }
}

split!(Spread, |split| split.parts);
