//! Where to cut the layers into groups that run one after another.
//!
//! What is alive between two groups depends on that cut alone. So the best cuts are a bottleneck
//! path, whose edges are groups. A group is tried only if it could improve on what is known, and
//! only until it is seen not to.

use super::walk::Walk;
use crate::num::Sum;
use crate::storage::{RecordsMut, record};
use crate::{Int, Interval};

record! {
    /// The place before a layer.
    pub(super) struct Cut {
        /// The bytes alive there.
        crossing: Sum,
        /// The least max-live known to get there.
        max_live: Sum,
        /// Where the group that ends here starts, on that way.
        previous: usize,
        /// Where the group that starts here ends, once it is chosen.
        next: usize,
    }
}

/// Chooses groups for the layers before the last of `cuts`, if their max-live can be within
/// `limit`. The walk's work stays near `work_limit`, by leaving out the longest groups.
///
/// A group that comes near the max-live is hard to place within it. So the layers after the
/// bottleneck are cut again, for a max-live of their own, until they have room to spare.
#[inline(never)]
pub(super) fn choose<T: Int>(
    walk: &mut Walk<'_, T>,
    cuts: &mut RecordsMut<'_, Cut>,
    limit: Sum,
    work_limit: u64,
) -> Option<()> {
    let last = cuts.len().wrapping_sub(1);
    let (mut first, mut max_live, mut to_beat) = (0usize, Sum::zero(), limit);
    while first < last {
        let rest = find_path(walk, cuts, first, to_beat, work_limit);
        if rest > to_beat {
            return (first > 0).then_some(());
        }
        let mut end = last;
        while end > first {
            let start = cuts.read(end).previous;
            cuts.update(start, |cut| cut.next = end);
            end = start;
        }
        max_live = max_live.max(rest);
        if rest <= max_live - max_live.shifted_down(2) || walk.work > work_limit {
            break;
        }
        while first < last && cuts.read(first).max_live < rest {
            first = cuts.read(first).next;
        }
        to_beat = rest;
    }
    Some(())
}

/// Finds the best way from the cut `first` to the last one, unless that is above `limit`.
fn find_path<T: Int>(
    walk: &mut Walk<'_, T>,
    cuts: &mut RecordsMut<'_, Cut>,
    first: usize,
    limit: Sum,
    work_limit: u64,
) -> Sum {
    let last = cuts.len().wrapping_sub(1);
    // Groups of one layer give every cut a first way.
    walk.stand_before(first);
    let mut max_live = Sum::zero();
    cuts.update(first, |cut| cut.max_live = max_live);
    for layer in first..last {
        max_live = max_live.max(walk.run_alone(layer));
        cuts.update(layer.wrapping_add(1), |cut| {
            (cut.crossing, cut.max_live, cut.previous) = (walk.live(), max_live, layer);
        });
    }
    walk.restore();

    for start in first..last {
        // Early cuts have the most groups to try, and what one leaves over passes to the next.
        let starts_left = (last.wrapping_sub(start) as u64).div_ceil(4);
        let share = work_limit
            .saturating_sub(walk.work)
            .checked_div(starts_left);
        let enough = walk.work.saturating_add(share.unwrap_or_default());
        let reached = cuts.read(start).max_live;
        // The group of all that is left comes first, as its max-live bounds the other trials.
        for end in [last].into_iter().chain(start.wrapping_add(1)..last) {
            let is_essential = end == start.wrapping_add(1) || (start, end) == (first, last);
            if walk.work >= enough && !is_essential {
                if end == last {
                    continue;
                }
                break;
            }
            let cut = cuts.read(end);
            let to_beat = cut.max_live.min(cuts.read(last).max_live);
            let limit = limit.min(to_beat.saturating_sub(Sum::one()));
            if reached.max(cut.crossing) <= limit {
                if let Some(most) = walk.run_group(Interval::new(start, end), limit) {
                    let better = (most.max(reached), start);
                    cuts.update(end, |cut| (cut.max_live, cut.previous) = better);
                }
                walk.restore();
            }
        }
        walk.run_alone(start);
        walk.save();
    }
    cuts.read(last).max_live
}
