//! Giving axes to an engine's loops, so that the fewest descriptors are left.

use super::pair::descends;
use super::pieces::{Axis, Pieces};
use super::{Engine, Loop, LoopLimit, Side};
use crate::Int;
use crate::num::Num;
use crate::storage::{numbered, write};

/// Entry 0 says which length the run has: 0 for the longest, or 1 for the shorter one. Each later
/// entry is the axis of a loop, innermost first, or one past the last axis for none. The outermost
/// loop has no entry, because it simply takes the axis that leaves the fewest descriptors.
type Choices<const LOOPS: usize> = [usize; LOOPS];

/// What a loop around the loops so far has to work with.
#[derive(Clone, Copy)]
struct Room<T: Int> {
    /// Its greatest count.
    rounds: Num<T>,
    round_bytes: Num<T>,
}

impl<T: Int, const LOOPS: usize> Pieces<T, LOOPS> {
    #[inline(never)]
    pub fn fit<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        engine: &Engine<LOOPS>,
    ) {
        if self.bytes.len.is_zero() {
            return;
        }
        if LOOPS > 1 {
            self.search(outer, engine);
        } else {
            self.cut_runs(engine.longest_run());
            self.fill_outermost_loop(outer, engine);
        }
    }

    /// Where the bytes need several runs, and the longest are too far apart for the first loop to
    /// step between them, the longest that are not.
    #[inline(always)]
    fn shorter_run(&self, engine: &Engine<LOOPS>) -> Option<u32> {
        let longest = engine.longest_run();
        if self.bytes.len <= Num::of(longest) {
            return None;
        }
        let shorter = engine.round_down(engine.loops.first()?.max_stride.try_into().ok()?);
        (1..longest).contains(&shorter).then_some(shorter)
    }

    /// Counts through the choices like an odometer, passing over all that start with a bad one.
    #[inline(never)]
    fn search<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        engine: &Engine<LOOPS>,
    ) {
        let uncut = (*self, *outer);
        let mut choices: Choices<LOOPS> = [0; LOOPS];
        let (mut best, mut fewest) = (choices, None);
        // The last trial is the best one again, so that the stack need not hold that too.
        let mut is_last = false;
        loop {
            let mut changed = self.follow(&choices, outer, engine);
            if changed == LOOPS {
                self.fill_outermost_loop(outer, engine);
                let count = self.head(outer).count;
                if is_last || count <= Num::one() {
                    return;
                }
                if fewest.is_none_or(|fewest| count < fewest) {
                    (best, fewest) = (choices, Some(count));
                }
                changed = LOOPS.wrapping_sub(1);
            }
            *self = uncut.0;
            *outer = uncut.1;
            if !self.advance(&mut choices, changed) {
                (choices, is_last) = (best, true);
            }
        }
    }

    /// Moves on to the next choices that differ at or before entry `changed`, if there are any.
    #[inline(always)]
    fn advance(&self, choices: &mut Choices<LOOPS>, mut changed: usize) -> bool {
        while let Some(choice) = choices.get_mut(changed) {
            if *choice <= if changed == 0 { 0 } else { self.rank } {
                *choice = choice.wrapping_add(1);
                return true;
            }
            (*choice, changed) = (0, changed.wrapping_sub(1));
        }
        false
    }

    /// Returns how many of the choices it could follow.
    #[inline(always)]
    fn follow(
        &mut self,
        choices: &Choices<LOOPS>,
        outer: &mut [Axis<T>],
        engine: &Engine<LOOPS>,
    ) -> usize {
        let (run, axes) = match choices.split_first() {
            Some((0, axes)) => (Some(engine.longest_run()), axes),
            Some((_, axes)) => (self.shorter_run(engine), axes),
            None => (None, &[][..]),
        };
        let Some(run) = run else {
            return 0;
        };
        self.cut_runs(run);
        for (level, (&number, limit)) in numbered(axes.iter().zip(&engine.loops)) {
            if number <= self.rank {
                let axis = self.axis(outer, number);
                let room = self.room(limit, engine);
                let Some(repeat) = self.loop_over(number, axis, room, limit, engine) else {
                    return level.wrapping_add(1);
                };
                write(&mut self.first.loops, level, repeat);
                self.take(outer, level, number);
            }
        }
        LOOPS
    }

    #[inline(always)]
    fn fill_outermost_loop(&mut self, outer: &mut [Axis<T>], engine: &Engine<LOOPS>) {
        let Some(limit) = engine.loops.last() else {
            return;
        };
        let (level, room) = (LOOPS.wrapping_sub(1), self.room(limit, engine));
        // The best axis so far, and its pieces without the loop and with it.
        let (mut best, mut before, mut after) = (0, Num::one(), Num::one());
        let first = usize::from(self.bytes.len == Num::one());
        for number in first..self.rank.wrapping_add(1) {
            let axis = self.axis(outer, number);
            let mut pieces = axis.rests + Num::one();
            if axis.len > room.rounds {
                pieces += (axis.len - Num::one()).over(room.rounds);
            }
            // The two axes differ, so neither product is more than the number of descriptors.
            if pieces * before < after * axis.pieces()
                && let Some(repeat) = self.loop_over(number, axis, room, limit, engine)
            {
                (best, before, after) = (number, axis.pieces(), pieces);
                write(&mut self.first.loops, level, repeat);
            }
        }
        if after < before {
            self.take(outer, level, best);
        }
    }

    #[inline(always)]
    fn room(&self, limit: &LoopLimit, engine: &Engine<LOOPS>) -> Room<T> {
        let (mut rounds, round_bytes) = (Num::of(limit.max_count), Num::of(self.first.bytes()));
        if let Some(max_bytes) = engine.max_bytes {
            rounds = rounds.min(Num::of(max_bytes).over(round_bytes));
        }
        Room {
            rounds,
            round_bytes,
        }
    }

    /// The longest loop over an axis's pieces that can go around the loops so far.
    #[inline(always)]
    fn loop_over(
        &self,
        number: usize,
        axis: &Axis<T>,
        room: Room<T>,
        limit: &LoopLimit,
        engine: &Engine<LOOPS>,
    ) -> Option<Loop<T>> {
        let count = axis.len.min(room.rounds);
        if count <= Num::one() {
            return None;
        }
        let (mut least, mut most) = (limit.min_stride, limit.max_stride);
        if engine.counts_gaps {
            // A loop over another axis also repeats the run's rest, whose gap is wider.
            let (len, has_rest) = (Num::of(self.first.len), !self.run_rest.is_zero());
            let shortest = if has_rest && number != 0 {
                self.run_rest
            } else {
                len
            };
            least = least.checked_add_unsigned(len.wide() as u32)?;
            // The `min` changes nothing, but shows that a constant engine's sum cannot saturate.
            most = most.saturating_add_unsigned((shortest.wide() as u32).min(engine.max_len));
        }
        let pitch_on = |side: Side| {
            let (start, pitch) = (self.first.start().on(side), axis.pitch.on(side));
            let signed = pitch.wide() as i32;
            let is_allowed = match engine.packed == Some(side) {
                true => pitch == room.round_bytes,
                false => least <= signed && signed <= most,
            };
            // A pitch that only wraps to `signed` leads the other way. Two tests take less stack.
            if (signed >= 0 && descends(start, pitch)) || !is_allowed {
                return None;
            }
            if signed < 0 && !descends(start, pitch) {
                return None;
            }
            (Num::of(signed) == pitch).then_some(signed)
        };
        Some(Loop {
            count: count.value(),
            source_pitch: pitch_on(Side::Source)?,
            destination_pitch: pitch_on(Side::Destination)?,
        })
    }
}
