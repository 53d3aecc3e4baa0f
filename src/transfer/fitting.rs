//! Giving axes to an engine's loops, so that the fewest descriptors are left.

use super::pair::descends;
use super::pieces::Pieces;
use super::{Engine, Loop, LoopLimit, Side};
use crate::Int;
use crate::num::Num;
use crate::storage::numbered;

/// Entry 0 says which length the run has: the longest, or 1 for the shorter one. Each later entry
/// is the axis of a loop, innermost first, or `axis_count` for none. The outermost loop has no
/// entry, because it simply takes the axis that leaves the fewest descriptors.
type Choices<const LOOPS: usize> = [usize; LOOPS];

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Pieces<T, MAX_RANK, LOOPS> {
    #[inline(always)]
    pub fn fit(&mut self, engine: &Engine<LOOPS>) {
        if LOOPS > 1 || self.shorter_run(engine).is_some() {
            self.search(engine);
        } else {
            self.set_run(engine.longest_run());
            self.fill_outermost_loop(engine);
        }
    }

    /// Where the bytes need several runs, and the longest are too far apart for the first loop to
    /// step between them, the longest that are not.
    #[inline(always)]
    fn shorter_run(&self, engine: &Engine<LOOPS>) -> Option<u32> {
        let shorter = engine.round_down(engine.loops.first()?.max_stride.try_into().ok()?);
        let longest = engine.longest_run();
        let helps = !engine.counts_gaps && (1..longest).contains(&shorter);
        (helps && self.axis(0).len > Num::of(longest)).then_some(shorter)
    }

    /// Counts through the choices like an odometer, passing over all that start with a bad one.
    #[inline(never)]
    fn search(&mut self, engine: &Engine<LOOPS>) {
        // It has a descriptor for each byte, so no choice is worse.
        let uncut = *self;
        let mut choices: Choices<LOOPS> = [0; LOOPS];
        loop {
            let mut trial = uncut;
            let mut changed = trial.follow(&choices, engine);
            if changed == LOOPS {
                trial.fill_outermost_loop(engine);
                if trial.count < self.count || self.count == uncut.count {
                    *self = trial;
                }
                if self.count == Num::one() {
                    return;
                }
                changed = LOOPS.wrapping_sub(1);
            }
            loop {
                let Some(choice) = choices.get_mut(changed) else {
                    return;
                };
                let last = if changed == 0 { 1 } else { self.axis_count };
                if *choice < last {
                    *choice = choice.wrapping_add(1);
                    break;
                }
                (*choice, changed) = (0, changed.wrapping_sub(1));
            }
        }
    }

    /// Returns how many of the choices it could follow.
    #[inline(always)]
    fn follow(&mut self, choices: &Choices<LOOPS>, engine: &Engine<LOOPS>) -> usize {
        let Some((&run, axes)) = choices.split_first() else {
            return 0;
        };
        match (run, self.shorter_run(engine)) {
            (0, _) => self.set_run(engine.longest_run()),
            (_, Some(len)) => self.set_run(len),
            (_, None) => return 0,
        }
        for (level, (&axis, limit)) in numbered(axes.iter().zip(&engine.loops)) {
            if axis < self.axis_count {
                let Some(repeat) = self.loop_over(axis, limit, engine) else {
                    return level.wrapping_add(1);
                };
                self.set_loop(level, axis, repeat);
            }
        }
        LOOPS
    }

    #[inline(always)]
    fn fill_outermost_loop(&mut self, engine: &Engine<LOOPS>) {
        let Some(limit) = engine.loops.last() else {
            return;
        };
        let (mut best, mut fewest) = (None, self.count);
        for axis in 0..self.axis_count {
            if let Some(repeat) = self.loop_over(axis, limit, engine) {
                let count = self.count_if_grouped(axis, Num::of(repeat.count));
                if count < fewest {
                    (best, fewest) = (Some((axis, repeat)), count);
                }
            }
        }
        if let Some((axis, repeat)) = best {
            self.set_loop(LOOPS.wrapping_sub(1), axis, repeat);
        }
    }

    /// The longest loop over an axis's pieces that can go around the loops so far.
    #[inline(always)]
    fn loop_over(
        &self,
        number: usize,
        limit: &LoopLimit,
        engine: &Engine<LOOPS>,
    ) -> Option<Loop<T>> {
        let axis = self.axis(number);
        let round_bytes = Num::<T>::of(self.first.bytes());
        let mut count = axis.len.min(Num::of(limit.max_count));
        if let Some(max_bytes) = engine.max_bytes {
            count = count.min(Num::of(max_bytes).over(round_bytes));
        }
        if count <= Num::one() {
            return None;
        }

        let (mut least, mut most) = (i64::from(limit.min_stride), i64::from(limit.max_stride));
        if engine.counts_gaps {
            // A loop over another axis also repeats the run's rest, whose gap is wider.
            let has_rest = number != 0 && !self.run_rest.is_zero();
            let shortest = if has_rest { self.run_rest } else { round_bytes };
            least = least.wrapping_add(round_bytes.wide() as i64);
            most = most.wrapping_add(shortest.wide() as i64);
        }
        let pitch_on = |side: Side| {
            let (start, pitch) = (self.first.start().on(side), axis.pitch.on(side));
            let signed = pitch.wide() as i32;
            let is_exact = Num::of(signed) == pitch && (signed < 0) == descends(start, pitch);
            let is_allowed = match engine.packed == Some(side) {
                true => pitch == round_bytes,
                false => least <= signed.into() && i64::from(signed) <= most,
            };
            (is_exact && is_allowed).then_some(signed)
        };
        Some(Loop {
            count: count.value(),
            source_pitch: pitch_on(Side::Source)?,
            destination_pitch: pitch_on(Side::Destination)?,
        })
    }
}
