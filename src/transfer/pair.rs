use super::Side;
use crate::Int;
use crate::num::Num;

/// An offset or a distance on each side, in bytes. A backward distance wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Pair<T: Int> {
    pub source: Num<T>,
    pub destination: Num<T>,
}

impl<T: Int> Pair<T> {
    #[inline(always)]
    pub fn of<X: Int>(source: X, destination: X) -> Self {
        Self {
            source: Num::of(source),
            destination: Num::of(destination),
        }
    }

    #[inline(always)]
    pub fn on(self, side: Side) -> Num<T> {
        side.pick(self.source, self.destination)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self {
            source: self.source.wrapping_add(other.source),
            destination: self.destination.wrapping_add(other.destination),
        }
    }

    #[inline(always)]
    pub fn times(self, factor: Num<T>) -> Self {
        Self {
            source: self.source.wrapping_mul(factor),
            destination: self.destination.wrapping_mul(factor),
        }
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        self.times(Num::of(-1))
    }
}

/// Whether the step from the offset `start` to another one leads down. A distance has no bit to
/// spare for its sign, but both offsets are in range.
#[inline(always)]
pub(super) fn descends<T: Int>(start: Num<T>, step: Num<T>) -> bool {
    start.wrapping_add(step) < start
}
