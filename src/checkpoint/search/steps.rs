//! The one form in which the search sees both memory models.

use crate::checkpoint::Score;
use crate::num::Sum;

/// What one step adds to the bytes held. A *stretch* is an interval of recomputed steps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Step {
    /// Its input, which a stretch that starts here holds.
    pub(crate) input: Sum,
    /// What it holds of its input if the step before is stored, or is in the same stretch.
    pub(crate) entry: Sum,
    /// What it holds of its input if it is stored and follows a stretch.
    pub(crate) entry_after_stretch: Sum,
    /// What else it goes on holding.
    pub(crate) inner: Sum,
    /// What it needs above its input, which is at least `inner`.
    pub(crate) peak: Sum,
    pub(crate) cost: Sum,
}

/// A chain whose last step is always stored.
pub(crate) trait Steps {
    /// Whether a stretch is still held while the stored step after it runs. If so, two stretches
    /// cannot adjoin.
    const STRETCH_OUTLIVES_NEXT: bool;

    fn step_count(&self) -> usize;
    fn step(&self, position: usize) -> Step;
    /// No plan needs more bytes than this.
    fn most_bytes(&self) -> Sum;
}

/// What a plan does with one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Stored,
    StartsStretch,
    ContinuesStretch,
}

/// The score of the plan that gives each step in turn this `mark`.
#[inline(never)]
pub(crate) fn score<S: Steps>(steps: &S, mark: &mut dyn FnMut(usize) -> Mark) -> Score {
    let (mut held, mut peak, mut recompute) = (Sum::zero(), Sum::zero(), Sum::zero());
    // Within a stretch, the bytes that will be left when it ends.
    let mut after_stretch = None;
    for position in 0..steps.step_count() {
        let (mark, step) = (mark(position), steps.step(position));
        match (mark, after_stretch) {
            (Mark::StartsStretch, _) => {
                held = after_stretch.unwrap_or(held) + step.input;
                after_stretch = Some(held);
            }
            (Mark::Stored, Some(left)) => {
                if S::STRETCH_OUTLIVES_NEXT {
                    peak = peak.max(held + step.peak);
                }
                (held, after_stretch) = (left + step.entry_after_stretch, None);
            }
            _ => held += step.entry,
        }
        peak = peak.max(held + step.peak);
        held += step.inner;
        if mark != Mark::Stored {
            recompute += step.cost;
        }
    }
    Score {
        peak: peak.wide(),
        recompute: recompute.wide(),
    }
}
