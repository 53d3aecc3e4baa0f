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
        /// Where the group that ends here starts, on that way. In the end, where the next one ends.
        link: usize,
    }
}

/// Finds cuts of all but the last of `cuts` layers whose max-live is within `limit`, and links each
/// to the next. It starts from where `walk` stands, at the first step, and spoils it.
///
/// Once the walk's work passes `work_limit`, each further layer is a group of its own.
#[inline(never)]
pub(super) fn choose<T: Int>(
    walk: &mut Walk<'_, T>,
    cuts: &mut RecordsMut<'_, Cut>,
    limit: Sum,
    work_limit: u64,
) -> Option<()> {
    let last = cuts.len().wrapping_sub(1);
    // Single layers give every cut a first way.
    let mut cut = Cut::default();
    cuts.write(0, cut);
    for link in 0..last {
        let max_live = cut.max_live.max(run_alone(walk, link));
        let crossing = walk.live();
        cut = Cut {
            crossing,
            max_live,
            link,
        };
        cuts.write(link.wrapping_add(1), cut);
    }
    walk.restore();

    for start in 0..last {
        let reached = cuts.read(start).max_live;
        for end in (start.wrapping_add(1)..cuts.len()).rev() {
            let is_essential = end.wrapping_sub(start) == 1 || end.wrapping_sub(start) == last;
            let cut = cuts.read(end);
            let to_beat = cut.max_live.min(cuts.read(last).max_live);
            let limit = limit.min(to_beat.saturating_sub(Sum::one()));
            if reached.max(cut.crossing) > limit || (walk.work > work_limit && !is_essential) {
                continue;
            }
            if let Some(most) = walk.run_group(Interval::new(start, end), limit) {
                let improve = |cut: &mut Cut| (cut.max_live, cut.link) = (most.max(reached), start);
                cuts.update(end, improve);
            }
            walk.restore();
        }
        run_alone(walk, start);
        walk.save();
    }
    (cuts.read(last).max_live <= limit).then(|| reverse_links(cuts))
}

/// Runs one layer as a group, and returns the most bytes alive.
pub(super) fn run_alone<T: Int>(walk: &mut Walk<'_, T>, layer: usize) -> Sum {
    run_freely(walk, Interval::new(layer, layer.wrapping_add(1)))
}

pub(super) fn run_freely<T: Int>(walk: &mut Walk<'_, T>, group: Interval) -> Sum {
    let most = walk.run_group(group, Sum::new(u64::MAX));
    most.unwrap_or_default()
}

fn reverse_links(cuts: &mut RecordsMut<'_, Cut>) {
    let mut end = cuts.len().wrapping_sub(1);
    let mut start = cuts.read(end).link;
    while end > 0 {
        let earlier = cuts.read(start).link;
        cuts.update(start, |cut| cut.link = end);
        (start, end) = (earlier, start);
    }
}
