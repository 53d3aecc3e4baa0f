//! A nest with its sizes, its order and its slots.

use super::cost::Traffic;
use super::grid::{Grid, narrowed};
use super::{Nest, Schedule, Steps};
use crate::layout::PerAxis;
use crate::num::Num;
use crate::{Error, Int, Quantity};

/// A [`Nest`] cut into blocks, with a place in local memory for each.
///
/// [`Nest::fit`] searches for one. Its [`sizes`](Self::sizes) and [`order`](Self::order) are all
/// that [`new`](Self::new) needs to make it again, so firmware can leave out the search.
///
/// # Example
/// ```
/// use tileplan::tiling::{Nest, Tiling, product::{K, M, N}};
///
/// let nest = Nest::<u32>::matrix_product([128, 512, 512], 1, 4)?;
/// let found = nest.fit(16 << 10)?;
/// assert_eq!(Tiling::new(&nest, &found.sizes(), &found.order())?, found);
///
/// let by_hand = Tiling::new(&nest, &[32, 32, 64], &[M, N, K])?;
/// assert_eq!((by_hand.steps().len(), by_hand.footprint()), (512, 14_336));
/// assert_eq!(by_hand.bytes_moved()?, 2_162_688);
/// assert!(found.cost()? < by_hand.cost()?);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
#[repr(C)]
pub struct Tiling<T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    pub(super) grid: Grid<T, MAX_RANK, MAX_OPERANDS>,
    pub(super) nest: Nest<T, MAX_RANK, MAX_OPERANDS>,
}

/// Each method takes O(operands × rank) at most, and is in the [example](Self#example) or in the
/// [module's](super#example).
impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Tiling<T, MAX_RANK, MAX_OPERANDS> {
    /// Cuts each axis of `nest` into blocks of its entry in `sizes`, and loops over them in `order`,
    /// outermost first. An axis that is not cut may be left out of `order`.
    ///
    /// # Errors
    /// [`Error::BadBlockSize`] if a size cuts an axis off its grain, or one that must stay whole.
    /// [`Error::BadLoopOrder`] if an axis that is cut is missing, or is inside a reduction and not
    /// one itself. Also if there is no output, there is not one positive size for each axis, `order`
    /// repeats an axis or has an unknown one, the footprint or an operand's elements do
    /// not fit `T`, or the number of steps does not fit `usize`.
    ///
    /// With an [`engine`](Nest::engine), [`Error::OperandMisaligned`] if it can copy no tiling's
    /// blocks. Each operand's bytes must then fit `T` too, and the footprint `usize`.
    #[inline(always)]
    pub fn new(
        nest: &Nest<T, MAX_RANK, MAX_OPERANDS>,
        sizes: &[T],
        order: &[usize],
    ) -> Result<Self, Error> {
        // The nest is copied last, so that it goes straight to the caller's variable.
        let mut grid = Grid::blank();
        grid.cut(nest, sizes, order)?;
        Ok(Self { grid, nest: *nest })
    }

    /// The nest that was cut.
    #[inline]
    pub const fn nest(&self) -> &Nest<T, MAX_RANK, MAX_OPERANDS> {
        &self.nest
    }

    /// The size of a block along each axis. The last block may be shorter.
    #[must_use]
    pub fn sizes(&self) -> PerAxis<T, MAX_RANK> {
        PerAxis {
            values: self
                .grid
                .loops
                .map(|axis| axis.size.max(Num::one()).value()),
            rank: self.nest.rank,
        }
    }

    /// The axes that are cut, from the outermost loop to the innermost.
    #[inline]
    #[must_use]
    pub const fn order(&self) -> PerAxis<usize, MAX_RANK> {
        self.grid.order
    }

    /// The bytes of local memory that the slots take, from offset 0.
    #[inline]
    #[must_use]
    pub fn footprint(&self) -> T {
        self.grid.footprint.value()
    }

    /// The number of slots of all operands, which is above every [`tag`](super::Piece::tag).
    #[inline]
    #[must_use]
    pub const fn slot_count(&self) -> usize {
        self.grid.slot_count
    }

    /// The bytes that all loads and stores move.
    ///
    /// # Errors
    /// If that is `u64::MAX` or more.
    pub fn bytes_moved(&self) -> Result<u64, Error> {
        narrowed(self.traffic().bytes, Quantity::Cost)
    }

    /// The bytes moved, plus the [`row_cost`](Nest::row_cost) of each row that is moved and the
    /// [`step_cost`](Nest::step_cost) of each step.
    ///
    /// A block's rows are the product of its lengths in the dimensions before the last one that is
    /// cut. They are the separate stretches of memory that a DMA engine has to start.
    ///
    /// # Errors
    /// If that is `u64::MAX` or more.
    pub fn cost(&self) -> Result<u64, Error> {
        narrowed(self.traffic().cost, Quantity::Cost)
    }

    /// The steps, with random access.
    #[inline]
    pub const fn steps(&self) -> Steps<'_, T, MAX_RANK, MAX_OPERANDS> {
        Steps(self)
    }

    /// Every load, wait, computation and store, in an order that is safe.
    #[inline]
    pub const fn schedule(&self) -> Schedule<'_, T, MAX_RANK, MAX_OPERANDS> {
        Schedule::new(self)
    }

    fn traffic(&self) -> Traffic {
        if self.grid.step_count == 0 {
            return Traffic { bytes: 0, cost: 0 };
        }
        let counts = self.nest.counts(&self.grid.loops.map(|axis| axis.size));
        self.nest
            .traffic(&self.nest.passes(&self.grid.order), &counts)
    }
}
