//! The units in which the relaxation counts, so that those of the caller do not matter.
//!
//! Everything is rounded down. Whole units that fit the true room also fit the rounded room, so a
//! bound in these units holds in the caller's.

use crate::num::Sum;

/// All costs together, and all bytes at any price, stay below 2^60, so their sums cannot overflow.
pub(super) const VALUE_BITS: u32 = 60;
/// All bytes together stay below 2^36, which leaves the other bits for a fine price.
const BYTE_BITS: u32 = 36;

#[derive(Clone, Copy, Default)]
pub(super) struct Units {
    /// A cost is shifted up by this many bits, or down if that is negative.
    cost_shift: i8,
    byte_shift: u8,
}

impl Units {
    /// The finest units for these totals.
    pub(super) fn new(cost: Sum, bytes: Sum) -> Self {
        Self {
            cost_shift: VALUE_BITS.wrapping_sub(bits(cost)) as i8,
            byte_shift: bits(bytes).saturating_sub(BYTE_BITS) as u8,
        }
    }

    /// Makes every price worth 2^`bits` times as much.
    pub(super) fn coarsen_costs(&mut self, bits: i8) {
        self.cost_shift = self.cost_shift.wrapping_sub(bits);
    }

    #[inline]
    pub(super) fn bytes(self, bytes: Sum) -> Sum {
        bytes.shifted_down(self.byte_shift.into())
    }

    #[inline]
    pub(super) fn cost(self, cost: Sum) -> Sum {
        match u32::try_from(self.cost_shift) {
            Ok(up) => Sum::new(cost.wide().wrapping_shl(up)),
            Err(_) => cost.shifted_down(self.cost_shift.unsigned_abs().into()),
        }
    }

    /// The least of the caller's costs that is at least `estimate` in these units.
    #[inline(never)]
    pub(super) fn least_cost(self, estimate: Sum) -> Sum {
        let shift = self.cost_shift.unsigned_abs().into();
        if self.cost_shift < 0 {
            let most = Sum::new(u64::MAX);
            let fits = estimate <= most.shifted_down(shift);
            return if fits {
                Sum::new(estimate.wide().wrapping_shl(shift))
            } else {
                most
            };
        }
        let floor = estimate.shifted_down(shift);
        floor + Sum::new((self.cost(floor) < estimate).into())
    }
}

pub(super) fn bits(value: Sum) -> u32 {
    u64::BITS.wrapping_sub(value.wide().leading_zeros())
}
