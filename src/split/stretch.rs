//! Stepping through a closed form without dividing. Every iterator and table goes through here.

use core::array;

use super::ClosedForm;
use crate::arena::take;
use crate::num::{Num, Wide};
use crate::{Int, Interval};

/// Whether stepping many parts side by side pays for its code and stack.
const HAS_VECTORS: bool = cfg!(any(
    target_feature = "sse2",
    target_feature = "neon",
    target_feature = "simd128"
));
const BATCH: usize = 8;

/// `busy` parts that cover `position..end`, then `idle` empty ones.
///
/// Each busy part but the last takes `size` items, and one `grain` more whenever the fraction
/// `excess / period`, added up part by part, reaches a whole.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stretch<T: Int> {
    position: Num<T>,
    end: Num<T>,
    size: Num<T>,
    grain: Num<T>,
    busy: usize,
    idle: usize,
    excess: usize,
    period: usize,
    /// How much the fraction can grow without reaching a whole.
    slack: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Down,
    Up,
}

impl<T: Int> Stretch<T> {
    /// Parts of one size.
    #[inline]
    pub(super) fn even(
        start: Wide<T>,
        end: Wide<T>,
        size: Wide<T>,
        busy: usize,
        parts: usize,
    ) -> Self {
        Self {
            position: start.num(),
            end: end.num(),
            size: size.num(),
            busy,
            idle: parts.wrapping_sub(busy),
            ..Self::default()
        }
    }

    /// Part `p` starts at grain `p × grains / busy`, rounded.
    #[inline]
    pub(super) fn rounded(
        items: Wide<T>,
        grains: Wide<T>,
        grain: Wide<T>,
        rounding: Rounding,
        busy: usize,
        parts: usize,
    ) -> Self {
        let (size, excess) = grains.div_rem(Wide::count(busy));
        Self {
            grain: grain.num(),
            excess: excess.index(),
            period: busy,
            slack: match rounding {
                Rounding::Down => busy.wrapping_sub(1),
                Rounding::Up => 0,
            },
            ..Self::even(Wide::ZERO, items, size.times(grain), busy, parts)
        }
    }

    #[inline]
    pub(super) fn is_finished(&self) -> bool {
        self.busy == 0 && self.idle == 0
    }

    /// The next part of a stretch that is not finished.
    #[inline]
    pub(super) fn next_part(&mut self) -> Interval<T> {
        let start = self.position;
        match self.busy.checked_sub(1) {
            Some(busy) => self.busy = busy,
            None => self.idle = self.idle.wrapping_sub(1),
        }
        if self.busy == 0 {
            self.position = self.end;
        } else {
            self.step();
        }
        Interval::between(start, self.position)
    }

    #[inline]
    fn step(&mut self) {
        let (slack, carries) = self.slack.overflowing_sub(self.excess);
        self.slack = slack.wrapping_add(if carries { self.period } else { 0 });
        self.position += self.size + if carries { self.grain } else { Num::zero() };
    }

    /// Writes all the parts to the front of `table`, as `entry` of each, and splits them off.
    #[inline]
    pub(super) fn write<E: Copy>(
        mut self,
        table: &mut &mut [E],
        entry: impl Fn(Num<T>, Num<T>) -> E,
        idle: E,
    ) {
        if let Some((last, others)) = take(table, self.busy).split_last_mut() {
            for slot in others {
                let start = self.position;
                self.step();
                *slot = entry(start, self.position);
            }
            *last = entry(self.position, self.end);
        }
        take(table, self.idle).fill(idle);
    }

    /// Writes whole batches of busy parts in loops that vectorise, and leaves the last part at least.
    #[inline]
    fn write_batches(&mut self, table: &mut &mut [Interval<T>]) {
        if self.busy <= 4 * BATCH || self.period > i32::MAX as usize {
            return;
        }
        let count = self.busy.wrapping_sub(1) & !(BATCH - 1);
        let (batches, _) = take(table, count).as_chunks_mut::<BATCH>();
        self.busy = self.busy.wrapping_sub(count);

        // One lane for each end of each part in a batch.
        let mut ahead = *self;
        let mut slacks = [0i32; 2 * BATCH];
        let mut ends = [Num::zero(); 2 * BATCH];
        for (lane, (end, slack)) in ends.iter_mut().zip(&mut slacks).enumerate() {
            if lane % 2 == 1 {
                ahead.step();
            }
            (*end, *slack) = (ahead.position, ahead.slack as i32);
        }
        // A batch is a step in its own right, of the size and fraction that `ahead` has covered.
        let period = self.period as i32;
        let mut excess = (self.slack as i32).wrapping_sub(ahead.slack as i32);
        let mut size = ahead.position - self.position;
        if excess < 0 {
            excess = excess.wrapping_add(period);
            size -= self.grain;
        }

        let intervals = |ends: &[Num<T>; 2 * BATCH]| {
            let mut pairs = ends.as_chunks().0.iter();
            array::from_fn(|_| {
                pairs
                    .next()
                    .map(|&[start, end]| Interval::between(start, end))
                    .unwrap_or_default()
            })
        };
        if self.excess == 0 {
            for batch in batches {
                *batch = intervals(&ends);
                ends = ends.map(|end| end + size);
            }
        } else {
            for batch in batches {
                *batch = intervals(&ends);
                for (end, slack) in ends.iter_mut().zip(&mut slacks) {
                    let left = slack.wrapping_sub(excess);
                    let carries = left >> 31;
                    *slack = left.wrapping_add(period & carries);
                    *end += size + (self.grain & Num::of(carries));
                }
            }
        }
        let ([position, ..], [slack, ..]) = (ends, slacks);
        (self.position, self.slack) = (position, slack as usize);
    }
}

/// Fills a table that has one entry per part.
#[inline]
pub(super) fn write_stretches<T: Int>(
    split: &impl ClosedForm<T>,
    mut table: &mut [Interval<T>],
) -> usize {
    let parts = table.len();
    let mut number = 0;
    while !table.is_empty() {
        write_intervals(split.stretch(number), &mut table);
        number = number.wrapping_add(1);
    }
    parts
}

fn write_intervals<T: Int>(mut stretch: Stretch<T>, table: &mut &mut [Interval<T>]) {
    if HAS_VECTORS {
        stretch.write_batches(table);
    }
    stretch.write(
        table,
        Interval::between,
        Interval::between(stretch.end, stretch.end),
    );
}
