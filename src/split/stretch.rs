//! Stepping through a closed form without dividing. Every iterator and table goes through here.

use super::ClosedForm;
use crate::num::{Num, Wide};
use crate::storage::{read, take};
use crate::target::HAS_VECTORS;
use crate::{Int, Interval};

const BATCH: usize = 64;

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
        let size = self.size + if carries { self.grain } else { Num::zero() };
        // The last batch reaches past the last part. What it finds there is never written.
        self.position = self.position.wrapping_add(size);
    }

    /// Writes all the parts to the front of `table`, as `entry` of each, and splits them off.
    #[inline(always)]
    pub(super) fn write<E: Copy>(
        mut self,
        table: &mut &mut [E],
        entry: impl Copy + Fn(Num<T>, Num<T>) -> E,
        idle: E,
    ) {
        if let Some((last, others)) = take(table, self.busy).split_last_mut() {
            // Parts of one size have no period, and the plain loop vectorises for those.
            let is_batched = HAS_VECTORS
                && others.len() > 2 * BATCH
                && (1..=i32::MAX as usize).contains(&self.period);
            let last_start = if is_batched {
                self.write_batches(others, entry)
            } else {
                for slot in others {
                    let start = self.position;
                    self.step();
                    *slot = entry(start, self.position);
                }
                self.position
            };
            *last = entry(last_start, self.end);
        }
        take(table, self.idle).fill(idle);
    }

    /// Fills `table` with the next parts, in a loop that vectorises. Returns where they end.
    ///
    /// Only the first batch is stepped through. A later one is that batch moved along, and one
    /// grain further wherever the fraction gained since then exceeds the slack.
    #[inline(never)]
    fn write_batches<E>(mut self, table: &mut [E], entry: impl Fn(Num<T>, Num<T>) -> E) -> Num<T> {
        let (mut positions, mut slacks) = ([Num::zero(); BATCH + 1], [0i32; BATCH + 1]);
        for (position, slack) in positions.iter_mut().zip(&mut slacks) {
            (*position, *slack) = (self.position, self.slack as i32);
            self.step();
        }
        // Whole batches are a stretch too, whose position is how far the batch has moved.
        let ([first, .., next], [first_slack, .., next_slack]) = (positions, slacks);
        let (excess, has_carried) = (first_slack as usize).overflowing_sub(next_slack as usize);
        let top_slack = self.period.wrapping_sub(1);
        let mut moved = Self {
            position: Num::zero(),
            size: next - first - if has_carried { self.grain } else { Num::zero() },
            excess: excess.wrapping_add(if has_carried { self.period } else { 0 }),
            slack: top_slack,
            ..self
        };

        let (mut boundaries, mut end) = (positions, first);
        for batch in table.chunks_mut(BATCH) {
            let fraction = top_slack.wrapping_sub(moved.slack) as i32;
            let (grain, distance) = (self.grain, moved.position);
            let moved_along = |(&position, &slack): (&Num<T>, &i32)| {
                let carry = grain & Num::of(slack.wrapping_sub(fraction) >> 31);
                position.wrapping_add(distance).wrapping_add(carry)
            };
            for (slot, boundary) in boundaries.iter_mut().zip(positions.iter().zip(&slacks)) {
                *slot = moved_along(boundary);
            }
            let [_, ends @ ..] = &boundaries;
            for (slot, (&start, &end)) in batch.iter_mut().zip(boundaries.iter().zip(ends)) {
                *slot = entry(start, end);
            }
            end = read(&boundaries, batch.len());
            moved.step();
        }
        end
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

fn write_intervals<T: Int>(stretch: Stretch<T>, table: &mut &mut [Interval<T>]) {
    stretch.write(
        table,
        Interval::between,
        Interval::between(stretch.end, stretch.end),
    );
}
