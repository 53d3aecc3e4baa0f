//! The search for the least recompute within a budget, for both memory models.
//!
//! A greedy plan gives an upper bound, and a relaxation a lower one. While they differ, passes of
//! growing width go through the cuts and keep each one's best trade-offs. A pass drops the states
//! that cannot finish within the budget, and those that the relaxation shows cannot beat the best
//! plan so far. One that had room for all the others proves that plan optimal.

mod cut;
mod frontiers;
mod greedy;
mod moves;
mod needs;
mod passes;
mod relaxation;
mod steps;
mod units;

pub(super) use passes::DEFAULT_TRADE_OFFS;
pub(super) use steps::{Mark, Step, Steps, score};

use self::cut::Cut;
use self::frontiers::{Frontiers, State};
use self::passes::Search;
use self::relaxation::{RANGE, Relaxation};
use super::Score;
use crate::num::Sum;
use crate::storage::{Records, arena_layout, checked_len};
use crate::{Arena, Error, Word};

arena_layout! {
    /// The front of the arena, which is enough to tell whether any plan fits.
    struct Front(steps: usize) {
        needs: [Sum; steps],
    }
}

arena_layout! {
    /// What follows the [`Front`].
    struct Back(steps: usize, width: usize) {
        outlooks: [Sum; steps.saturating_mul(if has_range(width) { RANGE } else { 1 })],
        prices: [Sum; if has_range(width) { RANGE } else { 0 }],
        cuts: [Cut; steps],
        states: [State; state_count(steps, width)],
    }
}

/// The first cut has one state, and the one being built has twice the width. A long chain runs out
/// of work before every cut is full, so its cuts share less room, but enough for a width of 1.
const fn state_count(steps: usize, width: usize) -> usize {
    const FULL_CUTS: usize = 1024;
    let trade_offs = if width < DEFAULT_TRADE_OFFS {
        DEFAULT_TRADE_OFFS
    } else {
        width
    };
    let shared = trade_offs.saturating_mul(FULL_CUTS).saturating_add(steps);
    let full = steps.saturating_mul(width);
    (if full < shared { full } else { shared }).saturating_add(1)
}

/// A narrow search has no range of prices, which would take a large share of its arena.
const fn has_range(width: usize) -> bool {
    width >= 64
}

/// The words that [`least_peak`] needs.
pub(super) const fn front_len(steps: usize) -> usize {
    Front::words(steps)
}

/// The words that [`solve`] needs.
pub(super) const fn arena_len(steps: usize, trade_offs: usize) -> usize {
    front_len(steps).saturating_add(Back::words(steps, reachable(trade_offs, steps)))
}

/// A chain has no more trade-offs than it has sets of recomputed steps.
const fn reachable(trade_offs: usize, steps: usize) -> usize {
    if steps >= usize::BITS as usize {
        return trade_offs;
    }
    let sets = 1usize.wrapping_shl(steps.saturating_sub(1) as u32);
    if sets < trade_offs { sets } else { trade_offs }
}

/// The least peak of any plan. It leaves what [`solve`] needs at the front of `words`.
pub(super) fn least_peak(steps: &impl Steps, mut words: &mut [Word]) -> Sum {
    let front: Front<'_> = Front::carve(&mut words, steps.step_count());
    needs::find(steps, front.needs)
}

/// Runs [`least_peak`] before the arena grows any further, and refuses a budget below it. Returns
/// false if the arena is too short even for that.
#[inline(always)]
pub(super) fn check_budget(
    steps: &impl Steps,
    budget: Sum,
    arena: &mut impl Arena,
) -> Result<bool, Error> {
    let len = checked_len(front_len(steps.step_count()))?;
    let Some(words) = arena.grown_words(len)?.get_mut(..len) else {
        return Ok(false);
    };
    match least_peak(steps, words).wide() {
        least_peak if least_peak > budget.wide() => Err(Error::OverBudget { least_peak }),
        _ => Ok(true),
    }
}

/// The best plan that the search found.
pub(super) struct Found<'a> {
    cuts: Records<'a, Cut>,
    /// The first two words per step of the arena, which are free for the result.
    pub(super) spare: &'a mut [Word],
    /// No plan that fits has less recompute.
    pub(super) lower_bound: u64,
}

impl Found<'_> {
    #[inline]
    pub(super) fn mark(&self, step: usize) -> Mark {
        self.cuts.read(step).mark()
    }

    pub(super) fn score(&self, steps: &impl Steps) -> Score {
        score(steps, &mut |step| self.mark(step))
    }
}

/// Plans a chain that is not empty, once [`least_peak`] has run in `words` and is within `budget`.
// Only the phases are out of line, so that their stack frames do not add up.
#[inline(always)]
pub(super) fn solve<'a>(
    steps: &impl Steps,
    budget: Sum,
    trade_offs: usize,
    mut words: &'a mut [Word],
) -> Found<'a> {
    let count = steps.step_count();
    let width = reachable(trade_offs, count);
    let Front::<'_> { needs } = Front::carve(&mut words, count);
    let mut back: Back<'_> = Back::carve(&mut words, count, width);
    let scratch = back.states.0.as_flattened_mut();
    let greedy = greedy::plan(steps, budget, &mut back.cuts, scratch);
    let first =
        greedy.unwrap_or_else(|| needs::any_plan(steps, needs.shared(), budget, &mut back.cuts));
    let relaxation = Relaxation::new(back.outlooks, back.prices);
    let frontiers = Frontiers::new(back.cuts, back.states, relaxation, budget);
    let mut search = Search::new(steps, needs.shared(), frontiers, first);
    let lower_bound = search.run(width).wide();
    Found {
        cuts: search.into_cuts(),
        spare: needs.0.as_flattened_mut(),
        lower_bound,
    }
}
