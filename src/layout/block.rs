use core::fmt;

use super::view::count_elements;
use super::{PerAxis, View};
use crate::int::exact_len;
use crate::num::Num;
use crate::storage::numbered;
use crate::{Argument, Error, Int, Interval};

/// A box of a tensor's elements: one interval for each axis.
///
/// `MAX_RANK` is the most axes that the block can have, as for a [`View`]. No interval is negative
/// or reversed, and the number of elements fits `T`. Rank 0 is one element.
///
/// # Example
/// ```
/// use tileplan::layout::{Block, View};
///
/// let mine = Block::<u32, 2>::new([4..8, 0..6])?;
/// assert_eq!((mine.rank(), mine.elements()), (2, 24));
/// assert_eq!([mine.start(), mine.shape()], [[4, 0], [4, 6]]);
/// assert!(mine.contains(&[4, 5]) && Block::<u32, 2>::whole(&[8, 6])?.contains_block(&mine));
///
/// // The part of a neighbour's block that I hold, and where it lies in my own buffer.
/// let shared = mine.intersection(&Block::new([6..12, 3..9])?)?;
/// assert_eq!(shared.intervals(), [6..8, 3..6]);
/// let local = shared.relative_to(&mine)?;
/// assert_eq!(local.to_string(), "[2..4, 3..6]");
///
/// let memory = mine.view().at_offset(100)?.block(&local)?;
/// assert_eq!((memory.shape(), memory.offset()), (&[2, 3][..], 115));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[must_use]
pub struct Block<T, const MAX_RANK: usize>(pub(crate) PerAxis<Interval<T>, MAX_RANK>);

/// Every method takes O(rank) at most, and is in the [example](Self#example).
impl<T: Int, const MAX_RANK: usize> Block<T, MAX_RANK> {
    /// A block of these ranges or intervals, outermost axis first.
    ///
    /// # Errors
    /// If there are more than `MAX_RANK`, one is negative or reversed, or the number of elements
    /// does not fit `T`.
    pub fn new(intervals: impl IntoIterator<Item: Into<Interval<T>>>) -> Result<Self, Error> {
        Self::checked(intervals.into_iter().map(Into::into), Argument::Block)
    }

    /// All of a tensor of this shape.
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes, a length is negative, or the number of elements does
    /// not fit `T`.
    pub fn whole(shape: &[T]) -> Result<Self, Error> {
        let axes = shape.iter().map(|&len| Interval::new(T::zero(), len));
        Self::checked(axes, Argument::Shape)
    }

    /// The number of axes.
    #[inline]
    #[must_use]
    pub const fn rank(&self) -> usize {
        self.0.rank
    }

    /// The interval of each axis.
    #[inline]
    #[must_use]
    pub fn intervals(&self) -> &[Interval<T>] {
        &self.0
    }

    /// The length of each axis.
    #[inline]
    #[must_use]
    pub fn shape(&self) -> PerAxis<T, MAX_RANK> {
        self.per_axis(|start, end| end - start)
    }

    /// The coordinates of its first element.
    #[inline]
    #[must_use]
    pub fn start(&self) -> PerAxis<T, MAX_RANK> {
        self.per_axis(|start, _| start)
    }

    /// The number of elements.
    #[inline]
    #[must_use]
    pub fn elements(&self) -> T {
        let lens = self.0.iter().map(|interval| Num::<T>::of(interval.len()));
        // It wraps only on the way to a length of 0.
        lens.fold(Num::<T>::one(), Num::wrapping_mul).value()
    }

