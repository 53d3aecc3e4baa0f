//! Each cut's *need*: the least bytes, above those held there, with which the rest of the chain can
//! run.

use super::cut::Cut;
use super::steps::{Mark, Steps};
use crate::num::Sum;
use crate::storage::{Records, RecordsMut};

/// A stretch from some step on. Its bytes are those above its input.
#[derive(Clone, Copy)]
struct Stretch {
    end: usize,
    /// What its own steps need, which grows with its length.
    inside: Sum,
    /// What the steps after it need.
    after: Sum,
}

impl Stretch {
    fn need(&self) -> Sum {
        self.inside.max(self.after)
    }
}

/// The need above a step's input if the step is stored.
#[inline(never)]
fn need_if_stored(steps: &impl Steps, needs: Records<'_, Sum>, position: usize) -> Sum {
    let step = steps.step(position);
    // Nothing is needed after the last step.
    let later = needs.get(position.wrapping_add(1)).unwrap_or_default();
    step.peak.max(step.inner + later)
}

/// Visits the stretches from `start`, short ones first, for as long as `visit` returns true.
#[inline(never)]
fn each_stretch_from<S: Steps>(
    steps: &S,
    needs: Records<'_, Sum>,
    start: usize,
    visit: &mut dyn FnMut(&Stretch) -> bool,
) {
    let first = steps.step(start);
    let (mut held, mut inside) = (first.inner, first.peak);
    for end in start.wrapping_add(1)..needs.len() {
        let mut after = need_if_stored(steps, needs, end);
        let step = steps.step(end);
        let with_next = inside.max(held + step.entry + step.peak);
        after += step.entry_after_stretch;
        if S::STRETCH_OUTLIVES_NEXT {
            inside = with_next;
        } else {
            after = after.min(needs.read(end));
        }
        if !visit(&Stretch { end, inside, after }) {
            return;
        }
        (held, inside) = (held + step.entry + step.inner, with_next);
    }
}

/// Sets each cut's need. Returns that of the first cut, which is the least peak.
///
/// As the start moves back, no later end overtakes the best one. An earlier end can only do so once
/// the best stretch needs more than what follows that end, so most starts look at a single stretch.
#[inline(never)]
pub(super) fn find<S: Steps>(steps: &S, mut needs: RecordsMut<'_, Sum>) -> Sum {
    let (mut least, mut best) = (Sum::zero(), None::<Stretch>);
    // The least `after` of the stretches that are shorter than the best.
    let mut rival = Sum::new(u64::MAX);
    for start in (0..needs.len()).rev() {
        let step = steps.step(start);
        if let Some(best) = &mut best {
            let entry = steps.step(start.wrapping_add(1)).entry;
            best.inside = step.peak.max(step.inner + entry + best.inside);
        }
        let (floor, mut shorter) = (rival, Sum::new(u64::MAX));
        each_stretch_from(steps, needs.shared(), start, &mut |stretch| {
            if best.is_some_and(|best| stretch.end < best.end) {
                rival = rival.min(stretch.after);
            }
            if best.is_none_or(|best| stretch.need() < best.need()) {
                (best, rival) = (Some(*stretch), shorter);
            }
            shorter = shorter.min(stretch.after);
            best.is_some_and(|best| best.need() > floor.max(stretch.inside))
        });
        least = step.entry + need_if_stored(steps, needs.shared(), start);
        if let Some(best) = best {
            least = least.min(step.input + best.need());
        }
        needs.write(start, least);
    }
    least
}

/// Marks `cuts` with a plan that fits `room`, which is at least the least peak, in linear time. It
/// stores each step that it can. Returns the recompute.
#[inline(never)]
pub(super) fn any_plan<S: Steps>(
    steps: &S,
    needs: Records<'_, Sum>,
    mut room: Sum,
    cuts: &mut RecordsMut<'_, Cut>,
) -> Sum {
    let (mut recompute, mut stretch_end) = (Sum::zero(), None);
    for position in 0..needs.len() {
        let step = steps.step(position);
        let follows_stretch = stretch_end == Some(position);
        let entry = if follows_stretch {
            step.entry_after_stretch
        } else {
            step.entry
        };
        let mark = if stretch_end > Some(position) {
            Mark::ContinuesStretch
        } else if entry + need_if_stored(steps, needs, position) <= room {
            room -= entry + step.inner;
            Mark::Stored
        } else {
            room -= step.input;
            each_stretch_from(steps, needs, position, &mut |stretch| {
                stretch_end = Some(stretch.end);
                stretch.need() > room
            });
            Mark::StartsStretch
        };
        if mark != Mark::Stored {
            recompute += step.cost;
        }
        cuts.write(position, Cut::new(0, mark));
    }
    recompute
}
