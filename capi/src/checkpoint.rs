//! PopART's rules for checkpoints.

use tileplan::checkpoint::{Decreasing, Weighted};

use crate::pointer::{list, list_mut, write_plan};
use crate::split::tileplan_interval;
use crate::status::{status, tileplan_status};

/// Writes segments of `steps` that shorten by one step each. The taper, from 0 to 1, scales the
/// first of them. PopART's is 3/4.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_decreasing(
    steps: usize,
    taper_numerator: u32,
    taper_denominator: u32,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let plan = Decreasing::new(steps)?.taper(taper_numerator, taper_denominator)?;
        write_plan(&plan, list_mut!(table, capacity))
    })
}

/// Writes segments that shorten in weight, for steps that have these `weights`.
///
/// Keeps no pointer. `weights` and `table` may be null if empty. Threads may share `weights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_weighted(
    weights: *const u64,
    steps: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        write_plan(
            &Weighted::new(list!(weights, steps))?,
            list_mut!(table, capacity),
        )
    })
}
