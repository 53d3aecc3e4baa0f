//! Equal items over equal parts. Each split has functions of its own, so that a program links only
//! the rule that it calls.

use core::ops::Range;

use tileplan::split::{Balanced, Chunk, Cyclic, Deal, Split, Spread};
use tileplan::{Error, Interval};

use crate::pointer::{Twin, give, list_mut, output, write_all, write_plan};
use crate::status::{Fault, Outcome, status, tileplan_status};

/// The numbers from `start` up to, but not including, `end`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tileplan_interval {
    pub start: usize,
    pub end: usize,
}

unsafe impl Twin for tileplan_interval {
    type Rust = Interval;
}

impl From<Interval> for tileplan_interval {
    fn from(Interval { start, end }: Interval) -> Self {
        Self { start, end }
    }
}

impl From<Range<usize>> for tileplan_interval {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

impl From<tileplan_interval> for Interval {
    fn from(tileplan_interval { start, end }: tileplan_interval) -> Self {
        Self { start, end }
    }
}

#[inline(always)]
fn part_of(split: &impl Split<usize>, part: usize, interval: &mut tileplan_interval) -> Outcome {
    give(
        interval,
        split
            .get(part)
            .ok_or(Fault::NotBelow("part", split.parts()))?,
    )
}

#[inline(always)]
fn owner_of(split: &impl Split<usize>, item: usize, part: &mut usize) -> Outcome {
    give(
        part,
        split
            .owner(item)
            .ok_or(Fault::NotBelow("item", split.items()))?,
    )
}

/// Writes each part's items, cut at multiples of `grain`. Sizes differ by at most one grain, and
/// the longer parts come first. This is the split to choose by default.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_balanced(
    items: usize,
    parts: usize,
    grain: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        write_plan(
            &Balanced::new(items, parts)?.grain(grain)?,
            list_mut!(table, capacity),
        )
    })
}

/// Gives one entry of `tileplan_balanced`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `interval`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_balanced_part(
    items: usize,
    parts: usize,
    grain: usize,
    part: usize,
    interval: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        part_of(
            &Balanced::new(items, parts)?.grain(grain)?,
            part,
            output!(interval),
        )
    })
}

/// Gives the part of `tileplan_balanced` that holds `item`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `part`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_balanced_owner(
    items: usize,
    parts: usize,
    grain: usize,
    item: usize,
    part: *mut usize,
) -> tileplan_status {
    status(|| {
        owner_of(
            &Balanced::new(items, parts)?.grain(grain)?,
            item,
            output!(part),
        )
    })
}

/// Writes each part's items, as `torch.chunk` and DTensor cut them: parts of one size in whole
/// grains, until the items run out.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_chunk(
    items: usize,
    parts: usize,
    grain: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        write_plan(
            &Chunk::new(items, parts)?.grain(grain)?,
            list_mut!(table, capacity),
        )
    })
}

/// Gives one entry of `tileplan_chunk`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `interval`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_chunk_part(
    items: usize,
    parts: usize,
    grain: usize,
    part: usize,
    interval: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        part_of(
            &Chunk::new(items, parts)?.grain(grain)?,
            part,
            output!(interval),
        )
    })
}

/// Gives the part of `tileplan_chunk` that holds `item`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `part`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_chunk_owner(
    items: usize,
    parts: usize,
    grain: usize,
    item: usize,
    part: *mut usize,
) -> tileplan_status {
    status(|| {
        owner_of(
            &Chunk::new(items, parts)?.grain(grain)?,
            item,
            output!(part),
        )
    })
}

/// Writes each part's items, where item `i` belongs to part `i * parts / items`.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_spread(
    items: usize,
    parts: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| write_plan(&Spread::new(items, parts)?, list_mut!(table, capacity)))
}

/// Gives one entry of `tileplan_spread`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `interval`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_spread_part(
    items: usize,
    parts: usize,
    part: usize,
    interval: *mut tileplan_interval,
) -> tileplan_status {
    status(|| part_of(&Spread::new(items, parts)?, part, output!(interval)))
}

/// Gives the part of `tileplan_spread` that holds `item`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `part`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_spread_owner(
    items: usize,
    parts: usize,
    item: usize,
    part: *mut usize,
) -> tileplan_status {
    status(|| owner_of(&Spread::new(items, parts)?, item, output!(part)))
}

#[inline(always)]
fn deal(items: usize, parts: usize, grain: usize, least: usize) -> Result<Deal<usize>, Error> {
    Deal::new(items, parts)?.grain(grain)?.min_per_part(least)
}

/// Writes each part's items, and leaves the last parts empty unless they make the largest part
/// smaller. A busy part gets at least `min_per_part` items, counted in whole grains.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_deal(
    items: usize,
    parts: usize,
    grain: usize,
    min_per_part: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        write_plan(
            &deal(items, parts, grain, min_per_part)?,
            list_mut!(table, capacity),
        )
    })
}

/// Gives one entry of `tileplan_deal`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `interval`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_deal_part(
    items: usize,
    parts: usize,
    grain: usize,
    min_per_part: usize,
    part: usize,
    interval: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        part_of(
            &deal(items, parts, grain, min_per_part)?,
            part,
            output!(interval),
        )
    })
}

/// Gives the part of `tileplan_deal` that holds `item`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `part`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_deal_owner(
    items: usize,
    parts: usize,
    grain: usize,
    min_per_part: usize,
    item: usize,
    part: *mut usize,
) -> tileplan_status {
    status(|| {
        owner_of(
            &deal(items, parts, grain, min_per_part)?,
            item,
            output!(part),
        )
    })
}

/// Writes the items of one part, when grains are dealt round the parts from `first_part` on, as in
/// ScaLAPACK's block-cyclic distribution. There is an interval for each grain.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_cyclic_part(
    items: usize,
    parts: usize,
    grain: usize,
    first_part: usize,
    part: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let split = Cyclic::new(items, parts)?
            .grain(grain)?
            .first_part(first_part);
        let part = split.get(part).ok_or(Fault::NotBelow("part", parts))?;
        write_all(part.intervals()?.iter(), list_mut!(table, capacity))
    })
}
