//! A plain grid of blocks.

use super::checks::{non_negative_at, positive_at};
use super::loops::{Loop, intervals_at};
use crate::int::exact_len;
use crate::layout::Block;
use crate::num::Num;
use crate::storage::{List, list, numbered, plan_of_items};
use crate::{Argument, Error, Int, Quantity};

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
        exact_len(sizes.len(), rank, Argument::Sizes)?;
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
