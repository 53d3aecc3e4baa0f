//! Thinning by the area that each state alone beats.
//!
//! Version 0.1 searched with this rule alone, so a pass with it finds that version's recompute. Any
//! change to the rule or to its ties would make some plans worse than they were there.

use super::frontiers::{Frontiers, State};
use crate::num::Sum;
use crate::storage::{read, write};

/// The worth of the cheapest state, which is above any area. Only the leanest is worth more.
const CHEAPEST: u32 = 2 * u64::BITS + 1;
/// A worth has two digits of this many bits.
const DIGIT_BITS: u32 = 4;

impl Frontiers<'_> {
    /// Brings the cut being built down to the width. It drops the states of least worth, and among
    /// equals those that hold least.
    #[inline(never)]
    pub(super) fn thin_by_area(&mut self) {
        let len = self.end.wrapping_sub(self.first);
        let Some(mut surplus @ 1..) = len.checked_sub(self.width) else {
            return;
        };
        // Finds the worth of the last state to go, and leaves in `surplus` how many such states go.
        let mut threshold = 0u32;
        for shift in [DIGIT_BITS, 0] {
            let mut counts = [0usize; 1 << DIGIT_BITS];
            self.retain(&mut |worth| {
                let digit = worth.wrapping_sub(threshold).wrapping_shr(shift);
                if digit < 1 << DIGIT_BITS {
                    let count = read(&counts, digit as usize);
                    write(&mut counts, digit as usize, count.wrapping_add(1));
                }
                true
            });
            for &count in &counts {
                let Some(left @ 1..) = surplus.checked_sub(count) else {
                    break;
                };
                (surplus, threshold) = (left, threshold.wrapping_add(1u32.wrapping_shl(shift)));
            }
        }
        self.retain(&mut |worth| {
            let is_dropped_tie = worth == threshold && surplus > 0;
            surplus = surplus.wrapping_sub(is_dropped_tie.into());
            worth >= threshold && !is_dropped_tie
        });
        self.forgotten = Sum::zero();
    }

    /// Keeps the states of the cut being built whose worth passes. A state's worth is the logarithm
    /// of the area that it alone beats, before any is dropped.
    fn retain(&mut self, keeps: &mut dyn FnMut(u32) -> bool) {
        let bits = |difference: Sum| u64::BITS.wrapping_sub(difference.wide().leading_zeros());
        let (mut filled, mut before) = (self.first, State::default());
        for position in self.first..self.end {
            let (own, next) = (self.states.read(position), position.wrapping_add(1));
            let worth = if position == self.first {
                CHEAPEST + 1
            } else if next == self.end {
                CHEAPEST
            } else {
                let width = self.states.read(next).held - own.held;
                bits(before.cost - own.cost).wrapping_add(bits(width))
            };
            if keeps(worth) {
                self.states.write(filled, own);
                filled = filled.wrapping_add(1);
            }
            before = own;
        }
        self.end = filled;
    }
}
