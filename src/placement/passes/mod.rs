//! First fit: each item in turn takes the lowest gap among those placed before it.
//!
//! `neighbours` and `crowded` are two ways to the same offsets.

mod crowded;
mod neighbours;
mod pass;

use self::pass::{Order, Pass};
use super::budget::Budget;
use super::items::{Item, Problem, larger};
use crate::Word;
use crate::num::Sum;
use crate::storage::{Record, Words, numbered};
use crate::target::HAS_ROOM_FOR_LONG_LISTS;

/// With more pairs of items alive together than this, each order takes seconds, so one must do.
const MOST_PAIRS_FOR_ALL_ORDERS: u64 = 1 << 28;
/// A stop waits for the greedy order if the average item meets at most this many later ones.
const FEW_NEIGHBOURS: u64 = 64;

/// The scratch words that [`run`] needs.
pub(super) const fn scratch_len(buffers: usize) -> usize {
    let form = larger(
        neighbours::scratch_len(buffers),
        crowded::scratch_len(buffers),
    );
    form.saturating_add(buffers.saturating_mul(Sum::WORDS))
}

/// Keeps the best of the orders, and stops at one that settles the problem. If `budget` stops it
/// sooner, it still leaves a placement.
#[inline(never)]
pub(super) fn run(
    problem: &mut Problem<'_>,
    capacity: Option<Sum>,
    mut budget: Option<&mut Budget<'_>>,
    mut scratch: &mut [Word],
) {
    let len = problem.items.len();
    let mut ends = scratch.take_records::<Sum>(len);
    let later = numbered(problem.items.shared().iter()).map(|(at, item)| item.later(at));
    let pairs = later.fold(Sum::zero(), |pairs, later| pairs + Sum::of(later));
    for &order in &Order::ALL {
        if let Some(budget) = &mut budget {
            budget.note(problem);
        }
        let can_stop = order != Order::Greedy || pairs > Sum::of(len) * Sum::new(FEW_NEIGHBOURS);
        let mut pass = Pass::new(problem, order, ends.reborrow());
        let mut is_cut_short = false;
        let mut stops = |looks: usize| {
            if let Some(budget) = &mut budget {
                budget.count(Sum::of(looks));
                is_cut_short = can_stop && budget.is_stopped();
            }
            is_cut_short
        };
        let mut placed = if HAS_ROOM_FOR_LONG_LISTS && crowded::is_quicker(len, pairs) {
            crowded::place_all(&mut pass, &mut stops, scratch)
        } else {
            neighbours::place_all(&mut pass, &mut stops, scratch)
        };
        if is_cut_short {
            placed = pass.pile_up_the_rest(scratch.take_records(len));
        }
        let peak = placed.map(|()| pass.peak);
        if order == Order::Greedy {
            (problem.greedy_peak, problem.peak) = (peak.ok().filter(|_| !is_cut_short), peak);
        }
        if peak.is_ok() {
            problem.peak = peak;
            for (position, end) in numbered(ends.shared().iter()) {
                let keep = |item: &mut Item| item.offset = end - item.size;
                problem.items.update(position, keep);
            }
        }
        if problem.is_settled(capacity)
            || pairs > Sum::new(MOST_PAIRS_FOR_ALL_ORDERS)
            || budget.as_ref().is_some_and(|budget| budget.is_stopped())
        {
            break;
        }
    }
}
