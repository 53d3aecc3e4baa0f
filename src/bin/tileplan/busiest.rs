//! Where the most memory is alive.

use tileplan::Interval;

/// Given each buffer's lifetime and size, the first step with the most bytes alive, and those bytes.
pub fn busiest_step(buffers: impl Iterator<Item = (Interval, u64)>) -> (usize, u128) {
    let mut changes = Vec::from_iter(buffers.flat_map(|(steps, size)| {
        [
            (steps.start, i128::from(size)),
            (steps.end, -i128::from(size)),
        ]
    }));
    changes.sort_unstable();
    let (mut live, mut busiest) = (0, (0, 0));
    for (step, change) in changes {
        live += change;
        if live > busiest.1 {
            busiest = (step, live);
        }
    }
    (busiest.0, busiest.1.unsigned_abs())
}
