//! Loops over blocks, and the plain grid that is nothing more.

use crate::int::fit;
use crate::layout::Block;
use crate::num::Num;
use crate::storage::{List, list, numbered, plan_of_items};
use crate::{Argument, Error, Int, Interval, Quantity};

#[inline]
pub(super) fn over_rounding_up<T: Int>(value: Num<T>, divisor: Num<T>) -> Num<T> {
    let (quotient, remainder) = value.div_rem(divisor);
    quotient + remainder.min(Num::one())
}

/// Zero for a zero divisor, which no loop has.
#[inline(always)]
pub(super) fn div_rem(value: usize, divisor: usize) -> (usize, usize) {
    let (quotient, remainder) = Num::<usize>::of(value).div_rem(Num::of(divisor));
    (quotient.index(), remainder.index())
}

/// Entry `position` of the list `argument`, once it is known not to be negative.
#[inline]
pub(super) fn non_negative_at<T: Int>(
    value: T,
    argument: Argument,
    position: usize,
) -> Result<Num<T>, Error> {
    if value < T::zero() {
        return Err(Error::NegativeAt { argument, position });
    }
    Ok(Num::of(value))
}

#[inline]
pub(super) fn positive_at<T: Int>(
    value: T,
    argument: Argument,
    position: usize,
) -> Result<Num<T>, Error> {
    if value.is_zero() {
        return Err(Error::ZeroAt { argument, position });
    }
    non_negative_at(value, argument, position)
}

#[inline]
pub(super) fn same_len(len: usize, expected: usize, argument: Argument) -> Result<(), Error> {
    if len != expected {
        let expected = expected as u64;
        return Err(Error::WrongLen { argument, expected });
    }
    Ok(())
}

/// The loop over one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Loop<T: Int> {
    pub(super) extent: Num<T>,
    pub(super) size: Num<T>,
    /// The steps that it stays on one block, if it is cut.
    pub(super) period: usize,
    count: usize,
}

impl<T: Int> Loop<T> {
    #[inline]
    pub(super) fn new(extent: Num<T>, size: Num<T>) -> Self {
        Self {
            extent,
            size: size.min(extent),
            period: 1,
            count: 1,
        }
    }

    /// Puts the loop around `steps` steps, and returns how many there are then.
    #[inline]
    pub(super) fn enclose(&mut self, steps: usize) -> Result<usize, Error> {
        let count = over_rounding_up(self.extent, self.size);
        (self.period, self.count) = (steps, fit(count.wide(), Quantity::Steps)?);
        let steps = steps.checked_mul(self.count);
        steps.ok_or(Error::Overflow(Quantity::Steps))
    }

    #[inline(always)]
    pub(super) fn at(&self, step: usize) -> (Num<T>, Num<T>) {
        if self.count <= 1 {
            return (Num::zero(), self.extent);
        }
        let position = div_rem(div_rem(step, self.period).0, self.count).1;
        let start = Num::of(position) * self.size;
        (start, start + self.size.min(self.extent - start))
    }
}

/// A tensor cut into a grid of blocks of one size, in row-major order.
///
/// The last block along an axis may be short. Finding a block takes O(rank).
///
/// # Example
/// ```
/// use tileplan::tiling::Blocks;
///
/// let blocks = Blocks::<u32, 2>::new(&[100, 64], &[48, 32])?;
/// assert_eq!(blocks.len(), 6);
/// assert_eq!(blocks.get(5).unwrap().intervals(), [96..100, 32..64]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Blocks<T: Int, const MAX_RANK: usize = 4> {
    loops: [Loop<T>; MAX_RANK],
    rank: usize,
    count: usize,
}

impl<T: Int, const MAX_RANK: usize> Blocks<T, MAX_RANK> {
    /// Cuts `shape` into blocks of `sizes`, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes or not one size for each, a length is negative, a size
    /// is not positive, a block's elements do not fit `T`, or the number of blocks does not fit
    /// `usize`.
    pub fn new(shape: &[T], sizes: &[T]) -> Result<Self, Error> {
        let rank = shape.len();
        same_len(sizes.len(), rank, Argument::Sizes)?;
        let mut loops = [Loop::default(); MAX_RANK];
        let used = loops.get_mut(..rank).ok_or(Error::RankTooHigh { rank })?;
        for (axis, (slot, (&len, &size))) in numbered(used.iter_mut().zip(shape.iter().zip(sizes)))
        {
            let len = non_negative_at(len, Argument::Shape, axis)?;
            *slot = Loop::new(len, positive_at(size, Argument::Sizes, axis)?);
        }
        let mut count = 0;
        if !shape.contains(&T::zero()) {
            let mut elements = Num::<T>::one();
            count = 1;
            for axis in used.iter_mut().rev() {
                count = axis.enclose(count)?;
                let product = elements.checked_mul(axis.size);
                elements = product.ok_or(Error::Overflow(Quantity::Elements))?;
            }
        }
        Ok(Self { loops, rank, count })
    }
}

/// The interval of each of `loops` at `step`.
#[inline]
pub(super) fn intervals_at<T: Int, const MAX_RANK: usize>(
    loops: &[Loop<T>; MAX_RANK],
    step: usize,
) -> [Interval<T>; MAX_RANK] {
    let mut intervals = [Interval::default(); MAX_RANK];
    for (interval, axis) in intervals.iter_mut().zip(loops) {
        let (start, end) = axis.at(step);
        *interval = Interval::between(start, end);
    }
    intervals
}

impl<T: Int, const MAX_RANK: usize> List for Blocks<T, MAX_RANK> {
    type Item = Block<T, MAX_RANK>;

    #[inline]
    fn item_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn item(&self, position: usize) -> Self::Item {
        Block::from_parts(intervals_at(&self.loops, position), self.rank)
    }
}

list!(view [T: Int, const MAX_RANK: usize] Blocks<T, MAX_RANK>, Block<T, MAX_RANK>, "blocks");
plan_of_items!([T: Int, const MAX_RANK: usize] Blocks<T, MAX_RANK>, Block<T, MAX_RANK>);
