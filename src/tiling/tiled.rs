//! A nest with its sizes, its order and its slots.

use core::num::NonZeroUsize;

use super::checks::positive_at;
use super::cost::Traffic;
use super::loops::{Loop, Turns, at_least_one};
use super::set::Set;
use super::{Nest, Schedule, Steps};
use crate::int::{exact_len, fit};
use crate::layout::PerAxis;
use crate::num::Num;
use crate::storage::{numbered, read, write};
use crate::{Argument, Error, Int, Quantity};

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
pub struct Tiling<T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    pub(super) step_count: usize,
    /// The steps from the start of a reduction to the start of the next.
    pub(super) reduction_period: NonZeroUsize,
    pub(super) loops: [Loop<T>; MAX_RANK],
    pub(super) slots: [Slots<T>; MAX_OPERANDS],
    pub(super) nest: Nest<T, MAX_RANK, MAX_OPERANDS>,
    order: PerAxis<usize, MAX_RANK>,
    footprint: Num<T>,
    slot_count: usize,
}

/// The slots of one operand, which lie one after another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Slots<T: Int> {
    pub(super) offset: Num<T>,
    pub(super) bytes: Num<T>,
    pub(super) first_tag: usize,
    /// A turn for each slot, which lasts while the operand stays on one block.
    pub(super) turns: Turns,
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
    pub fn new(
        nest: &Nest<T, MAX_RANK, MAX_OPERANDS>,
        sizes: &[T],
        order: &[usize],
    ) -> Result<Self, Error> {
        let kept = nest.output()?.axes;
        let mut tiling = Self {
            step_count: usize::from(!nest.is_idle(kept)),
            reduction_period: NonZeroUsize::MIN,
            loops: [Loop::default(); MAX_RANK],
            slots: [Slots::default(); MAX_OPERANDS],
            nest: *nest,
            order: PerAxis {
                values: [0; MAX_RANK],
                rank: 0,
            },
            footprint: Num::zero(),
            slot_count: 0,
        };
        let cut = tiling.set_sizes(sizes)?;
        tiling.set_order(order, cut, kept)?;
        if tiling.step_count > 0 {
            tiling.place_slots(cut)?;
        }
        Ok(tiling)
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
            values: self.loops.map(|axis| axis.size.max(Num::one()).value()),
            rank: self.nest.rank,
        }
    }

    /// The axes that are cut, from the outermost loop to the innermost.
    #[inline]
    #[must_use]
    pub const fn order(&self) -> PerAxis<usize, MAX_RANK> {
        self.order
    }

    /// The bytes of local memory that the slots take, from offset 0.
    #[inline]
    #[must_use]
    pub fn footprint(&self) -> T {
        self.footprint.value()
    }

    /// The number of slots of all operands, which is above every [`tag`](super::Piece::tag).
    #[inline]
    #[must_use]
    pub const fn slot_count(&self) -> usize {
        self.slot_count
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
        if self.step_count == 0 {
            return Traffic { bytes: 0, cost: 0 };
        }
        let counts = self.nest.counts(&self.loops.map(|axis| axis.size));
        self.nest.traffic(&self.nest.passes(&self.order), &counts)
    }

    /// Returns the axes that are cut.
    #[inline]
    fn set_sizes(&mut self, sizes: &[T]) -> Result<Set, Error> {
        let nest = &self.nest;
        exact_len(sizes.len(), nest.rank, Argument::Sizes)?;
        let (cuts, mut cut) = (nest.allowed_cuts()?, Set::EMPTY);
        for (axis, (slot, &size)) in numbered(self.loops.iter_mut().zip(sizes)) {
            let size = positive_at(size, Argument::Sizes, axis)?;
            *slot = Loop::new(read(&nest.extents, axis), size);
            if size < slot.extent {
                if cuts.uncut.has(axis) || !size.div_rem(read(&cuts.grains, axis)).1.is_zero() {
                    return Err(Error::BadBlockSize { axis });
                }
                cut = cut.with(Set::of(axis));
            }
        }
        Ok(cut)
    }

    #[inline]
    fn set_order(&mut self, order: &[usize], cut: Set, kept: Set) -> Result<(), Error> {
        let mut seen = Set::EMPTY;
        for &axis in order {
            self.nest.check_axis(axis)?;
            if seen.has(axis) {
                return Err(Error::RepeatedAxis { axis });
            }
            if cut.has(axis) {
                if kept.has(axis) && seen.meets(cut.without(kept)) {
                    return Err(Error::BadLoopOrder { axis });
                }
                write(&mut self.order.values, self.order.rank, axis);
                self.order.rank = self.order.rank.wrapping_add(1);
            }
            seen = seen.with(Set::of(axis));
        }
        if let Some(axis) = cut.without(seen).first() {
            return Err(Error::BadLoopOrder { axis });
        }
        for &axis in self.order.iter().rev() {
            if let Some(axis) = self.loops.get_mut(axis) {
                self.step_count = axis.enclose(self.step_count)?;
            }
            if !kept.has(axis) {
                self.reduction_period = at_least_one(self.step_count);
            }
        }
        Ok(())
    }

    /// Operands with larger elements come first, so that each slot starts at a whole element with
    /// no gap before it.
    #[inline]
    fn place_slots(&mut self, cut: Set) -> Result<(), Error> {
        let too_large = Error::Overflow(Quantity::Footprint);
        let (nest, sizes) = (&self.nest, self.loops.map(|axis| axis.size));
        let mut footprint = 0u64;
        let mut element_bytes = 1usize.rotate_right(1);
        while element_bytes > 0 {
            for (tensor, slots) in nest.tensors.iter().zip(&mut self.slots) {
                if tensor.element_bytes != element_bytes {
                    continue;
                }
                let lens = tensor.shape.iter().map(|len| len.wide());
                narrowed::<T>(lens.fold(1, u64::saturating_mul), Quantity::Elements)?;
                let (bytes, count) = nest.slots_of(tensor, &sizes, cut);
                let innermost = self.order.iter().rfind(|&&axis| tensor.axes.has(axis));
                let innermost = innermost.and_then(|&axis| self.loops.get(axis));
                let period = innermost.map_or(self.step_count, |axis| axis.turns.period.get());
                *slots = Slots {
                    offset: Num::new(footprint),
                    bytes: Num::new(bytes),
                    first_tag: self.slot_count,
                    turns: Turns::new(period, count),
                };
                footprint = footprint.saturating_add(bytes.saturating_mul(count as u64));
                self.slot_count = self.slot_count.checked_add(count).ok_or(too_large)?;
            }
            element_bytes >>= 1;
        }
        if nest.word_bytes > 0 {
            // A copy has at most a descriptor for each byte, and those are counted in `usize`.
            fit::<usize>(footprint, Quantity::Footprint)?;
        }
        self.footprint = Num::of(narrowed::<T>(footprint, Quantity::Footprint)?);
        Ok(())
    }
}

/// A figure that stops at `u64::MAX`, if it did not get there and fits `T`.
#[inline]
fn narrowed<T: Int>(figure: u64, quantity: Quantity) -> Result<T, Error> {
    if figure == u64::MAX {
        return Err(Error::Overflow(quantity));
    }
    fit(figure, quantity)
}
