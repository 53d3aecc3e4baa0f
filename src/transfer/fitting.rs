//! Giving axes to an engine's loops, so that the fewest descriptors are left.

use super::Engine;
use super::engine::Stride;
use super::pieces::{Axis, Pieces};
use crate::Int;
use crate::num::Num;
use crate::storage::{numbered, write};

/// Entry 0 says which length the run has: 0 for the longest, or 1 for the shorter one. Each later
/// entry is the axis of a loop, innermost first, or one past the last axis for none. After those
/// come the axes again, with fewer rounds than the loop could take. The outermost loop has no entry,
/// because it simply takes the axis that leaves the fewest descriptors.
type Choices<const LOOPS: usize> = [usize; LOOPS];

impl<T: Int, const LOOPS: usize> Pieces<T, LOOPS> {
    #[inline(always)]
    pub fn fit<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        engine: &Engine<LOOPS>,
        element_bytes: Num<T>,
    ) {
        let mut unit = engine.align;
        if self.bytes.len > Num::of(engine.longest_run()) {
            unit = self.best_unit(outer, engine, element_bytes);
        }
        self.fit_in_units(outer, engine, unit);
    }

    /// What a run that must be cut is a multiple of: whole elements too, unless that takes more
    /// descriptors than the engine's alignment alone.
    #[cold]
    #[inline(never)]
    fn best_unit<const MAX_RANK: usize>(
        &self,
        outer: &[Axis<T>; MAX_RANK],
        engine: &Engine<LOOPS>,
        element_bytes: Num<T>,
    ) -> u32 {
        let count = |unit: u32| {
            let (mut pieces, mut outer) = (*self, *outer);
            pieces.fit_in_units(&mut outer, engine, unit);
            pieces.head(&outer).count
        };
        let both = element_bytes.common_multiple(Num::of(engine.align));
        let both = both.filter(|&both| both <= Num::of(engine.longest_run()));
        match both.map(|both| both.wide() as u32) {
            Some(both) if both != engine.align && count(both) <= count(engine.align) => both,
            _ => engine.align,
        }
    }

    #[inline(never)]
    fn fit_in_units<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        engine: &Engine<LOOPS>,
        unit: u32,
    ) {
        if self.bytes.len.is_zero() {
            return;
        }
        if LOOPS > 1 {
            self.search(outer, engine, unit);
        } else {
            self.cut_runs(engine.longest_run(), unit);
            self.fill_outermost_loop(outer, engine);
        }
    }

    /// Where the bytes need several runs, and the longest are too far apart for the first loop to
    /// step between them, the longest that are not.
    #[inline(always)]
    fn shorter_run(&self, engine: &Engine<LOOPS>, unit: u32) -> Option<u32> {
        let longest = engine.longest_run();
        if self.bytes.len <= Num::of(longest) {
            return None;
        }
        let shorter = engine.loops.first()?.max_stride.try_into().ok()?;
        (unit..longest).contains(&shorter).then_some(shorter)
    }

    /// The last choice for a loop. Fewer rounds help only an axis that is too long, or a jump.
    #[inline(always)]
    fn last_choice(&self, outer: &[Axis<T>], engine: &Engine<LOOPS>) -> usize {
        let rounds = engine.loops.iter().map(|limit| limit.max_count);
        let rounds = Num::of(rounds.fold(u32::MAX, u32::min));
        let is_long = self.bytes.len > Num::of(engine.longest_run())
            || outer.iter().any(|axis| axis.len > rounds);
        let none = self.rank.wrapping_add(1);
        match is_long || engine.stride == Stride::Jump {
            true => none.wrapping_mul(2),
            false => none,
        }
    }

    /// Counts through the choices like an odometer, passing over all that start with a bad one.
    #[inline(never)]
    fn search<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        engine: &Engine<LOOPS>,
        unit: u32,
    ) {
        let uncut = (*self, *outer);
        let mut choices: Choices<LOOPS> = [0; LOOPS];
        let (mut best, mut fewest) = (choices, None);
        // The last trial is the best one again, so that the stack need not hold that too.
        let mut is_last = false;
        loop {
            let mut changed = self.follow(&choices, outer, engine, unit);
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
            if !advance(&mut choices, changed, self.last_choice(outer, engine)) {
                (choices, is_last) = (best, true);
            }
        }
    }

    /// Returns how many of the choices it could follow.
    #[inline(always)]
    fn follow(
        &mut self,
        choices: &Choices<LOOPS>,
        outer: &mut [Axis<T>],
        engine: &Engine<LOOPS>,
        unit: u32,
    ) -> usize {
        let (run, axes) = match choices.split_first() {
            Some((0, axes)) => (Some(engine.longest_run()), axes),
            Some((_, axes)) => (self.shorter_run(engine, unit), axes),
            None => (None, &[][..]),
        };
        let Some(run) = run else {
            return 0;
        };
        self.cut_runs(run, unit);
        for (level, (&choice, limit)) in numbered(axes.iter().zip(&engine.loops)) {
            let shortened = choice.checked_sub(self.rank.wrapping_add(2));
            let number = shortened.unwrap_or(choice);
            if number <= self.rank {
                let axis = self.axis(outer, number);
                let mut room = self.room(limit, engine);
                if shortened.is_some() {
                    room.rounds = self.fewer_rounds(level, axis, room.rounds, engine);
                }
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
}

/// Moves on to the next choices that differ at or before entry `changed`, if there are any.
#[inline(always)]
fn advance(choices: &mut [usize], mut changed: usize, last: usize) -> bool {
    while let Some(choice) = choices.get_mut(changed) {
        if *choice < if changed == 0 { 1 } else { last } {
            *choice = choice.wrapping_add(1);
            return true;
        }
        (*choice, changed) = (0, changed.wrapping_sub(1));
    }
    false
}
