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
mod repair;
mod slot;
mod state;

use self::attempt::{Outcome, PATIENCE};
use self::state::{Arrays, State};
use super::budget::Budget;
use super::bytes::highest;
use super::items::{Item, Problem};
use crate::Word;
use crate::num::Sum;
use crate::storage::numbered;

/// The bound that counts padding is found at any effort, unless it would take more than this.
const FREE_EFFORT: u64 = 1 << 26;

/// The scratch words that [`run`] needs.
pub(super) const fn scratch_len(buffers: usize) -> usize {
    Arrays::words(buffers)
}

/// Lowers the problem's peak and raises its lower bound, until it is settled, `capacity` is proven
/// too low, or the effort is spent.
#[inline(never)]
pub(super) fn run(
    problem: &mut Problem<'_>,
    capacity: Option<Sum>,
    budget: &mut Budget<'_>,
    scratch: &mut [Word],
) {
    let mut state = whole(problem, scratch);
    // With very many items alive at once, the first look at them all can outlast the effort.
    let is_affordable = state.first_look <= budget.effort_left().max(Sum::new(FREE_EFFORT));
    if is_affordable {
        problem.lower_bound = problem.lower_bound.max(state.greatest_need());
    }
    budget.note(problem);
    let goal = capacity.unwrap_or(problem.lower_bound);
    if is_open(problem, capacity)
        && repair::run(problem, goal, budget, scratch).is_some()
        && is_affordable
    {
        search_whole(problem, capacity, budget, scratch);
    }
}

fn whole<'a>(problem: &Problem<'_>, mut scratch: &'a mut [Word]) -> State<'a> {
    let items = problem.items.shared();
    State::new(items, Arrays::carve(&mut scratch, items.len()))
}

fn is_open(problem: &Problem<'_>, capacity: Option<Sum>) -> bool {
    !problem.is_settled(capacity) && capacity.is_none_or(|most| problem.lower_bound <= most)
}

#[inline(never)]
fn search_whole(
    problem: &mut Problem<'_>,
    capacity: Option<Sum>,
    budget: &mut Budget<'_>,
    scratch: &mut [Word],
) {
    let mut state = whole(problem, scratch);
    // One attempt in 32 is longer than the rest, or up to one in 4 if a proof is within reach.
    let rarity = (problem.items.len() / 6).clamp(1, 4) as u32;
    let (mut number, mut halvings) = (0u32, 1u32);
    while is_open(problem, capacity) {
        budget.note(problem);
        number = number.wrapping_add(1);
        let doublings = number.trailing_zeros().saturating_sub(rarity);
        // Most attempts aim for the goal. The modest ones only try to beat the best peak.
        let is_modest = doublings == 0 && number & if capacity.is_some() { 7 } else { 1 } == 0;
        let goal = capacity.unwrap_or(problem.lower_bound);
        let just_better = problem.peak.map_or(highest(), |peak| peak - Sum::one());
        let target = if is_modest {
            just_better - (just_better - goal).shifted_down(halvings)
        } else if doublings > 0 {
            capacity.unwrap_or(just_better)
        } else {
            goal
        };
        match state.attempt(target, number, PATIENCE.wrapping_shl(doublings), budget) {
            Outcome::Placed => keep(problem, &state),
            Outcome::Impossible if target == highest() => return,
            Outcome::Impossible => problem.lower_bound = target + Sum::one(),
            // Aim nearer to the best peak each time, and then start again from the goal.
            Outcome::GaveUp if is_modest => halvings = halvings.wrapping_add(1) & 7,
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
