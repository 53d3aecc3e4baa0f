//! The moves that lead from one cut to a later one.

use super::steps::Steps;
use crate::num::Sum;

/// A stretch, stored steps, or a stretch and then a stored step.
#[derive(Clone, Copy, Default)]
pub(super) struct Move {
    pub(super) start: usize,
    /// Equal to `start` if nothing is recomputed.
    pub(super) stretch_end: usize,
    /// The most bytes that the move needs, above those held at `start`.
    pub(super) need: Sum,
    /// The bytes that it leaves held.
    pub(super) added: Sum,
    pub(super) cost: Sum,
}

/// Visits the moves that end at `cut`, start no earlier than `oldest` and might fit `budget`, short
/// ones first, for as long as `visit` returns true.
///
/// The move after a cut counts its input as if the step before were stored. Where following a
/// stretch is cheaper, the stretch and the stored step are therefore offered as one move.
#[inline(never)]
pub(super) fn each_move_to<S: Steps>(
    steps: &S,
    (oldest, cut): (usize, usize),
    budget: Sum,
    visit: &mut dyn FnMut(&Move) -> bool,
) {
    let last_position = cut.wrapping_sub(1);
    let last = steps.step(last_position);
    let mut found = Move {
        start: last_position,
        stretch_end: last_position,
        need: last.entry + last.peak,
        added: last.entry + last.inner,
        cost: Sum::zero(),
    };
    if !visit(&found) {
        return;
    }
    let ends_stored = S::STRETCH_OUTLIVES_NEXT || last.entry_after_stretch < last.entry;
    let ends_recomputed = !S::STRETCH_OUTLIVES_NEXT && cut < steps.step_count();
    // Steps that are held until the last one runs may as well be stored.
    let is_final = S::STRETCH_OUTLIVES_NEXT && cut == steps.step_count();
    let first_end = if ends_stored { last_position } else { cut };
    for stretch_end in first_end..cut.wrapping_add(ends_recomputed.into()) {
        let (mut tail_need, mut tail_added, mut above) = Default::default();
        if S::STRETCH_OUTLIVES_NEXT {
            (above, tail_added) = (last.peak, last.inner);
        } else if stretch_end < cut {
            tail_need = last.entry_after_stretch + last.peak;
            tail_added = last.entry_after_stretch + last.inner;
        }
        (found.stretch_end, found.cost) = (stretch_end, Sum::zero());
        for start in (oldest..stretch_end).rev() {
            let step = steps.step(start);
            let inside = step.peak.max(step.inner + above);
            if inside > budget {
                break;
            }
            above = step.entry + inside;
            found.start = start;
            found.need = step.input + inside.max(tail_need);
            found.added = step.input + tail_added;
            if is_final {
                (found.stretch_end, found.added) = (start, found.need);
            } else {
                found.cost += step.cost;
            }
            if !visit(&found) {
                return;
            }
        }
    }
}
