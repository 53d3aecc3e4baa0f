//! The loop over one axis, from which a step's number gives its block.

use core::num::NonZeroUsize;

use crate::int::fit;
use crate::num::Num;
use crate::storage::numbered;
use crate::{Error, Int, Interval, Quantity};

#[inline]
pub(super) fn over_rounding_up<T: Int>(value: Num<T>, divisor: Num<T>) -> Num<T> {
    let (quotient, remainder) = value.div_rem(divisor);
    quotient + remainder.min(Num::one())
}

/// A divisor that needs no check where it is used.
#[inline(always)]
pub(super) fn at_least_one(count: usize) -> NonZeroUsize {
    NonZeroUsize::new(count).unwrap_or(NonZeroUsize::MIN)
}

/// `core::array::from_fn`, written out for up to four entries. Code that is built for size would
/// keep a loop, then clear the array and copy it, and those calls take longer than a whole step.
#[inline(always)]
pub(super) fn unrolled<X: Copy + Default, const LEN: usize>(
    entry: impl Fn(usize) -> X,
) -> [X; LEN] {
    macro_rules! entries {
        ($($position:literal),+) => {
            [$(if $position < LEN { entry($position) } else { X::default() }),+]
        };
    }
    if LEN <= 4
        && let Some(&entries) = entries!(0, 1, 2, 3).first_chunk()
    {
        return entries;
    }
    let mut entries = [X::default(); LEN];
    for (position, slot) in numbered(&mut entries) {
        *slot = entry(position);
    }
    entries
}

/// Takes `count` turns of `period` steps each, over and over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Turns {
    pub(super) period: NonZeroUsize,
    pub(super) count: NonZeroUsize,
}

impl Default for Turns {
    #[inline]
    fn default() -> Self {
        Self::new(1, 1)
    }
}

impl Turns {
    #[inline(always)]
    pub(super) fn new(period: usize, count: usize) -> Self {
        Self {
            period: at_least_one(period),
            count: at_least_one(count),
        }
    }

    #[inline(always)]
    pub(super) fn at(self, step: usize) -> usize {
        step / self.period % self.count
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Loop<T: Int> {
    pub(super) extent: Num<T>,
    pub(super) size: Num<T>,
    pub(super) turns: Turns,
}

impl<T: Int> Loop<T> {
    /// It takes one turn until it [encloses](Self::enclose) some steps.
    #[inline]
    pub(super) fn new(extent: Num<T>, size: Num<T>) -> Self {
        Self {
            extent,
            size: size.min(extent),
            turns: Turns::default(),
        }
    }

    /// Puts the loop around `steps` steps, and returns how many there are then.
    #[inline]
    pub(super) fn enclose(&mut self, steps: usize) -> Result<usize, Error> {
        let count = over_rounding_up(self.extent, self.size);
        let count = fit(count.wide(), Quantity::Steps)?;
        self.turns = Turns::new(steps, count);
        steps
            .checked_mul(count)
            .ok_or(Error::Overflow(Quantity::Steps))
    }

    #[inline(always)]
    pub(super) fn at(&self, step: usize) -> Interval<T> {
        let start = Num::of(self.turns.at(step)) * self.size;
        Interval::between(start, start + self.size.min(self.extent - start))
    }
}

/// The interval of each of `loops` at `step`.
#[inline]
pub(super) fn intervals_at<T: Int, const MAX_RANK: usize>(
    loops: &[Loop<T>; MAX_RANK],
    step: usize,
) -> [Interval<T>; MAX_RANK] {
    unrolled(
        #[inline(always)]
        |axis| {
            loops.get(axis).map_or(
                Interval::default(),
                #[inline(always)]
                |it| it.at(step),
            )
        },
    )
}