    /// Whether it has no elements.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.iter().any(|interval| interval.is_empty())
    }

    /// Whether it holds the element with these coordinates. It holds none of another rank.
    #[must_use]
    pub fn contains(&self, point: &[T]) -> bool {
        point.len() == self.rank()
            && self
                .0
                .iter()
                .zip(point)
                .all(|(interval, &at)| interval.contains(at))
    }

    /// Whether it holds every element of `other`. It holds any empty block of its own rank.
    #[must_use]
    pub fn contains_block(&self, other: &Self) -> bool {
        other.rank() == self.rank() && (other.is_empty() || other.relative_to(self).is_ok())
    }

    /// The elements that both hold. It [is empty](Self::is_empty) if they do not meet.
    ///
    /// # Errors
    /// If the ranks differ.
    pub fn intersection(&self, other: &Self) -> Result<Self, Error> {
        exact_len(other.rank(), self.rank(), Argument::Block)?;
        let mut shared = *self;
        for (interval, other) in shared.0.values.iter_mut().zip(other.intervals()) {
            *interval = interval.intersection(other);
        }
        Ok(shared)
    }

    /// The same elements, with coordinates that count from the start of `outer`.
    ///
    /// # Errors
    /// If the ranks differ, or an interval reaches outside that of `outer`.
    pub fn relative_to(&self, outer: &Self) -> Result<Self, Error> {
        exact_len(self.rank(), outer.rank(), Argument::Block)?;
        let mut local = *self;
        for (axis, (interval, outer)) in numbered(local.0.values.iter_mut().zip(outer.intervals()))
        {
            if interval.start < outer.start || interval.end > outer.end {
                return Err(Error::BlockOutside { axis });
            }
            let ((start, end), origin) = (interval.ends(), Num::of(outer.start));
            *interval = Interval::between(start - origin, end - origin);
        }
        Ok(local)
    }

    /// The block stored by itself: contiguous and row-major, at the start of buffer 0.
    #[inline]
    pub fn view(&self) -> View<T, MAX_RANK> {
        View::contiguous(self.shape())
    }

    /// The caller has made sure of what [`Block`] promises for the first `rank` intervals.
    #[inline(always)]
    pub(crate) const fn from_parts(values: [Interval<T>; MAX_RANK], rank: usize) -> Self {
        Self(PerAxis { values, rank })
    }

    fn checked(
        mut intervals: impl Iterator<Item = Interval<T>>,
        argument: Argument,
    ) -> Result<Self, Error> {
        let mut block = Self::default();
        for (position, (slot, interval)) in numbered(block.0.values.iter_mut().zip(&mut intervals))
        {
            if interval.start | interval.end < T::zero() {
                return Err(Error::NegativeAt { argument, position });
            }
            if interval.end < interval.start {
                return Err(Error::ReversedAt { argument, position });
            }
            (*slot, block.0.rank) = (interval, position.wrapping_add(1));
        }
        if block.rank() == MAX_RANK && intervals.next().is_some() {
            let rank = MAX_RANK
                .saturating_add(1)
                .saturating_add(intervals.size_hint().0);
            return Err(Error::RankTooHigh { rank });
        }
        count_elements(&block.shape())?;
        Ok(block)
    }

    #[inline(always)]
    fn per_axis(&self, figure: impl Fn(Num<T>, Num<T>) -> Num<T>) -> PerAxis<T, MAX_RANK> {
        let mut values = [T::zero(); MAX_RANK];
        for (value, interval) in values.iter_mut().zip(&self.0.values) {
            *value = figure(Num::of(interval.start), Num::of(interval.end)).value();
        }
        PerAxis {
            values,
            rank: self.rank(),
        }
    }
}

/// The block of rank 0, to fill a new table with.
impl<T: Int, const MAX_RANK: usize> Default for Block<T, MAX_RANK> {
    fn default() -> Self {
        Self::from_parts([Interval::default(); MAX_RANK], 0)
    }
}

impl<T: fmt::Debug, const MAX_RANK: usize> fmt::Debug for Block<T, MAX_RANK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl<T: defmt::Format, const MAX_RANK: usize> defmt::Format for Block<T, MAX_RANK> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.0.format(f);
    }
}

impl<T: fmt::Display, const MAX_RANK: usize> fmt::Display for Block<T, MAX_RANK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::padded(f, &|out| {
            out.write_str("[")?;
            for (axis, interval) in numbered(self.0.iter()) {
                write!(out, "{}{interval}", if axis > 0 { ", " } else { "" })?;
            }
            out.write_str("]")
        })
    }
}
