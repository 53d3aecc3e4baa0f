//! What a tiling adds to its nest: the loops over its blocks, and the slots that hold them.

use core::num::NonZeroUsize;

use super::Nest;
use super::checks::positive_at;
use super::loops::{Loop, Turns, at_least_one};
use super::orders::no_loops;
use super::set::Set;
use crate::int::{exact_len, fit};
use crate::layout::PerAxis;
use crate::num::Num;
use crate::storage::{numbered, read, write};
use crate::{Argument, Error, Int, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Grid<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> {
    pub(super) step_count: usize,
    /// The steps from the start of a reduction to the start of the next.
    pub(super) reduction_period: NonZeroUsize,
    pub(super) loops: [Loop<T>; MAX_RANK],
    pub(super) slots: [Slots<T>; MAX_OPERANDS],
    pub(super) order: PerAxis<usize, MAX_RANK>,
    pub(super) footprint: Num<T>,
    pub(super) slot_count: usize,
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

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Grid<T, MAX_RANK, MAX_OPERANDS> {
    #[inline(never)]
    pub(super) fn blank() -> Self {
        Self {
            step_count: 0,
            reduction_period: NonZeroUsize::MIN,
            loops: [Loop::default(); MAX_RANK],
            slots: [Slots::default(); MAX_OPERANDS],
            order: no_loops(),
            footprint: Num::zero(),
            slot_count: 0,
        }
    }

    /// Fills a blank grid in place, so that a small chip's stack holds it once.
    #[inline(never)]
    pub(super) fn cut(
        &mut self,
        nest: &Nest<T, MAX_RANK, MAX_OPERANDS>,
        sizes: &[T],
        order: &[usize],
    ) -> Result<(), Error> {
        let kept = nest.output()?.axes;
        self.step_count = usize::from(!nest.is_idle(kept));
        let cut = self.set_sizes(nest, sizes)?;
        self.set_order(nest, order, cut, kept)?;
        if self.step_count > 0 {
            self.place_slots(nest, cut)?;
        }
        Ok(())
    }

    /// Returns the axes that are cut.
    #[inline]
    fn set_sizes(
        &mut self,
        nest: &Nest<T, MAX_RANK, MAX_OPERANDS>,
        sizes: &[T],
    ) -> Result<Set, Error> {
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
    fn set_order(
        &mut self,
        nest: &Nest<T, MAX_RANK, MAX_OPERANDS>,
        order: &[usize],
        cut: Set,
        kept: Set,
    ) -> Result<(), Error> {
        let mut seen = Set::EMPTY;
        for &axis in order {
            nest.check_axis(axis)?;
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
    fn place_slots(
        &mut self,
        nest: &Nest<T, MAX_RANK, MAX_OPERANDS>,
        cut: Set,
    ) -> Result<(), Error> {
        let too_large = Error::Overflow(Quantity::Footprint);
        let sizes = self.loops.map(|axis| axis.size);
        let mut footprint = 0u64;
        let mut element_bytes = 1usize.rotate_right(1);
        while element_bytes > 0 {
            for (tensor, slots) in nest.tensors.iter().zip(&mut self.slots) {
                if tensor.role.is_none() || tensor.element_bytes() != element_bytes {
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
pub(super) fn narrowed<T: Int>(figure: u64, quantity: Quantity) -> Result<T, Error> {
    if figure == u64::MAX {
        return Err(Error::Overflow(quantity));
    }
    fit(figure, quantity)
}
