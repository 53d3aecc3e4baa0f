//! An axis covered by pieces that overlap.

use super::loops::over_rounding_up;
use crate::int::{fit, non_negative, positive};
use crate::num::Num;
use crate::storage::{List, list, plan_of_items};
use crate::{Argument, Error, Int, Interval, Quantity};

/// The fewest intervals of one size and overlap that cover an axis, with the last cut short.
///
/// This is how a large image is cut for a detector, or a recording for a speech model. An input no
/// longer than the size is one interval.
///
/// # Example
/// ```
/// use tileplan::tiling::Overlapping;
///
/// let columns = Overlapping::new(1920u32, 1056, 105)?;
/// assert!(columns.iter().eq([0..1056, 951..1920]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Overlapping<T: Int> {
    len: Num<T>,
    size: Num<T>,
    advance: Num<T>,
    count: usize,
}

impl<T: Int> Overlapping<T> {
    /// Covers `0..len`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::OverlapTooLarge`] unless `overlap` is below `size`. Also if a value is negative,
    /// `size` is 0, or the number of intervals does not fit `usize`.
    pub fn new(len: T, size: T, overlap: T) -> Result<Self, Error> {
        let len = Num::new(non_negative(len, Argument::Len)?);
        let size = Num::new(positive(size, Argument::Size)?);
        let overlap = Num::<T>::new(non_negative(overlap, Argument::Overlap)?);
        if overlap >= size {
            return Err(Error::OverlapTooLarge);
        }
        let advance = size - overlap;
        let count = over_rounding_up(len.saturating_sub(size), advance) + Num::one();
        Ok(Self {
            len,
            size,
            advance,
            count: fit(count.wide(), Quantity::TableLen)?,
        })
    }
}

impl<T: Int> List for Overlapping<T> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn item(&self, position: usize) -> Interval<T> {
        let start = Num::of(position) * self.advance;
        Interval::between(start, start + self.size.min(self.len - start))
    }
}

list!(view [T: Int] Overlapping<T>, Interval<T>, "intervals");
plan_of_items!([T: Int] Overlapping<T>, Interval<T>);
