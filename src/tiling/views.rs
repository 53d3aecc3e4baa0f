//! The two ends of a piece's copy, and the descriptors between them.

use super::{Piece, Role};
use crate::layout::View;
use crate::num::Num;
use crate::storage::{read, write};
use crate::transfer::{Engine, Transfers};
use crate::{Error, Int};

/// Both views count [elements](Self::element_bytes), and take O(rank). [Example](super#example).
impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize>
    Piece<'_, T, MAX_RANK, MAX_OPERANDS>
{
    /// The block where it lies in the [whole operand](super::Nest::view): the source of a load, or
    /// the destination of a store. For a tensor with other strides, cut its own view to the
    /// [`block`](Self::block).
    #[inline(always)]
    pub fn tensor_view(&self) -> View<T, MAX_RANK> {
        self.view(false)
    }

    /// The block where it lies in local memory: the destination of a load, or the source of a store.
    #[inline(always)]
    pub fn slot_view(&self) -> View<T, MAX_RANK> {
        self.view(true)
    }

    /// The descriptors that store an output's block, or load any other. They copy between the
    /// [`tensor_view`](Self::tensor_view) and the [`slot_view`](Self::slot_view), so their offsets
    /// count bytes from the start of the operand and of local memory.
    ///
    /// # Errors
    /// None for a load or a store, if the nest was given this [`engine`](super::Nest::engine).
    /// Otherwise those of [`Transfers::new`], which also says what this costs.
    #[inline(always)]
    pub fn transfers<const LOOPS: usize>(
        &self,
        engine: &Engine<LOOPS>,
    ) -> Result<Transfers<T, MAX_RANK, LOOPS>, Error> {
        let is_store = self.role() == Role::Output;
        let mut source = blank();
        let mut destination = blank();
        self.fill(&mut source, is_store);
        self.fill(&mut destination, !is_store);
        Transfers::new(&source, &destination, self.element_bytes(), engine)
    }

    #[inline(always)]
    fn view(&self, is_in_slot: bool) -> View<T, MAX_RANK> {
        let mut view = blank();
        self.fill(&mut view, is_in_slot);
        view
    }

    /// Fills a [`blank`] view in place, so that a small chip's stack holds it once.
    #[inline(never)]
    fn fill(&self, view: &mut View<T, MAX_RANK>, is_in_slot: bool) {
        (view.rank, view.elements) = (self.tensor.rank.into(), Num::one());
        let mut stride = Num::<T>::one();
        for dimension in (0..view.rank.min(MAX_RANK)).rev() {
            let mut interval = self.positions_along(dimension);
            if let Some(window) = self.window_of(dimension) {
                interval = window.read(interval).inputs;
            }
            let (start, end) = interval.ends();
            write(&mut view.shape, dimension, (end - start).value());
            // Only a stride that is never used can be out of range.
            write(
                &mut view.strides,
                dimension,
                stride.wide().try_into().unwrap_or(0),
            );
            // These wrap only for an empty block.
            view.offset = view.offset.wrapping_add(start.wrapping_mul(stride));
            view.elements = view.elements.wrapping_mul(end - start);
            stride = match is_in_slot {
                true => view.elements,
                false => stride.wrapping_mul(read(&self.tensor.shape, dimension)),
            };
        }
        if is_in_slot {
            view.offset = Num::of(self.slot().start).over(Num::of(self.element_bytes()));
        } else if view.elements.is_zero() {
            view.offset = Num::zero();
        }
    }
}

#[inline(always)]
fn blank<T: Int, const MAX_RANK: usize>() -> View<T, MAX_RANK> {
    View {
        shape: [T::zero(); MAX_RANK],
        strides: [0; MAX_RANK],
        rank: 0,
        offset: Num::zero(),
        elements: Num::zero(),
        buffer: 0,
    }
}
