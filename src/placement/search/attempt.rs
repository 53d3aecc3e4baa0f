//! One depth-first attempt at a target.

use core::mem;

use super::choice::{BLAME, Choice};
use super::slot::{BANNED, Decision, FORCED, TRIED};
use super::state::State;
use crate::Interval;
use crate::num::Sum;
use crate::placement::budget::Budget;

/// The dead ends that a short attempt may meet without getting any further.
pub(super) const PATIENCE: u64 = 15;

pub(super) enum Outcome {
    Placed,
    Impossible,
    GaveUp,
    OutOfEffort,
}

fn hull(one: Interval, other: Interval) -> Interval {
    Interval::new(one.start.min(other.start), one.end.max(other.end))
}

impl State<'_> {
    /// Gives up after `patience` dead ends in a row that get it no further than it has been.
    #[inline(never)]
    pub(super) fn attempt(
        &mut self,
        target: Sum,
        number: u32,
        patience: u64,
        budget: &mut Budget<'_>,
    ) -> Outcome {
        self.clear();
        self.set_priorities(number);
        let (mut depth, mut dead_ends) = (0usize, 0u64);
        let (mut placed, mut most_placed) = (0usize, 0usize);
        loop {
            budget.spend(mem::take(&mut self.spent));
            if budget.is_spent() {
                return Outcome::OutOfEffort;
            }
            if dead_ends > patience || depth == self.decisions.len() {
                return Outcome::GaveUp;
            }
            let (position, kind, reason) = match self.choose(target) {
                Choice::Done => return Outcome::Placed,
                Choice::Try(position) => (position, TRIED, Interval::default()),
                Choice::Forced(position) => (position, FORCED, self.surroundings_of(position)),
                Choice::Ban(position) => (position, BANNED, self.surroundings_of(position)),
                Choice::DeadEnd(sections) => {
                    dead_ends = dead_ends.wrapping_add(1);
                    let reason = self.surroundings(sections);
                    match self.back_up(reason, &mut depth, &mut placed) {
                        Some((position, reason)) => (position, BANNED, reason),
                        None => return Outcome::Impossible,
                    }
                }
            };
            let decision = Decision {
                position,
                kind,
                reason_start: reason.start,
                reason_end: reason.end,
                earlier_ban: self.slots.read(position).banned_below,
            };
            self.decisions.write(depth, decision);
            depth = depth.wrapping_add(1);
            if kind == BANNED {
                self.slots.update(position, |slot| {
                    slot.banned_below = slot.offset + Sum::one()
                });
            } else {
                self.place(position);
                placed = placed.wrapping_add(1);
            }
            if placed > most_placed {
                (most_placed, dead_ends) = (placed, 0);
            }
        }
    }

    /// Long items and blamed items come first, with some noise so that no two attempts are alike.
    fn set_priorities(&mut self, number: u32) {
        let mut noise = number.wrapping_mul(0x9E37_79B9);
        self.slots.update_each(|slot| {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            slot.blame = slot.blame.wrapping_sub(slot.blame.div_ceil(8));
            let blame = Sum::of(slot.blame) + Sum::of(BLAME) * Sum::new(3);
            let noise = Sum::of(noise >> 24) + Sum::new(400);
            slot.priority = Sum::of(slot.sections().len()) * blame * noise;
        });
        if number & 3 == 0 {
            self.blames.update_each(|blame| *blame /= 2);
        }
    }

    /// Takes back decisions, up to the last tried item that had a part in a dead end within
    /// `reason`. Returns that item, and the sections whose state rules it out.
    #[inline(never)]
    fn back_up(
        &mut self,
        mut reason: Interval,
        depth: &mut usize,
        placed: &mut usize,
    ) -> Option<(usize, Interval)> {
        let mut changed = None;
        loop {
            *depth = depth.checked_sub(1)?;
            let decision = self.decisions.read(*depth);
            let slot = self.slots.read(decision.position);
            if decision.kind == BANNED {
                self.slots.update(decision.position, |slot| {
                    slot.banned_below = decision.earlier_ban
                });
            } else {
                self.unplace(decision.position);
                *placed = placed.wrapping_sub(1);
                changed = Some(hull(changed.unwrap_or(slot.sections()), slot.sections()));
            }
            if !slot.touches(reason) {
                continue;
            }
            if decision.kind == TRIED {
                self.refresh(changed.unwrap_or_default());
                let reason = hull(reason, self.surroundings_of(decision.position));
                return Some((decision.position, reason));
            }
            reason = hull(
                reason,
                Interval::new(decision.reason_start, decision.reason_end),
            );
        }
    }

    fn surroundings_of(&mut self, position: usize) -> Interval {
        self.surroundings(self.slots.read(position).sections())
    }

    /// The sections that decide how low the unplaced items in `sections` can lie: their own, and
    /// for a banned item, those of all that it could rest on.
    #[inline(never)]
    fn surroundings(&mut self, mut sections: Interval) -> Interval {
        loop {
            let (mut with_banned, mut with_all) = (sections, sections);
            let rest = self
                .slots
                .shared()
                .between(self.group_start, self.slots.len());
            let mut seen = 0usize;
            for slot in rest
                .iter()
                .take_while(|slot| slot.first_section < sections.end)
            {
                if slot.touches(sections) && !slot.is_placed() {
                    with_all = hull(with_all, slot.sections());
                    if slot.is_banned() {
                        with_banned = hull(with_banned, slot.sections());
                    }
                }
                seen = seen.wrapping_add(1);
            }
            self.spend(seen);
            if with_banned == sections {
                return with_all;
            }
            sections = with_banned;
        }
    }
}
