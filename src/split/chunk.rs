use super::{ClosedForm, Grains, Stretch, nonzero, split};
use crate::error::attempt;
use crate::int::non_negative;
use crate::num::Wide;
use crate::{Argument, Error, Int, Quantity};

/// A [`Split`](super::Split) whose parts have one size, until the items run out.
///
/// The parts in turn take `⌈grains / parts⌉` grains, so one part may be short, and any after it
/// are idle. At grain 1 these are the sizes of PyTorch's DTensor, and of `torch.chunk`, which
/// leaves out the idle parts. [`Balanced`](super::Balanced) shares the same items more evenly.
///
/// # Example
/// ```
/// use tileplan::{prelude::*, split::Chunk};
///
/// let split = Chunk::new(4096u32, 3)?;
/// assert!(split.iter().map(|part| part.len()).eq([1366, 1366, 1364]));
///
/// // There are more items than parts, and yet the last part is idle.
/// assert!(Chunk::new(9u32, 4)?.iter().eq([0..3, 3..6, 6..9, 9..9]));
/// assert!(Chunk::new(80u32, 2)?.grain(16)?.iter().eq([0..48, 48..80]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Chunk<T> {
    /// Each of these is one busy part.
    chunks: Grains<T>,
    parts: usize,
    /// Zero if the caller gave the number of parts.
    max_size: Wide<T>,
}

impl<T: Int> Chunk<T> {
    /// Splits `items` over `parts` at grain 1, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `items` is negative or `parts` is 0.
    #[inline]
    pub fn new(items: T, parts: usize) -> Result<Self, Error> {
        Self::from_wide(non_negative(items, Argument::Items)?, parts, 1)
    }

    /// Splits `items` into parts of at most `max_size` items, in constant time.
    ///
    /// Each part takes as many whole grains as fit `max_size`, and there are as many parts as that
    /// needs. None is idle, so with no items there are no parts.
    ///
    /// ```
    /// use tileplan::{prelude::*, split::Chunk};
    ///
    /// let split = Chunk::from_max_size(60u32, 20)?;
    /// assert_eq!(split.parts(), 3);
    /// assert!(split.grain(8)?.iter().map(|part| part.len()).eq([16, 16, 16, 12]));
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `items` is negative, `max_size` is not positive, or the number of parts does not fit
    /// `usize`.
    #[inline]
    pub fn from_max_size(items: T, max_size: T) -> Result<Self, Error> {
        let items = non_negative(items, Argument::Items)?;
        Self::from_wide_max_size(items, non_negative(max_size, Argument::MaxSize)?, 1)
    }

    /// Cuts only at multiples of `grain`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `grain` is not positive. After [`from_max_size`](Self::from_max_size), also if `grain`
    /// is above that size, or the number of parts no longer fits `usize`.
    #[inline]
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        let (items, grain) = (self.chunks.items, non_negative(grain, Argument::Grain)?);
        match self.max_size.get() {
            0 => Self::from_wide(items.get(), self.parts, grain),
            max_size => Self::from_wide_max_size(items.get(), max_size, grain),
        }
    }

    #[inline]
    pub(crate) const fn from_wide(items: u64, parts: usize, grain: u64) -> Result<Self, Error> {
        attempt!(nonzero(parts as u64, Argument::Parts));
        attempt!(nonzero(grain, Argument::Grain));
        let grains = Grains::new(Wide::new(items), Wide::new(grain));
        // `start` clips to the items, where rounding up to a whole grain could overflow.
        let size = grains.start(grains.count.over_rounding_up(Wide::count(parts)));
        Ok(Self {
            chunks: Grains::new(grains.items, size.max(Wide::ONE)),
            parts,
            max_size: Wide::ZERO,
        })
    }

    #[inline]
    pub(crate) const fn from_wide_max_size(
        items: u64,
        max_size: u64,
        grain: u64,
    ) -> Result<Self, Error> {
        attempt!(nonzero(max_size, Argument::MaxSize));
        attempt!(nonzero(grain, Argument::Grain));
        if max_size < grain {
            return Err(Error::SizeBelowGrain);
        }
        let (max_size, grain) = (Wide::new(max_size), Wide::new(grain));
        let chunks = Grains::new(Wide::new(items), max_size.over(grain).times(grain));
        if chunks.count.get() > usize::MAX as u64 {
            return Err(Error::Overflow(Quantity::TableLen));
        }
        Ok(Self {
            chunks,
            parts: chunks.count.index(),
            max_size,
        })
    }

    #[inline]
    pub(crate) const fn part_count(&self) -> usize {
        self.parts
    }

    #[inline]
    pub(crate) const fn bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        self.chunks.bounds(part)
    }
}

impl<T: Int> ClosedForm<T> for Chunk<T> {
    #[inline]
    fn item_total(&self) -> Wide<T> {
        self.chunks.items
    }

    #[inline]
    fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        self.bounds(part)
    }

    #[inline]
    fn part_holding(&self, item: Wide<T>) -> usize {
        item.over(self.chunks.size).index()
    }

    #[inline]
    fn stretch(&self, _number: usize) -> Stretch<T> {
        let Grains { items, size, count } = self.chunks;
        Stretch::even(Wide::ZERO, items, size, count.index(), self.parts)
    }
}

split!(Chunk, |split| split.parts);
