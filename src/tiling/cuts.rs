//! Where a nest's axes may be cut: its own grains, and what its DMA engine adds to them.
//!
//! A *word* is the engine's alignment. A block is made of whole words if, along each dimension, it
//! either spans the tensor, or starts and ends on a word in every row.

use super::long::Long;
use super::operand::Tensor;
use super::set::Set;
use super::{Nest, Window};
use crate::int::fit;
use crate::num::Num;
use crate::storage::{numbered, read, write};
use crate::transfer::Engine;
use crate::{Error, Int, Interval, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Cuts<T: Int, const MAX_RANK: usize> {
    pub(super) grains: [Num<T>; MAX_RANK],
    pub(super) uncut: Set,
}

impl<T: Int, const MAX_RANK: usize> Cuts<T, MAX_RANK> {
    /// If the common multiple does not fit `T`, no extent is long enough to be cut.
    pub(super) fn add_grain(&mut self, axis: usize, grain: Num<T>) {
        let both = read(&self.grains, axis).common_multiple(grain);
        write(
            &mut self.grains,
            axis,
            both.unwrap_or(Num::new(T::PLAN_MAX)),
        );
    }

    /// Allows only the cuts that leave every block of `tensor` in whole words. Returns whether
    /// any tiling does.
    fn keep_words(
        &mut self,
        tensor: &Tensor<T, MAX_RANK>,
        windows: &[Window<T>],
        word_bytes: u32,
    ) -> bool {
        let is_multiple = |value: Num<T>, of: Num<T>| value.div_rem(of).1.is_zero();
        let shared_bits = word_bytes.trailing_zeros();
        let shared_bits = shared_bits.min(tensor.element_shift.into());
        // The fewest positions of the dimension in hand that make whole words.
        let mut unit = Num::<T>::of(word_bytes).shifted_down(shared_bits);
        let Some(outermost) = tensor.shape.iter().position(|&len| len > Num::one()) else {
            return unit == Num::one();
        };
        for dimension in (outermost..MAX_RANK).rev() {
            let (link, len) = (
                read(&tensor.links, dimension),
                read(&tensor.shape, dimension),
            );
            if len == Num::one() {
                continue;
            }
            let whole = Window::identity(len);
            let window = windows.get(link.window as usize).unwrap_or(&whole);
            // A stride can leave the last inputs unread, even where the axis is not cut.
            let all = Interval::between(Num::zero(), window.outputs);
            let end = Num::of(window.read(all).inputs.end);
            let is_outermost = dimension == outermost;
            let may_be_partial = is_multiple(end, unit) && (is_outermost || is_multiple(len, unit));
            if !may_be_partial && (is_outermost || end < len) {
                return false;
            }
            let rest = |value: Long<T>| value.div_rem(Long::of(unit)).1;
            let has_whole_halo = rest(window.span()) == rest(Long::of(window.stride));
            if !(may_be_partial && has_whole_halo && is_multiple(window.before, unit)) {
                self.uncut = self.uncut.with(Set::of(link.axis.into()));
            } else if usize::from(link.axis) < MAX_RANK {
                let outputs = unit.over(unit.common_divisor(window.stride));
                self.add_grain(link.axis.into(), outputs);
            }
            unit = unit.over(unit.common_divisor(len));
        }
        true
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// Tiles the nest for `engine`, so that [`transfers`](super::Piece::transfers) succeeds with it
    /// for every load and store. If it could not, [`fit`](Self::fit) and
    /// [`Tiling::new`](super::Tiling::new) fail instead. [Example](super#example).
    ///
    /// Slots then start at multiples of the engine's [alignment](Engine::align), and an axis is cut
    /// only at a grain that leaves every block aligned, halo included. This holds for all operands,
    /// earlier or later. If loads and stores have different engines, call it for each.
    ///
    /// # Errors
    /// Those of [`Engine::check`] and [`align`](Self::align), or if the alignments have no common
    /// multiple in `u32` and `usize`.
    #[inline]
    pub fn engine<const LOOPS: usize>(mut self, engine: &Engine<LOOPS>) -> Result<Self, Error> {
        engine.check()?;
        self.add_word(engine.align)?;
        Ok(self)
    }

    fn add_word(&mut self, bytes: u32) -> Result<(), Error> {
        let both = Num::<u32>::of(self.word_bytes.max(1)).common_multiple(Num::of(bytes));
        self.word_bytes = both.ok_or(Error::Overflow(Quantity::Footprint))?.value();
        self.set_align(self.align)
    }

    /// Aligns the slots to `align`, and to the engine's words.
    pub(super) fn set_align(&mut self, align: usize) -> Result<(), Error> {
        let word: usize = fit(self.word_bytes.max(1).into(), Quantity::Footprint)?;
        let both = Num::<usize>::of(align).common_multiple(Num::of(word));
        self.align = both.ok_or(Error::Overflow(Quantity::Footprint))?.value();
        for tensor in self.tensors.iter_mut().filter(|it| it.role.is_some()) {
            tensor.set_point_bytes(tensor.point_bytes(), self.align)?;
        }
        Ok(())
    }

    /// The cuts that both the nest and its engine allow.
    #[inline(never)]
    pub(super) fn allowed_cuts(&self) -> Result<Cuts<T, MAX_RANK>, Error> {
        let mut cuts = self.cuts;
        if self.word_bytes == 0 || self.is_idle(self.output()?.axes) {
            return Ok(cuts);
        }
        for (operand, tensor) in numbered(&self.tensors).filter(|(_, it)| it.is_moved()) {
            // Descriptors count bytes in `T`.
            let element: T = fit(tensor.element_bytes() as u64, Quantity::ByteOffset)?;
            if tensor.shape.contains(&Num::zero()) {
                continue;
            }
            let mut lens = tensor.shape.iter();
            let bytes = lens.try_fold(Num::of(element), |bytes, &len| bytes.checked_mul(len));
            bytes.ok_or(Error::Overflow(Quantity::ByteOffset))?;
            if !cuts.keep_words(tensor, &self.windows, self.word_bytes) {
                let align = self.word_bytes;
                return Err(Error::OperandMisaligned { operand, align });
            }
        }
        Ok(cuts)
    }
}
