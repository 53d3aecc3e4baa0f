//! The nested cuts of one tensor axis, and both lookups through them.

use super::{Count, Rule};
use crate::num::Num;
use crate::split::{Balanced, Chunk, Split};
use crate::{Error, Int, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum AnySplit<T> {
    Chunk(Chunk<T>),
    Balanced(Balanced<T>),
}

macro_rules! either {
    ($any:expr, |$split:ident| $body:expr) => {
        match $any {
            AnySplit::Chunk($split) => $body,
            AnySplit::Balanced($split) => $body,
        }
    };
}

impl<T: Int> AnySplit<T> {
    #[inline]
    fn new(rule: Rule, len: Num<T>, parts: usize, grain: Num<T>) -> Result<Self, Error> {
        let (len, grain) = (len.wide(), grain.wide());
        match rule {
            Rule::Chunk => Chunk::from_wide(len, parts, grain).map(Self::Chunk),
            Rule::Balanced => Balanced::from_wide(len, parts, grain).map(Self::Balanced),
        }
    }

    #[inline(always)]
    fn bounds(&self, part: Count) -> (Num<T>, Num<T>) {
        let (start, end) = either!(self, |split| split.bounds(part.value()));
        (start.num(), end.num())
    }

    /// The part that holds `item`, and its ends.
    #[inline(always)]
    fn find(&self, item: Num<T>) -> (Count, (Num<T>, Num<T>)) {
        let part = either!(self, |split| split.owner(item.value()));
        let part = Count::of(part.unwrap_or(0));
        (part, self.bounds(part))
    }
}

/// A cut that has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Level<T: Int> {
    /// The length of the first piece that the earlier cuts leave. None is longer.
    usual_len: Num<T>,
    /// The split of that length. Most pieces have it, and so need no division.
    usual: AnySplit<T>,
    grain: Num<T>,
    parts: Count,
    /// How far apart the numbers of neighbouring devices on the mesh axis are.
    stride: Count,
    /// In any piece, the parts from this one on are empty.
    busy: Count,
}

impl<T: Int> Level<T> {
    pub(super) fn new(
        rule: Rule,
        usual_len: Num<T>,
        grain: Num<T>,
        parts: usize,
        stride: Count,
    ) -> Result<Self, Error> {
        let (whole_grains, rest) = usual_len.div_rem(grain);
        let grains = whole_grains + rest.min(Num::one());
        Ok(Self {
            usual_len,
            usual: AnySplit::new(rule, usual_len, parts, grain)?,
            grain,
            parts: Count::of(parts),
            stride,
            busy: Count::of(grains.saturating_index().min(parts)),
        })
    }

    /// The length of the longest piece that this cut leaves.
    pub(super) fn longest_piece(&self) -> Num<T> {
        self.usual.bounds(Count::zero()).1
    }

    /// Where `device` is along the mesh axis.
    #[inline(always)]
    fn part_of(&self, device: Count) -> Count {
        // The innermost mesh axis needs no quotient, and the outermost no remainder.
        let steps = if self.stride == Count::one() {
            device
        } else {
            device.over(self.stride)
        };
        if steps < self.parts {
            steps
        } else {
            steps.div_rem(self.parts).1
        }
    }

    #[inline(always)]
    fn with_split<X>(&self, len: Num<T>, lookup: impl Fn(&AnySplit<T>) -> X) -> X {
        if len == self.usual_len {
            lookup(&self.usual)
        } else {
            lookup(&self.unusual_split(len))
        }
    }

    #[inline(never)]
    fn unusual_split(&self, len: Num<T>) -> AnySplit<T> {
        let rule = match self.usual {
            AnySplit::Chunk(_) => Rule::Chunk,
            AnySplit::Balanced(_) => Rule::Balanced,
        };
        // It cannot fail, since the same parts and grain made `usual`.
        AnySplit::new(rule, len, self.parts.value(), self.grain).unwrap_or(self.usual)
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

/// An axis of the tensor, with its cuts from the outermost in.
#[derive(Clone, Copy)]
pub(super) struct CutAxis<'a, T: Int> {
    pub(super) len: Num<T>,
    pub(super) levels: &'a [Level<T>],
}

impl<T: Int> CutAxis<'_, T> {
    #[inline(always)]
    pub(super) fn interval_of(self, device: Count) -> Interval<T> {
        let (mut start, mut len) = (Num::zero(), self.len);
        for level in self.levels {
            let part = level.part_of(device);
            let (first, end) = level.with_split(len, |split| split.bounds(part));
            (start, len) = (start + first, end - first);
        }
        Interval::between(start, start + len)
    }

    /// The piece that holds `position`, which is on the axis, and a number for it. The numbers
    /// ascend along the axis, and pass over only pieces that are empty.
    #[inline]
    pub(super) fn piece_at(self, position: T) -> (Piece<T>, Count) {
        let (mut start, mut len) = (Num::zero(), self.len);
        let (mut device, mut number) = (Count::zero(), Count::zero());
        for level in self.levels {
            let item = Num::<T>::of(position) - start;
            let (part, (first, end)) = level.with_split(len, |split| split.find(item));
            (start, len) = (start + first, end - first);
            device += part * level.stride;
            number = number * level.busy + part;
        }
        let interval = Interval::between(start, start + len);
        (Piece { interval, device }, number)
    }
}
