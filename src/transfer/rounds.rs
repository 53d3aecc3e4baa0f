//! One loop of a descriptor: how often it can go round, and whether its stride is within the limit.

use super::engine::Stride;
use super::pair::descends;
use super::pieces::{Axis, Pieces, Taken};
use super::{Engine, Loop, LoopLimit, Side};
use crate::Int;
use crate::num::Num;

/// This finds the greatest divisor of any length up to 2²⁰, and for any loop of up to 1,024 rounds.
const DIVISOR_TRIALS: u32 = 1024;

/// What a loop around the loops so far has to work with.
#[derive(Clone, Copy)]
pub(super) struct Room<T: Int> {
    /// Its greatest count.
    pub rounds: Num<T>,
    round_bytes: Num<T>,
}

impl<T: Int, const LOOPS: usize> Pieces<T, LOOPS> {
    #[inline(always)]
    pub fn room(&self, limit: &LoopLimit, engine: &Engine<LOOPS>) -> Room<T> {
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
    pub fn loop_over(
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
        if engine.stride == Stride::Gap {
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
        let bounds = LoopLimit::new(limit.max_count, least..=most);
        Some(Loop {
            count: count.value(),
            source_pitch: self.pitch_on(Side::Source, number, axis, room, &bounds, engine)?,
            destination_pitch: self.pitch_on(
                Side::Destination,
                number,
                axis,
                room,
                &bounds,
                engine,
            )?,
        })
    }

    /// An axis's pitch on one side, if a loop can take it. `limit` has any gap added already.
    #[inline(always)]
    fn pitch_on(
        &self,
        side: Side,
        number: usize,
        axis: &Axis<T>,
        room: Room<T>,
        limit: &LoopLimit,
        engine: &Engine<LOOPS>,
    ) -> Option<i32> {
        let (start, pitch) = (self.first.start().on(side), axis.pitch.on(side));
        let signed = pitch.wide() as i32;
        let is_allowed = match engine.packed == Some(side) {
            true => pitch == room.round_bytes,
            false if LOOPS > 1 && engine.stride == Stride::Jump => {
                self.allows_jumps(number, side, signed, limit)
            }
            false => limit.min_stride <= signed && signed <= limit.max_stride,
        };
        // A pitch that only wraps to `signed` leads the other way. Two tests take less stack.
        if (signed >= 0 && descends(start, pitch)) || !is_allowed {
            return None;
        }
        if signed < 0 && !descends(start, pitch) {
            return None;
        }
        (Num::of(signed) == pitch).then_some(signed)
    }

    /// Whether a loop over axis `number` jumps within its limit in every descriptor. The loops
    /// inside it reach less far where they are in a rest of another axis.
    fn allows_jumps(&self, number: usize, side: Side, pitch: i32, limit: &LoopLimit) -> bool {
        let (mut least, mut most) = (i64::from(pitch), i64::from(pitch));
        // An iterator would compare addresses in `self`, and then `Transfers::new` would copy it.
        for level in 0..LOOPS {
            let (Some(repeat), Some(taken)) = (self.first.loops.get(level), self.taken.get(level))
            else {
                break;
            };
            // Until it is taken, the outermost loop holds only the best candidate so far.
            if taken.axis == usize::MAX {
                continue;
            }
            let full = Num::<T>::of(repeat.count);
            let has_rest = |it: &Taken<T>| it.axis == taken.axis && !it.rest.is_zero();
            let is_left_out = (taken.axis == 0 && !self.run_rest.is_zero())
                || (0..level).any(|inner| self.taken.get(inner).is_some_and(has_rest));
            let fewest = match taken.rest {
                _ if taken.axis == number => full,
                _ if is_left_out => Num::one(),
                rest if rest.is_zero() => full,
                rest => rest,
            };
            let step = i64::from(side.pick(repeat.source_pitch, repeat.destination_pitch));
            let reach = |count: Num<T>| step.wrapping_mul((count - Num::one()).wide() as i64);
            least = least.saturating_sub(reach(full).max(reach(fewest)));
            most = most.saturating_sub(reach(full).min(reach(fewest)));
        }
        i64::from(limit.min_stride) <= least && most <= i64::from(limit.max_stride)
    }

    /// A count below the greatest that is worth trying for the loop at `level`, or else 0: one from
    /// whose end the next loop can jump back, or one that leaves the axis no rest.
    #[inline(never)]
    pub fn fewer_rounds(
        &self,
        level: usize,
        axis: &Axis<T>,
        rounds: Num<T>,
        engine: &Engine<LOOPS>,
    ) -> Num<T> {
        let greatest = axis.len.min(rounds);
        let mut most = greatest;
        if engine.stride == Stride::Jump
            && let Some(next) = engine.loops.get(level.wrapping_add(1))
        {
            for side in [Side::Source, Side::Destination] {
                let pitch = axis.pitch.on(side).wide() as i32;
                let back = if pitch > 0 {
                    next.min_stride
                } else {
                    next.max_stride
                };
                if engine.packed != Some(side)
                    && let Some(steps) = back.unsigned_abs().checked_div(pitch.unsigned_abs())
                {
                    most = most.min(Num::of(steps.saturating_add(1)));
                }
            }
        }
        if most < greatest {
            return most;
        }
        let divisor = greatest_divisor(axis.len, most).filter(|&it| it < greatest);
        divisor.unwrap_or(Num::zero())
    }
}

/// Each trial goes straight to the longest count that one more piece allows.
fn greatest_divisor<T: Int>(len: Num<T>, mut most: Num<T>) -> Option<Num<T>> {
    for _ in 0..DIVISOR_TRIALS {
        let (pieces, rest) = len.div_rem(most);
        if rest.is_zero() {
            return Some(most);
        }
        most = len.over(pieces + Num::one());
    }
    None
}
