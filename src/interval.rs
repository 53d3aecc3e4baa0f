//! Half-open intervals, and lists of them.

use core::ops::Range;
use core::{fmt, slice};

use crate::int::{fit, non_negative};
use crate::num::Num;
use crate::{Argument, Error, Int, Quantity};

/// The numbers from `start` up to, but not including, `end`.
///
/// Unlike a [`Range`] it is `Copy`, and it is laid out as a C struct of two integers, so a table of
/// intervals can go to C or to a DMA engine as it is. Planners refuse an interval that is negative
/// or reversed, and never return one.
///
/// # Example
/// ```
/// use tileplan::Interval;
///
/// let rows = Interval::new(1u32, 3);
/// assert_eq!((rows.len(), rows.is_empty(), rows.contains(3)), (2, false, false));
/// assert_eq!(rows.to_range(), 1..3);
/// assert_eq!(rows.intersection(2..8), 2..3);
/// assert!(rows.into_iter().eq([1, 2]));
///
/// let mut matrix = [0, 0, 10, 11, 20, 21, 0, 0];
/// let elements = rows.scale(2)?;
/// assert_eq!(elements.slice(&matrix)?, [10, 11, 20, 21]);
/// elements.slice_mut(&mut matrix)?.fill(0);
///
/// let compact: Interval<u8> = elements.cast()?;
/// assert_eq!(compact, 2..6);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Interval<T = usize> {
    /// The first number in the interval.
    pub start: T,
    /// The first number after it.
    pub end: T,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl<T: Int> Interval<T> {
    /// The interval `start..end`.
    #[inline]
    #[must_use]
    pub const fn new(start: T, end: T) -> Self {
        Self { start, end }
    }

    /// How many numbers it holds: 0 if it is reversed, and at most `T::MAX`.
    #[inline]
    #[must_use]
    pub fn len(self) -> T {
        self.end.max(self.start).saturating_sub(self.start)
    }

    /// Whether it holds no number.
    #[inline]
    #[must_use]
    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether it holds `number`.
    #[inline]
    #[must_use]
    pub fn contains(self, number: T) -> bool {
        self.start <= number && number < self.end
    }

    /// The numbers that both hold. If there are none, it is empty, at the greater of the starts.
    #[inline]
    #[must_use]
    pub fn intersection(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let start = self.start.max(other.start);
        Self::new(start, self.end.min(other.end).max(start))
    }

    /// The same numbers as a [`Range`].
    #[inline]
    #[must_use]
    pub const fn to_range(self) -> Range<T> {
        self.start..self.end
    }

    /// Both ends multiplied by `factor`: from rows to elements, or from elements to bytes.
    ///
    /// # Errors
    /// If a value is negative, the interval is reversed, or the new end does not fit `T`.
    pub fn scale(self, factor: T) -> Result<Self, Error> {
        let (start, end) = self.checked(Argument::Interval)?;
        let factor = Num::new(non_negative(factor, Argument::Factor)?);
        let end = end
            .checked_mul(factor)
            .ok_or(Error::Overflow(Quantity::IntervalEnd))?;
        Ok(Self::between(start * factor, end))
    }

    /// The same interval in another integer type.
    ///
    /// # Errors
    /// If the interval is negative or reversed, or its end does not fit `U`.
    pub fn cast<U: Int>(self) -> Result<Interval<U>, Error> {
        let (start, end) = self.checked(Argument::Interval)?;
        let end = fit(end.wide(), Quantity::IntervalEnd)?;
        Ok(Interval::new(U::from_wide(start.wide()), end))
    }

    /// The part of `data` that the interval covers.
    ///
    /// # Errors
    /// If the interval is negative or reversed, or ends past `data`.
    pub fn slice<X>(self, data: &[X]) -> Result<&[X], Error> {
        let (start, end) = self.within(data.len() as u64)?;
        Ok(data.get(start.index()..end.index()).unwrap_or_default())
    }

    /// The part of `data` that the interval covers, to write to.
    ///
    /// # Errors
    /// If the interval is negative or reversed, or ends past `data`.
    pub fn slice_mut<X>(self, data: &mut [X]) -> Result<&mut [X], Error> {
        let (start, end) = self.within(data.len() as u64)?;
        Ok(data.get_mut(start.index()..end.index()).unwrap_or_default())
    }

    #[inline(always)]
    pub(crate) fn between(start: Num<T>, end: Num<T>) -> Self {
        Self::new(start.value(), end.value())
    }

    /// The ends of an interval that has been checked.
    #[inline(always)]
    pub(crate) fn ends(self) -> (Num<T>, Num<T>) {
        (Num::of(self.start), Num::of(self.end))
    }

    #[inline]
    pub(crate) fn checked(self, argument: Argument) -> Result<(Num<T>, Num<T>), Error> {
        non_negative(self.start | self.end, argument)?;
        if self.end < self.start {
            return Err(Error::Reversed(argument));
        }
        Ok(self.ends())
    }

    #[inline]
    pub(crate) fn within(self, len: u64) -> Result<(Num<T>, Num<T>), Error> {
        let (start, end) = self.checked(Argument::Interval)?;
        if end.wide() > len {
            return Err(Error::PastEnd { len });
        }
        Ok((start, end))
    }
}

