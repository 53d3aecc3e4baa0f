//! Reading descriptors off the pieces, a row of like ones at a time.

use super::pair::Pair;
use super::pieces::{Axis, Pieces};
use super::{Descriptor, Loop};
use crate::Int;
use crate::num::Num;
use crate::storage::take;

/// The number of descriptors, and the first streak, which for most copies is the only one.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Head<T: Int, const LOOPS: usize> {
    pub count: Num<T>,
    pub streak: Streak<T, LOOPS>,
}

/// Descriptors in a row that differ only in their offsets.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Streak<T: Int, const LOOPS: usize> {
    pub next: Descriptor<T, LOOPS>,
    pub step: Pair<T>,
    pub len: usize,
}

impl<T: Int, const LOOPS: usize> Streak<T, LOOPS> {
    #[inline(always)]
    pub fn pop(&mut self) -> Descriptor<T, LOOPS> {
        let descriptor = self.next.by_fields();
        self.next.shift(self.step);
        self.len = self.len.wrapping_sub(1);
        descriptor
    }

    /// See [`Descriptor::by_fields`].
    #[inline(always)]
    pub fn by_fields(&self) -> Self {
        Self {
            next: self.next.by_fields(),
            step: Pair::of(self.step.source.wide(), self.step.destination.wide()),
            len: self.len,
        }
    }

    /// Fills the start of `table`, and takes that part off it.
    #[inline(always)]
    pub fn write_to(&self, table: &mut &mut [Descriptor<T, LOOPS>]) {
        let mut next = self.next.by_fields();
        for slot in take(table, self.len) {
            *slot = next;
            next.shift(self.step);
        }
    }
}

impl<T: Int, const LOOPS: usize> Pieces<T, LOOPS> {
    #[inline(always)]
    pub fn head(&self, outer: &[Axis<T>]) -> Head<T, LOOPS> {
        let (mut count, mut fastest) = (self.bytes.pieces(), &self.bytes);
        for position in 0..self.rank.min(outer.len()) {
            if let Some(axis) = outer.get(position) {
                if count == Num::one() {
                    fastest = axis;
                }
                // It wraps only for views that are refused.
                count = count.wrapping_mul(axis.pieces());
            }
        }
        let streak = Streak {
            next: self.first.by_fields(),
            step: fastest.pitch,
            len: fastest.len.index(),
        };
        Head { count, streak }
    }

    /// The streak from the descriptor at `position`, which must exist. Axis 0 turns fastest.
    #[inline(never)]
    pub fn streak<const MAX_RANK: usize>(
        &self,
        outer: &[Axis<T>; MAX_RANK],
        position: usize,
    ) -> Streak<T, LOOPS> {
        let mut streak = Streak {
            next: self.first.by_fields(),
            step: Pair::default(),
            len: 1,
        };
        let (mut position, mut is_fastest) = (Num::<T>::of(position), true);
        for number in 0..self.rank.wrapping_add(1) {
            let axis = self.axis(outer, number);
            if axis.pieces() == Num::one() {
                continue;
            }
            let piece;
            (position, piece) = position.div_rem(axis.pieces());
            streak.next.shift(axis.pitch.times(piece.min(axis.len)));
            if piece >= axis.len {
                self.shorten(&mut streak.next, number, piece - axis.len);
            } else if is_fastest {
                (streak.step, streak.len) = (axis.pitch, (axis.len - piece).index());
            }
            is_fastest = false;
        }
        streak
    }

    /// Turns a descriptor that starts after an axis's full pieces into one of its rests, passing
    /// over `skipped` of them. The outermost loop's rest comes first in memory, and the run's last.
    #[inline(always)]
    fn shorten(&self, descriptor: &mut Descriptor<T, LOOPS>, axis: usize, mut skipped: Num<T>) {
        let mut distance = Pair::default();
        'found: {
            for (repeat, taken) in descriptor.loops.iter_mut().zip(&self.taken).rev() {
                if taken.axis != axis {
                    continue;
                }
                let full = core::mem::take(repeat);
                if taken.rest.is_zero() {
                    continue;
                }
                if skipped.is_zero() {
                    if taken.rest > Num::one() {
                        let count = taken.rest.value();
                        *repeat = Loop { count, ..full };
                    }
                    break 'found;
                }
                skipped -= Num::one();
                distance = distance.plus(full.pitch().times(taken.rest));
            }
            descriptor.len = self.run_rest.value();
        }
        descriptor.shift(distance);
    }
}
