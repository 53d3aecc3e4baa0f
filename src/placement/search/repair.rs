//! Mending a long list's placement only where it is too high.
//!
//! One attempt at a whole list takes time in the square of its length, yet first fit is usually
//! too high in only a few places. So the items near each such place are searched alone, with those
//! that reach further fixed where they are.

use super::attempt::{Outcome, PATIENCE};
use super::state::{Arrays, State};
use crate::num::Sum;
use crate::placement::budget::Budget;
use crate::placement::items::{Item, Problem};
use crate::storage::{Records, RecordsMut, Words, numbered};
use crate::{Interval, Word};

/// How many items on each side of a high one may move, in the order that they are tried.
const REACHES: [usize; 4] = [12, 24, 48, 96];
const ATTEMPTS: u32 = 4;
/// After each failure the goal rises half way to the item's end, and after this many, all the way.
const GOALS: u32 = 3;
/// A shorter list is searched whole in about the time that this would take.
const LONG_LIST: usize = 500;

/// Brings the peak down to `goal` if it can, or else part of the way. Returns `None` once the effort
/// is spent.
#[inline(never)]
pub(super) fn run(
    problem: &mut Problem<'_>,
    mut goal: Sum,
    budget: &mut Budget<'_>,
    scratch: &mut [Word],
) -> Option<()> {
    if problem.peak.is_err() || problem.items.len() < LONG_LIST {
        return Some(());
    }
    let mut has_effort = Some(());
    for position in 0..problem.items.len() {
        for _ in 0..GOALS {
            if has_effort.is_some() && problem.items.read(position).end() > goal {
                has_effort = mend(&mut problem.items, position, goal, budget, scratch);
                let excess = problem.items.read(position).end().saturating_sub(goal);
                goal += excess.shifted_down(1);
            }
        }
        goal = goal.max(problem.items.read(position).end());
    }
    let ends = problem.items.shared().iter().map(Item::end);
    problem.peak = Ok(ends.fold(problem.forced_peak, Sum::max));
    has_effort
}

/// Tries wider and wider windows around `position`, until all in one fit within `goal`.
fn mend(
    items: &mut RecordsMut<'_, Item>,
    position: usize,
    goal: Sum,
    budget: &mut Budget<'_>,
    mut scratch: &mut [Word],
) -> Option<()> {
    // Half of the items and their search take less memory than the search of them all.
    let mut excerpt = scratch.take_records::<Item>(items.len() / 2);
    for &reach in &REACHES {
        let end = position.saturating_add(reach).min(items.len());
        let window = Interval::new(position.saturating_sub(reach), end);
        if items.read(position).until > window.end {
            continue;
        }
        budget.spend(Sum::of(window.end));
        let Some(copied) = copy(items.shared(), window, goal, &mut excerpt) else {
            break;
        };
        let mut state = State::new(copied, Arrays::carve(&mut &mut *scratch, copied.len()));
        for number in 0..ATTEMPTS {
            match state.attempt(goal, number, PATIENCE, budget) {
                Outcome::Placed => {
                    let slots = state.slots.shared().iter().rev().zip(copied.iter().rev());
                    for (position, (slot, copy)) in window.into_iter().rev().zip(slots) {
                        if !copy.is_fixed() {
                            items.update(position, |item| item.offset = slot.offset);
                        }
                    }
                    return Some(());
                }
                Outcome::Impossible => break,
                Outcome::GaveUp => {}
                Outcome::OutOfEffort => return None,
            }
        }
    }
    (!budget.is_spent()).then_some(())
}

/// Copies the items that are alive when `window` starts, and then those in it. Any that is also
/// alive outside is fixed, and loses its bytes above `goal`, which no free item can take anyway.
/// Returns `None` if there are too many.
fn copy<'a>(
    items: Records<'_, Item>,
    window: Interval,
    goal: Sum,
    excerpt: &'a mut RecordsMut<'_, Item>,
) -> Option<Records<'a, Item>> {
    let mut len = 0usize;
    for (position, mut item) in numbered(items.between(0, window.end).iter()) {
        if position < window.start || item.until > window.end {
            if item.until <= window.start {
                continue;
            }
            item.align = Sum::zero();
            item.offset = item.offset.min(goal);
            item.size = item.size.min(goal - item.offset);
        }
        excerpt.get(len)?;
        excerpt.write(len, item);
        len = len.wrapping_add(1);
    }
    let (mut copied, left_out) = (excerpt.between(0, len), window.end.wrapping_sub(len));
    copied.update_each(|item| item.until = item.until.min(window.end).wrapping_sub(left_out));
    Some(copied.into_shared())
}
