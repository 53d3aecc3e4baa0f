//! Says why a list does not fit a capacity, and what takes the memory.

use std::cmp::Reverse;

use super::list::List;
use crate::busiest::busiest_step;
use crate::text::counted;

const SHOWN: usize = 10;

/// `remedy` is what could still find a placement, or `None` if the search proved that nothing can.
pub fn explain(list: &List, capacity: u64, best_peak: u64, remedy: Option<&str>) -> String {
    let reached =
        format!("the capacity of {capacity} bytes: the best peak reached is {best_peak} bytes");
    let mut lines = vec![match remedy {
        Some(remedy) => format!(
            "no placement was found within {reached}.\nIt is not proven that none fits. {remedy} may find one."
        ),
        None if list.has_gaps => format!(
            "no placement was found within {reached}.\nIt is not proven that none fits, since the gaps were not used."
        ),
        None => format!("no placement fits {reached}.\nIt is proven that none fits."),
    }];

    let buffers = &list.buffers;
    let (step, live) = busiest_step(buffers.iter().map(|one| (one.lifetime(), one.size())));
    let mut alive = Vec::from_iter((0..buffers.len()).filter(|&position| {
        let buffer = &buffers[position];
        buffer.size() > 0 && buffer.lifetime().to_range().contains(&step)
    }));
    alive.sort_by_key(|&position| Reverse(buffers[position].size()));
    let count = counted(alive.len(), "buffer");
    lines.push(format!(
        "The most memory is alive at step {step}, {live} bytes in {count}:"
    ));
    let row = |position: usize| {
        let buffer = &buffers[position];
        let mut row = format!("{:>14}  {}", buffer.size(), list.describe(position));
        if buffer.alignment() > 1 {
            row += &format!(", aligned to {}", buffer.alignment());
        }
        if let Some(offset) = buffer.fixed_offset() {
            row += &format!(", fixed at {offset}");
        }
        row
    };
    let (shown, rest) = alive.split_at(alive.len().min(SHOWN));
    lines.extend(shown.iter().map(|&position| row(position)));
    if !rest.is_empty() {
        let bytes: u128 = rest.iter().map(|&at| u128::from(buffers[at].size())).sum();
        lines.push(format!(
            "{bytes:>14}  {}",
            counted(rest.len(), "more buffer")
        ));
    }

    // The planner has checked that these ends fit.
    let least_end = |at: &usize| buffers[*at].fixed_offset().unwrap_or(0) + buffers[*at].size();
    match (0..buffers.len()).max_by_key(least_end) {
        _ if live > capacity.into() => {}
        Some(highest) if least_end(&highest) > capacity => {
            lines.extend([
                "This one alone ends past the capacity:".into(),
                row(highest),
            ]);
        }
        _ => lines.push("The rest of the peak is room between buffers.".into()),
    }
    lines.join("\n")
}
