//! The search for a placement within a target, and the choice of targets.
//!
//! Any placement can be pushed down until each item rests on another, so the search builds only
//! those, from the bottom up. At the lowest free height it picks an item, and either places it
//! there or, once that has failed, bans it from there. It gives up a branch when the items left in
//! some section of time cannot fit above the lowest of them. That much follows Moffitt's MiniMalloc
//! (ASPLOS 2023).
//!
//! One early mistake can cost such a search for ever, so this one makes many short attempts. Each
//! dead end puts blame on its section and on the items there, and later attempts deal with those
//! first. A few attempts run longer and longer, which is what proves a target impossible.

mod attempt;
mod choice;
mod state;

use core::ops::ControlFlow;

use self::attempt::Outcome;
use self::state::{Arrays, State};
use super::Progress;
use super::bytes::highest;
use super::items::{Item, Problem};
use crate::Word;
use crate::num::Sum;
use crate::storage::numbered;

/// The dead ends that a short attempt may meet without getting any further.
const PATIENCE: u64 = 30;
/// One attempt in 2 to this power is longer than that.
const LONG_ATTEMPT_BITS: u32 = 4;
const EFFORT_BETWEEN_REPORTS: u64 = 1 << 20;

/// The scratch words that [`run`] needs.
pub(super) const fn scratch_len(buffers: usize) -> usize {
    Arrays::words(buffers)
}

/// Only this knows the caller's effort, so a greater one goes the same way and then further.
struct Budget<'a> {
    effort: u64,
    next_report: u64,
    report: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    peak: Sum,
    lower_bound: Sum,
}

impl Budget<'_> {
    fn allows(&mut self, spent: u64) -> bool {
        if spent >= self.next_report {
            self.next_report = spent.saturating_add(EFFORT_BETWEEN_REPORTS);
            let progress = Progress {
                effort: spent,
                peak: self.peak.wide(),
                lower_bound: self.lower_bound.wide(),
            };
            if (self.report)(progress).is_break() {
                return false;
            }
        }
        spent < self.effort
    }
}

/// Lowers the problem's peak and raises its lower bound, until it is settled, `capacity` is proven
/// too low, or the effort is spent.
#[inline(never)]
pub(super) fn run(
    problem: &mut Problem<'_>,
    capacity: Option<Sum>,
    effort: u64,
    report: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    mut scratch: &mut [Word],
) {
    let arrays = Arrays::carve(&mut scratch, problem.items.len());
    let mut state = State::new(problem.items.shared(), arrays);
    problem.lower_bound = problem.lower_bound.max(state.greatest_need());
    let mut budget = Budget {
        effort,
        next_report: EFFORT_BETWEEN_REPORTS,
        report,
        peak: highest(),
        lower_bound: problem.lower_bound,
    };
    let (mut number, mut halvings) = (0u32, 1u32);
    while !problem.is_settled(capacity) && capacity.is_none_or(|most| problem.lower_bound <= most) {
        number = number.wrapping_add(1);
        budget.peak = problem.peak.unwrap_or(highest());
        budget.lower_bound = problem.lower_bound;

        let just_better = problem.peak.map_or(highest(), |peak| peak - Sum::one());
        let step = (just_better - problem.lower_bound).shifted_down(halvings);
        let doublings = number
            .trailing_zeros()
            .saturating_sub(LONG_ATTEMPT_BITS - 1);
        // With a capacity, a few attempts still lower the peak that the error would give.
        let is_modest = number & if capacity.is_some() { 7 } else { 1 } == 0;
        let target = match capacity {
            Some(capacity) if doublings > 0 || !is_modest => capacity,
            Some(capacity) => capacity.max(just_better - step),
            None if doublings > 0 => just_better,
            None if is_modest => just_better - step,
            None => problem.lower_bound,
        };

        match state.attempt(
            target,
            number,
            PATIENCE.wrapping_shl(doublings),
            &mut budget,
        ) {
            Outcome::Placed => keep(problem, &state),
            Outcome::Impossible if target == highest() => return,
            Outcome::Impossible => problem.lower_bound = target + Sum::one(),
            // Aim nearer to the best peak each time, and then start again from half way.
            Outcome::GaveUp if is_modest && doublings == 0 => {
                halvings = halvings.wrapping_add(1) & 7
            }
            Outcome::GaveUp => {}
            Outcome::OutOfEffort => return,
        }
    }
}

fn keep(problem: &mut Problem<'_>, state: &State<'_>) {
    let mut peak = problem.forced_peak;
    for (position, slot) in numbered(state.slots.shared().iter()) {
        let place = |item: &mut Item| item.offset = slot.offset;
        problem.items.update(position, place);
        peak = peak.max(slot.end());
    }
    problem.peak = Ok(peak);
}
