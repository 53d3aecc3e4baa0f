//! A copy, cut into the pieces that become descriptors.
//!
//! Each axis of the copy is a row of pieces, at first one position long, and a descriptor is one
//! piece of every axis. The run, and then each loop, takes one axis and joins its pieces in groups.
//! Those that are left over become one shorter piece, a *rest*, at the end of the row.

use super::Descriptor;
use super::pair::Pair;
use crate::Int;
use crate::num::Num;
use crate::storage::{read, write};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Axis<T: Int> {
    /// The number of full pieces.
    pub len: Num<T>,
    pub rests: Num<T>,
    /// From one full piece to the next.
    pub pitch: Pair<T>,
}

impl<T: Int> Axis<T> {
    #[inline(always)]
    pub fn new(len: Num<T>, pitch: Pair<T>) -> Self {
        let rests = Num::zero();
        Self { len, rests, pitch }
    }

    #[inline(always)]
    pub fn unused() -> Self {
        Self::new(Num::one(), Pair::default())
    }

    #[inline(always)]
    pub fn pieces(&self) -> Num<T> {
        self.len + self.rests
    }

    /// Joins the full pieces in groups of `size`, and returns how many are left over.
    #[inline(always)]
    pub fn group(&mut self, size: Num<T>) -> Num<T> {
        self.pitch = self.pitch.times(size);
        // Most axes fit whole, and small chips divide slowly.
        if size == self.len {
            self.len = Num::one();
            return Num::zero();
        }
        let (len, rest) = self.len.div_rem(size);
        self.rests += rest.min(Num::one());
        self.len = len;
        rest
    }
}

/// The axis that a loop took, and the loop's count in the rest that it left.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Taken<T: Int> {
    /// `usize::MAX` if the loop is not used.
    pub axis: usize,
    pub rest: Num<T>,
}

/// Axis 0 is the bytes that are contiguous on both sides. The others are in an array, `outer`, that
/// goes beside this, so that each of the two is initialised in place.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// In this order `empty` has no row of zeros that is long enough for a call to `memset`.
#[repr(C)]
pub(super) struct Pieces<T: Int, const LOOPS: usize> {
    /// The first descriptor, which is a full piece of every axis.
    pub first: Descriptor<T, LOOPS>,
    pub taken: [Taken<T>; LOOPS],
    /// How many of `outer` are used.
    pub rank: usize,
    /// The length of the run in the rest that it left.
    pub run_rest: Num<T>,
    pub bytes: Axis<T>,
}

impl<T: Int, const LOOPS: usize> Pieces<T, LOOPS> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self {
            first: Descriptor::default(),
            rank: 0,
            run_rest: Num::zero(),
            taken: [Taken {
                axis: usize::MAX,
                rest: Num::zero(),
            }; LOOPS],
            bytes: Axis::new(Num::zero(), Pair::of(1, 1)),
        }
    }

    #[inline(always)]
    pub fn axis<'a>(&'a self, outer: &'a [Axis<T>], number: usize) -> &'a Axis<T> {
        outer.get(number.wrapping_sub(1)).unwrap_or(&self.bytes)
    }

    /// Bytes that are more than `max_len` are cut at a multiple of `unit`, which divides them.
    #[inline(always)]
    pub fn cut_runs(&mut self, max_len: u32, unit: u32) {
        let (len, max_len) = (self.bytes.len, Num::of(max_len));
        if len <= max_len {
            (self.first.len, self.bytes.len) = (len.value(), Num::one());
        } else {
            let max_len = max_len - max_len.div_rem(Num::of(unit)).1;
            (self.first.len, self.run_rest) = (max_len.value(), self.bytes.group(max_len));
        }
    }

    /// Gives an axis to the loop at `level`, whose count and pitches are set already.
    #[inline(always)]
    pub fn take(&mut self, outer: &mut [Axis<T>], level: usize, axis: usize) {
        let count = Num::of(read(&self.first.loops, level).count);
        let taken = outer.get_mut(axis.wrapping_sub(1));
        let rest = taken.unwrap_or(&mut self.bytes).group(count);
        write(&mut self.taken, level, Taken { axis, rest });
    }
}