impl<T: Int> From<Range<T>> for Interval<T> {
    fn from(range: Range<T>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl<T: Int> From<&Interval<T>> for Interval<T> {
    fn from(interval: &Self) -> Self {
        *interval
    }
}

impl<T: Int> From<Interval<T>> for Range<T> {
    fn from(interval: Interval<T>) -> Self {
        interval.to_range()
    }
}

impl<T: Int> IntoIterator for Interval<T>
where
    Range<T>: Iterator<Item = T>,
{
    type Item = T;
    type IntoIter = Range<T>;

    fn into_iter(self) -> Range<T> {
        self.to_range()
    }
}

impl<T: Int> PartialEq<Range<T>> for Interval<T> {
    fn eq(&self, range: &Range<T>) -> bool {
        self.to_range() == *range
    }
}

/// One interval serves wherever a list of them is asked for.
impl<T> AsRef<[Interval<T>]> for Interval<T> {
    fn as_ref(&self) -> &[Self] {
        slice::from_ref(self)
    }
}

impl<T: fmt::Debug> fmt::Debug for Interval<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (&self.start..&self.end).fmt(f)
    }
}

impl<T: fmt::Display> fmt::Display for Interval<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::padded(f, &|out| write!(out, "{}..{}", self.start, self.end))
    }
}

#[cfg(feature = "defmt")]
impl<T: defmt::Format> defmt::Format for Interval<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{}..{}", self.start, self.end);
    }
}

/// A borrowed list of intervals: a reference to a slice, array or vector of them, or a
/// [`Region`](crate::regions::Region). The trait is sealed.
pub trait Intervals<T: Int>: Copy + IntervalSource<T> {}

pub trait IntervalSource<T: Int> {
    #[doc(hidden)]
    fn interval_count(&self) -> usize;
    /// The intervals at `positions`, which must be in the list.
    #[doc(hidden)]
    fn window(&self, positions: Range<usize>) -> impl Iterator<Item = Interval<T>>;
}

impl<T: Int, L: AsRef<[Interval<T>]> + ?Sized> Intervals<T> for &L {}

impl<T: Int, L: AsRef<[Interval<T>]> + ?Sized> IntervalSource<T> for &L {
    fn interval_count(&self) -> usize {
        L::as_ref(self).len()
    }

    fn window(&self, positions: Range<usize>) -> impl Iterator<Item = Interval<T>> {
        L::as_ref(self)
            .get(positions)
            .unwrap_or_default()
            .iter()
            .copied()
    }
}
