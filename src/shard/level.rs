//! The nested cuts of one tensor axis, and both lookups through them.

use super::{Count, Rule};
use crate::num::Num;
use crate::{Int, Interval};

/// One piece divided by either rule: parts take `per_part` grains in turn until none are left, and
/// the first `longer` take one more.
///
/// `split::Chunk` and `split::Balanced` give the same parts. One form for both needs no branch on
/// the rule, and half the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Division<T: Int> {
    len: Num<T>,
    grain: Num<T>,
    per_part: Num<T>,
    longer: Num<T>,
    /// The parts that are not empty. Only their starts are computed, and those fit `T`.
    busy: Count,
}

impl<T: Int> Division<T> {
    #[inline]
    fn new(rule: Rule, len: Num<T>, grain: Num<T>, parts: Count) -> Self {
        let grains = grains_in(len, grain);
        let (per_part, longer, busy) = if grains.wide() <= parts.wide() {
            (Num::one(), Num::zero(), Count::new(grains.wide()))
        } else {
            let (per_part, rest) = grains.div_rem(Num::new(parts.wide()));
            if rule == Rule::Balanced || rest.is_zero() {
                (per_part, rest, parts)
            } else {
                let per_part = per_part + Num::one();
                let busy = Count::new(grains_in(grains, per_part).wide());
                (per_part, Num::zero(), busy)
            }
        };
        Self {
            len,
            grain,
            per_part,
            longer,
            busy,
        }
    }

    #[inline(always)]
    fn bounds(&self, part: Count) -> (Num<T>, Num<T>) {
        if part >= self.busy {
            return (self.len, self.len);
        }
        let is_last = part + Count::one() == self.busy;
        let part = Num::<T>::new(part.wide());
        let first = part * self.per_part + part.min(self.longer);
        // The last chunk may be short, and its end is not taken from this.
        let next = first.wrapping_add(self.per_part + Num::new((part < self.longer).into()));
        let end = if is_last { self.len } else { next * self.grain };
        (first * self.grain, end)
    }

    #[inline(always)]
    fn owner(&self, item: Num<T>) -> Count {
        let (grain, in_longer) = (
            quotient(item, self.grain),
            self.per_part.wrapping_add(Num::one()),
        );
        let part = if grain < self.longer * in_longer {
            grain.over(in_longer)
        } else {
            (grain - self.longer).over(self.per_part)
        };
        Count::new(part.wide())
    }
}

/// Most grains and strides are 1, and the test costs less than the division.
#[inline(always)]
fn quotient<T: Int>(value: Num<T>, divisor: Num<T>) -> Num<T> {
    if divisor <= Num::one() {
        return value;
    }
    value.over(divisor)
}

#[inline(always)]
fn grains_in<T: Int>(len: Num<T>, grain: Num<T>) -> Num<T> {
    if len.is_zero() {
        return len;
    }
    quotient(len - Num::one(), grain) + Num::one()
}

/// A cut that has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Level<T: Int> {
    /// That of the first piece that the earlier cuts leave. None is longer, and most are as long.
    usual: Division<T>,
    rule: Rule,
    parts: Count,
    /// How far apart the numbers of neighbouring devices on the mesh axis are.
    stride: Count,
    /// In any piece, the parts from this one on are empty.
    most_busy: Count,
    /// The position of the next cut of the same tensor axis, or [`NO_LEVEL`].
    pub(super) inner: usize,
}

pub(super) const NO_LEVEL: usize = usize::MAX;

impl<T: Int> Level<T> {
    #[inline]
    pub(super) fn new(
        rule: Rule,
        longest: Num<T>,
        grain: Num<T>,
        parts: Count,
        stride: Count,
    ) -> Self {
        Self {
            usual: Division::new(rule, longest, grain, parts),
            rule,
            parts,
            stride,
            most_busy: Count::of(grains_in(longest, grain).saturating_index()).min(parts),
            inner: NO_LEVEL,
        }
    }

    /// The length of the longest piece that this cut leaves.
    pub(super) fn longest_piece(&self) -> Num<T> {
        self.usual.bounds(Count::zero()).1
    }

    /// Where `device` is along the mesh axis.
    #[inline(always)]
    fn part_of(&self, device: Count) -> Count {
        let steps = quotient(device, self.stride);
        // The outermost mesh axis needs no remainder.
        if steps < self.parts {
            steps
        } else {
            steps.div_rem(self.parts).1
        }
    }

    #[inline(always)]
    fn division(&self, len: Num<T>) -> Division<T> {
        if len == self.usual.len {
            self.usual
        } else {
            Division::new(self.rule, len, self.usual.grain, self.parts)
        }
    }

    /// The part of `piece` that holds `position`, and its number. `division` is that of `piece`.
    #[inline(always)]
    fn narrow(&self, division: &Division<T>, piece: Piece<T>, position: T) -> (Piece<T>, Count) {
        let (start, _) = piece.interval.ends();
        let part = division.owner(Num::<T>::of(position) - start);
        let (from, to) = division.bounds(part);
        let interval = Interval::between(start + from, start + to);
        let device = piece.device + part * self.stride;
        (Piece { interval, device }, part)
    }
}

/// One of the intervals that the cuts of an axis leave.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Piece<T> {
    pub(super) interval: Interval<T>,
    /// A block's first holder is the sum of this over the block's pieces.
    pub(super) device: Count,
}

/// An axis of the tensor, and the chain of its cuts from the outermost in.
#[derive(Clone, Copy)]
pub(super) struct CutAxis<'a, T: Int> {
    pub(super) len: Num<T>,
    pub(super) outermost: Option<&'a Level<T>>,
    pub(super) levels: &'a [Level<T>],
}

impl<T: Int> CutAxis<'_, T> {
    #[inline(always)]
    pub(super) fn interval_of(self, device: Count) -> Interval<T> {
        let Some(level) = self.outermost else {
            return Interval::between(Num::zero(), self.len);
        };
        let (start, end) = level.usual.bounds(level.part_of(device));
        if level.inner == NO_LEVEL {
            return Interval::between(start, end);
        }
        narrow_to_device(
            self.levels,
            level.inner,
            Interval::between(start, end),
            device,
        )
    }

    /// The piece that holds `position`, which is on the axis, and a number for it. The numbers
    /// ascend along the axis, and pass over only pieces that are empty.
    #[inline]
    pub(super) fn piece_at(self, position: T) -> (Piece<T>, Count) {
        let whole = Piece {
            interval: Interval::between(Num::zero(), self.len),
            device: Count::zero(),
        };
        let Some(mut level) = self.outermost else {
            return (whole, Count::zero());
        };
        let (mut piece, mut number) = level.narrow(&level.usual, whole, position);
        while let Some(inner) = self.levels.get(level.inner) {
            let (start, end) = piece.interval.ends();
            let (narrower, part) = inner.narrow(&inner.division(end - start), piece, position);
            (piece, number, level) = (narrower, number * inner.most_busy + part, inner);
        }
        (piece, number)
    }
}

/// Applies the cuts from `levels[next]` inwards. Out of line, it leaves the lookup for axes that
/// are cut once small enough to unroll.
#[inline(never)]
fn narrow_to_device<T: Int>(
    levels: &[Level<T>],
    mut next: usize,
    piece: Interval<T>,
    device: Count,
) -> Interval<T> {
    let (mut start, mut end) = piece.ends();
    while let Some(level) = levels.get(next) {
        let (from, to) = level.division(end - start).bounds(level.part_of(device));
        (start, end, next) = (start + from, start + to, level.inner);
    }
    Interval::between(start, end)
}
