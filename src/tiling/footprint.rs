//! The local memory that blocks of given sizes take. Figures stop at `u64::MAX`.

use super::Nest;
use super::long::Long;
use super::operand::Tensor;
use super::set::Set;
use crate::Int;
use crate::num::Num;
use crate::storage::numbered;

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// The bytes of one slot, and the number of slots.
    #[inline]
    pub(super) fn slots_of(
        &self,
        tensor: &Tensor<T, MAX_RANK>,
        sizes: &[Num<T>; MAX_RANK],
        cut: Set,
    ) -> (u64, usize) {
        let mut bytes = tensor.element_bytes() as u64;
        for (link, &len) in tensor.dimensions() {
            let mut points = sizes.get(link.axis as usize).copied().unwrap_or(len);
            if let Some(window) = self.windows.get(link.window as usize) {
                points = window.stretch(points).at_most(len);
            }
            bytes = bytes.saturating_mul(points.wide());
        }
        let slots = if tensor.axes.meets(cut) {
            tensor.slots
        } else {
            1
        };
        (bytes.saturating_add(self.gap_after(bytes)), slots)
    }

    #[inline]
    pub(super) fn footprint(&self, sizes: &[Num<T>; MAX_RANK], cut: Set) -> u64 {
        let mut footprint = 0u64;
        for tensor in self.tensors.iter().filter(|tensor| tensor.role.is_some()) {
            let (bytes, slots) = self.slots_of(tensor, sizes, cut);
            footprint = footprint.saturating_add(bytes.saturating_mul(slots as u64));
        }
        footprint
    }

    /// The distance from `bytes` to the next multiple of the alignment.
    #[inline]
    fn gap_after(&self, bytes: u64) -> u64 {
        let mask = self.align.wrapping_sub(1);
        if self.align & mask == 0 {
            return bytes.wrapping_neg() & mask as u64;
        }
        let align = Long::<T>::new(self.align as u128);
        match Long::new(bytes.into()).div_rem(align).1 {
            rest if rest == Long::ZERO => 0,
            rest => align.minus(rest).saturating_wide(),
        }
    }

    /// Whether the outputs have no points, so that there is nothing to do.
    #[inline]
    pub(super) fn is_idle(&self, kept: Set) -> bool {
        let mut extents = numbered(&self.extents);
        extents.any(|(axis, extent)| extent.is_zero() && kept.has(axis))
    }
}
