//! Splits of unequal items, or over unequal parts.

use tileplan::Plan;
use tileplan::split::{Bottleneck, Pack, Proportional, Stages};

use crate::pointer::{arena_words, list, list_mut, write_plan};
use crate::split::tileplan_interval;
use crate::status::{status, tileplan_status};

/// Writes each part's items in proportion to `shares`, cut at multiples of `grain`.
///
/// Keeps no pointer. `shares` and `table` may be null if empty. Threads may share `shares`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_proportional(
    items: usize,
    shares: *const u64,
    parts: usize,
    grain: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let split = Proportional::new(items, list!(shares, parts))?.grain(grain)?;
        write_plan(&split, list_mut!(table, capacity))
    })
}

/// Writes each part's items, kept in order, so that the heaviest part is as light as it can be.
///
/// Keeps no pointer. `weights` and `table` may be null if empty. Threads may share `weights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_bottleneck(
    weights: *const u64,
    items: usize,
    parts: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let split = Bottleneck::new(list!(weights, items), parts)?;
        write_plan(&split, list_mut!(table, capacity))
    })
}

/// Writes each device's items, kept in order, so that the slowest device is as quick as it can be.
/// A device's time is its items' `costs` over its speed, and their `bytes` stay within its cap.
/// `costs` and `bytes` have `items` entries, and `speeds` and `caps` have `devices`.
///
/// Keeps no pointer. `costs`, `speeds` and `table` may be null if empty. `bytes` and `caps` may
/// both be null, for no limit on memory. Threads may share `costs`, `bytes`, `speeds` and `caps`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_stages(
    costs: *const u64,
    bytes: *const u64,
    items: usize,
    speeds: *const u64,
    caps: *const u64,
    devices: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let mut stages = Stages::new(list!(costs, items), list!(speeds, devices))?;
        if !(bytes.is_null() && caps.is_null()) {
            stages = stages.memory(list!(bytes, items), list!(caps, devices))?;
        }
        write_plan(&stages.solve()?, list_mut!(table, capacity))
    })
}

/// Writes the part of each item, in any order, so that the heaviest part is light. No part gets
/// more than `max_items`, which may be `SIZE_MAX`.
///
/// Keeps no pointer. `weights`, `arena` and `table` may be null if empty. Threads may share
/// `weights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_pack(
    weights: *const u64,
    items: usize,
    parts: usize,
    max_items: usize,
    arena: *mut usize,
    arena_len: usize,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let pack = Pack::new(list!(weights, items), parts)?.max_items(max_items)?;
        let table = list_mut!(table, capacity);
        let arena = arena_words(list_mut!(arena, arena_len), pack.arena_len())?;
        Ok(pack.solve(arena)?.write_to(table)?.len())
    })
}
