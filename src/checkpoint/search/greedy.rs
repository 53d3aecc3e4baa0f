//! The first plan: recompute the steps that cost least per byte, until the peak fits.

use core::cmp::Ordering;

use super::cut::Cut;
use super::steps::{Mark, Steps, score};
use crate::num::Sum;
use crate::storage::{RecordsMut, arena_layout, heap_sort, numbered};
use crate::{Word, checkpoint::Score};

/// Once it has scored this many steps, it tries only some of the plans that are left.
const MOST_WORK: u32 = 1 << 28;
/// Each of those recomputes at least one more step in this many.
const LATE_ROUNDS: usize = 64;

arena_layout! {
    /// The last step is in neither list, since it is always stored.
    pub(super) struct Ranking(candidates: usize) {
        steps_by_rank: [usize; candidates],
        ranks: [usize; candidates],
    }
}

/// Writes the greedy plan to `cuts` and returns its recompute, if it ever fits. Where the model
/// allows both, this is the better of joining recomputed neighbours and leaving them apart.
#[inline(never)]
pub(super) fn plan<S: Steps>(
    steps: &S,
    budget: Sum,
    cuts: &mut RecordsMut<'_, Cut>,
    mut scratch: &mut [Word],
) -> Option<Sum> {
    let candidates = cuts.len().saturating_sub(1);
    debug_assert!(Ranking::words(candidates) <= scratch.len());
    let Ranking::<'_> {
        mut steps_by_rank,
        mut ranks,
    } = Ranking::carve(&mut scratch, candidates);
    for position in 0..candidates {
        steps_by_rank.write(position, position);
    }
    heap_sort(steps_by_rank.reborrow(), |position| Candidate {
        steps,
        position,
    });
    for (rank, position) in numbered(steps_by_rank.shared().iter()) {
        ranks.write(position, rank);
    }

    let mut best = None;
    for joins in [true, false] {
        let (mut taken, mut work_left) = (0usize, MOST_WORK);
        loop {
            let is_taken = |position: usize| ranks.get(position).is_some_and(|rank| rank < taken);
            // Steps that are held until the last one runs may as well be stored.
            let mut tail = candidates;
            while S::STRETCH_OUTLIVES_NEXT && is_taken(tail.wrapping_sub(1)) {
                tail = tail.wrapping_sub(1);
            }
            let mark: &mut dyn FnMut(usize) -> Mark = &mut |position| {
                if position >= tail || !is_taken(position) {
                    Mark::Stored
                } else if joins && is_taken(position.wrapping_sub(1)) {
                    Mark::ContinuesStretch
                } else {
                    Mark::StartsStretch
                }
            };
            let Score { peak, recompute } = score(steps, mark);
            let mut excess = Sum::new(peak).saturating_sub(budget);
            if excess.is_zero() && best.is_none_or(|best| recompute < best) {
                best = Some(recompute);
                for position in 0..cuts.len() {
                    cuts.write(position, Cut::new(0, mark(position)));
                }
            }
            if excess.is_zero() || taken == candidates {
                break;
            }
            work_left = work_left.saturating_sub(cuts.len() as u32);
            let least_taken = taken.wrapping_add(if work_left == 0 {
                candidates / LATE_ROUNDS
            } else {
                0
            });
            // No plan can fit before the steps added might free the excess.
            while let Some(position) = steps_by_rank.get(taken).filter(|_| !excess.is_zero()) {
                let (step, next) = (steps.step(position), steps.step(position.wrapping_add(1)));
                excess = excess.saturating_sub(step.input + step.inner + next.input);
                taken = taken.wrapping_add(1);
            }
            taken = taken.max(least_taken).min(candidates);
        }
        if S::STRETCH_OUTLIVES_NEXT {
            break;
        }
    }
    best.map(Sum::new)
}

/// A step, ordered by its cost per byte freed and then by its position.
struct Candidate<'a, S> {
    steps: &'a S,
    position: usize,
}

impl<S: Steps> Candidate<'_, S> {
    /// This step's cost times the bytes that `other` frees.
    #[inline(never)]
    fn cross(&self, other: &Self) -> u128 {
        let cost = self.steps.step(self.position).cost;
        // A step that frees nothing comes last, even if it costs nothing.
        let cost = cost.max(Sum::new(self.freed().is_zero().into()));
        u128::from(cost.wide()).wrapping_mul(other.freed().wide().into())
    }

    fn freed(&self) -> Sum {
        let next = self.steps.step(self.position.wrapping_add(1));
        self.steps.step(self.position).inner + next.entry - next.entry_after_stretch
    }
}

impl<S: Steps> Ord for Candidate<'_, S> {
    #[inline(never)]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.cross(other), self.position).cmp(&(other.cross(self), other.position))
    }
}

impl<S: Steps> PartialOrd for Candidate<'_, S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S: Steps> PartialEq for Candidate<'_, S> {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

impl<S: Steps> Eq for Candidate<'_, S> {}
