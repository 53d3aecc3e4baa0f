//! The steps of a tiling.

use super::loops::intervals_at;
use super::{Piece, Tiling};
use crate::layout::PerAxis;
use crate::storage::{List, list};
use crate::{Error, Int, Interval};

/// The steps of a [`Tiling`], in the order of its loops. [Example](Step#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Steps<'a, T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6>(
    pub(super) &'a Tiling<T, MAX_RANK, MAX_OPERANDS>,
);

impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> List
    for Steps<'a, T, MAX_RANK, MAX_OPERANDS>
{
    type Item = Step<'a, T, MAX_RANK, MAX_OPERANDS>;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.grid.step_count
    }

    #[inline]
    fn item(&self, index: usize) -> Self::Item {
        let tiling = self.0;
        Step { tiling, index }
    }
}

list!(
    view ['a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize]
    Steps<'a, T, MAX_RANK, MAX_OPERANDS>, Step<'a, T, MAX_RANK, MAX_OPERANDS>, "steps"
);

/// One block of a nest to compute. It is two words, and works out what is asked of it.
///
/// # Example
/// ```
/// use tileplan::tiling::{INPUT, Nest, OUTPUT, Tiling, product::{K, M}};
///
/// let nest = Nest::<u32>::matrix_product([20, 8, 100], 1, 4)?;
/// let tiling = Tiling::new(&nest, &[16, 8, 64], &[M, K])?;
/// let step = tiling.steps().get(3).unwrap();
/// assert_eq!((step.index(), step.operands().count()), (3, 4));
/// assert_eq!(step.intervals(), [16..20, 0..8, 64..100]);
/// assert!(!step.starts_reduction() && step.ends_reduction());
///
/// let input = step.operand(INPUT)?;
/// assert_eq!(input.block().intervals(), [16..20, 64..100]);
/// assert!(input.is_loaded() && input.may_load_early() && step.operand(OUTPUT)?.is_stored());
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Step<'a, T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    pub(super) tiling: &'a Tiling<T, MAX_RANK, MAX_OPERANDS>,
    pub(super) index: usize,
}

/// Each method takes constant time unless it says more, and is in the [example](Self#example).
impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize>
    Step<'a, T, MAX_RANK, MAX_OPERANDS>
{
    /// Its position among the steps.
    #[inline]
    #[must_use]
    pub const fn index(&self) -> usize {
        self.index
    }

    /// Its interval of each axis of the nest, in O(rank). This is not a
    /// [`Block`](crate::layout::Block), since the product of the lengths need not fit `T`.
    #[inline]
    #[must_use]
    pub fn intervals(&self) -> PerAxis<Interval<T>, MAX_RANK> {
        PerAxis {
            values: intervals_at(&self.tiling.grid.loops, self.index),
            rank: self.tiling.nest.rank,
        }
    }

    /// Whether it is the first step on its block of the outputs, and so clears the accumulator.
    #[inline]
    #[must_use]
    pub fn starts_reduction(&self) -> bool {
        self.index % self.tiling.grid.reduction_period == 0
    }

    /// Whether it is the last step on its block of the outputs, and so writes the result.
    #[inline]
    #[must_use]
    pub fn ends_reduction(&self) -> bool {
        self.index.wrapping_add(1) % self.tiling.grid.reduction_period == 0
    }

    /// What it uses of the operand with this number.
    ///
    /// # Errors
    /// If the nest has no such operand.
    #[inline]
    pub fn operand(&self, operand: usize) -> Result<Piece<'a, T, MAX_RANK, MAX_OPERANDS>, Error> {
        Piece::new(*self, operand).ok_or(Error::NoSuchOperand { operand })
    }

    /// What it uses of each operand, in the order of their numbers.
    #[inline]
    pub const fn operands(&self) -> Pieces<'a, T, MAX_RANK, MAX_OPERANDS> {
        Pieces {
            step: *self,
            next: 0,
        }
    }
}

/// The iterator of [`Step::operands`]. All of it takes O(`MAX_OPERANDS`).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct Pieces<'a, T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    step: Step<'a, T, MAX_RANK, MAX_OPERANDS>,
    next: usize,
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Iterator
    for Pieces<'a, T, MAX_RANK, MAX_OPERANDS>
{
    type Item = Piece<'a, T, MAX_RANK, MAX_OPERANDS>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let piece = (self.next..MAX_OPERANDS).find_map(|operand| Piece::new(self.step, operand))?;
        self.next = piece.operand().wrapping_add(1);
        Some(piece)
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> core::iter::FusedIterator
    for Pieces<'_, T, MAX_RANK, MAX_OPERANDS>
{
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> core::fmt::Debug
    for Step<'_, T, MAX_RANK, MAX_OPERANDS>
{
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Step")
            .field("index", &self.index)
            .field("intervals", &self.intervals())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl<T: Int + defmt::Format, const MAX_RANK: usize, const MAX_OPERANDS: usize> defmt::Format
    for Step<'_, T, MAX_RANK, MAX_OPERANDS>
{
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(
            f,
            "Step {{ index: {}, intervals: {} }}",
            self.index,
            self.intervals()
        );
    }
}
