//! A copy, cut into the pieces that become descriptors.
//!
//! Each axis of the copy is a row of pieces, at first one position long, and a descriptor is one
//! piece of every axis. The run, and then each loop, takes one axis and joins its pieces in groups.
//! Those that are left over become one shorter piece, a *rest*, at the end of the row.

use super::pair::Pair;
use super::{Descriptor, Loop};
use crate::Int;
use crate::num::Num;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Axis<T: Int> {
    /// The number of full pieces.
    pub len: Num<T>,
    /// From one full piece to the next.
    pub pitch: Pair<T>,
    pub rests: Num<T>,
}

impl<T: Int> Axis<T> {
    #[inline(always)]
    pub fn pieces(&self) -> Num<T> {
        self.len + self.rests
    }

    /// The axis with its full pieces joined in groups of `size`, and how many are left over.
    #[inline(always)]
    pub fn grouped(&self, size: Num<T>) -> (Self, Num<T>) {
        let (len, rest) = self.len.div_rem(size);
        let axis = Self {
            len,
            pitch: self.pitch.times(size),
            rests: self.rests + rest.min(Num::one()),
        };
        (axis, rest)
    }
}

/// The axis that a loop took, and the loop's count in the rest that it left.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Taken<T: Int> {
    axis: usize,
    rest: Num<T>,
}

/// Descriptors in a row that differ only in their offsets.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Streak<T: Int, const LOOPS: usize> {
    pub next: Descriptor<T, LOOPS>,
    pub step: Pair<T>,
    pub len: usize,
}

impl<T: Int, const LOOPS: usize> Streak<T, LOOPS> {
    #[inline(always)]
    pub fn pop(&mut self) -> Descriptor<T, LOOPS> {
        let descriptor = self.next;
        self.next.shift(self.step);
        self.len = self.len.wrapping_sub(1);
        descriptor
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Pieces<T: Int, const MAX_RANK: usize, const LOOPS: usize> {
    /// The first descriptor, which is a full piece of every axis.
    pub first: Descriptor<T, LOOPS>,
    /// The number of descriptors: the product of each axis's pieces.
    pub count: Num<T>,
    pub axis_count: usize,
    /// The length of the run in the rest that it left.
    pub run_rest: Num<T>,
    taken: [Taken<T>; LOOPS],
    /// Axis 0: the bytes that are contiguous on both sides.
    bytes: Axis<T>,
    /// The axes from 1 on.
    pub outer: [Axis<T>; MAX_RANK],
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Pieces<T, MAX_RANK, LOOPS> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self {
            first: Descriptor::default(),
            count: Num::zero(),
            axis_count: 0,
            run_rest: Num::zero(),
            taken: [Taken::default(); LOOPS],
            bytes: Axis::default(),
            outer: [Axis::default(); MAX_RANK],
        }
    }

    #[inline(always)]
    pub fn axis(&self, number: usize) -> &Axis<T> {
        let outer = self.outer.get(number.wrapping_sub(1));
        outer.unwrap_or(&self.bytes)
    }

    #[inline(always)]
    pub fn axis_mut(&mut self, number: usize) -> &mut Axis<T> {
        let outer = self.outer.get_mut(number.wrapping_sub(1));
        outer.unwrap_or(&mut self.bytes)
    }

    /// The number of descriptors if the pieces of an axis were joined in groups of `size`.
    #[inline(always)]
    pub fn count_if_grouped(&self, number: usize, size: Num<T>) -> Num<T> {
        let axis = self.axis(number);
        self.count.over(axis.pieces()) * axis.grouped(size).0.pieces()
    }

    #[inline(always)]
    fn group(&mut self, number: usize, size: Num<T>) -> Num<T> {
        self.count = self.count_if_grouped(number, size);
        let (axis, rest) = self.axis(number).grouped(size);
        *self.axis_mut(number) = axis;
        rest
    }

    #[inline(always)]
    pub fn set_run(&mut self, max_len: u32) {
        let len = self.bytes.len.min(Num::of(max_len));
        self.first.len = len.value();
        self.run_rest = self.group(0, len);
    }

    #[inline(always)]
    pub fn set_loop(&mut self, level: usize, axis: usize, repeat: Loop<T>) {
        let rest = self.group(axis, Num::of(repeat.count));
        if let (Some(slot), Some(taken)) =
            (self.first.loops.get_mut(level), self.taken.get_mut(level))
        {
            (*slot, *taken) = (repeat, Taken { axis, rest });
        }
    }

    /// The streak from the descriptor at `position`, which is below `count`. Axis 0 turns fastest.
    pub fn streak(&self, position: usize) -> Streak<T, LOOPS> {
        let mut streak = Streak {
            next: self.first,
            step: Pair::default(),
            len: 0,
        };
        let mut position = Num::<T>::of(position);
        for number in 0..self.axis_count {
            let axis = self.axis(number);
            if axis.pieces() == Num::one() {
                continue;
            }
            let piece;
            (position, piece) = position.div_rem(axis.pieces());
            let passed = piece.min(axis.len);
            streak.next.shift(axis.pitch.times(passed));
            if streak.len == 0 {
                (streak.step, streak.len) = (axis.pitch, (axis.len - passed).index().max(1));
            }
            if passed == axis.len {
                self.shorten(&mut streak.next, number, piece - passed);
            }
        }
        streak.len = streak.len.max(1);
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
