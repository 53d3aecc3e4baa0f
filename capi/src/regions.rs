//! The contiguous stretches of memory that each tile's elements take.

use core::mem::MaybeUninit;
use core::slice;

use tileplan::regions::{Aliases, RegionList, Regions, RegionsByTile, RegionsFromSorted};
use tileplan::regions::{SolvedRegions, SolvedTiles, Work};
use tileplan::{Interval, Word};

use crate::choice::choose;
use crate::layout::tileplan_view;
use crate::pointer::{Twin, arena_words, input, list, list_mut, output, to_slice, write_all};
use crate::split::tileplan_interval;
use crate::state::{State, held, state};
use crate::status::{Fault, status, tileplan_status};

/// A list of intervals: one tile's elements, or one region.
#[repr(C)]
pub struct tileplan_intervals {
    /// It may be null if `len` is 0.
    pub intervals: *const tileplan_interval,
    pub len: usize,
}

/// A list whose pointer has been checked.
#[repr(transparent)]
pub(crate) struct Checked(tileplan_intervals);

impl Checked {
    pub(crate) unsafe fn all<'a>(
        lists: &'a [tileplan_intervals],
        name: &'static str,
    ) -> Result<&'a [Self], Fault> {
        for list in lists {
            to_slice(list.intervals, list.len, name)?;
        }
        Ok(slice::from_raw_parts(lists.as_ptr().cast(), lists.len()))
    }
}

impl AsRef<[Interval]> for Checked {
    fn as_ref(&self) -> &[Interval] {
        // SAFETY: the caller's list lives through the call, and so does `self`.
        Twin::as_rust(unsafe { to_slice(self.0.intervals, self.0.len, "") }.unwrap_or_default())
    }
}

/// What to do when two elements of one tile have the same address, as in a broadcast.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_aliases {
    TILEPLAN_ALIASES_REJECT,
    /// Keep the lowest-numbered element at each address.
    TILEPLAN_ALIASES_KEEP_LOWEST,
}

unsafe fn policy(aliases: MaybeUninit<tileplan_aliases>) -> Result<Aliases, Fault> {
    Ok(choose!(aliases, "aliases", tileplan_aliases {
        TILEPLAN_ALIASES_REJECT => Aliases::Reject,
        TILEPLAN_ALIASES_KEEP_LOWEST => Aliases::KeepLowest,
    }))
}

pub const TILEPLAN_REGIONS_WORDS: usize = 8;

/// State: the regions of some tiles. A region is a stretch of contiguous memory.
#[repr(C)]
pub struct tileplan_regions {
    tag: u64,
    opaque: [usize; TILEPLAN_REGIONS_WORDS],
}

pub(crate) enum Solved {
    One(SolvedRegions<usize, &'static mut [Word]>),
    Many(SolvedTiles<usize, &'static mut [Word]>),
}

state!(tileplan_regions, TILEPLAN_REGIONS_WORDS, b"Rgns", Solved);

/// Sets up `regions` with one tile, number 0, that holds these intervals of the view's elements.
///
/// `regions` keeps a pointer to `arena`, which must stay as it is. `elements` and `arena` may be
/// null if empty. Threads may share `view` and `elements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_regions_of_tile(
    regions: *mut tileplan_regions,
    view: *const tileplan_view,
    elements: *const tileplan_interval,
    intervals: usize,
    aliases: MaybeUninit<tileplan_aliases>,
    arena: *mut usize,
    arena_len: usize,
) -> tileplan_status {
    status(|| {
        let (regions, view) = (output!(regions), input!(view).checked()?);
        let planner = Regions::new(&view, Twin::as_rust(list!(elements, intervals)))?;
        let planner = planner.aliases(policy(aliases)?);
        let arena = arena_words(list_mut!(arena, arena_len), planner.arena_len())?;
        // The arena may be that of the regions held so far.
        regions.clear();
        regions.set(Solved::One(planner.solve(arena)?));
        Ok(0)
    })
}

/// Sets up `regions` with every tile of `mapping`, which must hold each element of the view once.
///
/// `regions` keeps a pointer to `arena`, which must stay as it is. `mapping` and `arena` may be
/// null if empty. Threads may share `view` and `mapping`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_regions_by_tile(
    regions: *mut tileplan_regions,
    view: *const tileplan_view,
    mapping: *const tileplan_intervals,
    tiles: usize,
    aliases: MaybeUninit<tileplan_aliases>,
    arena: *mut usize,
    arena_len: usize,
) -> tileplan_status {
    status(|| {
        let (regions, view) = (output!(regions), input!(view).checked()?);
        let mapping = Checked::all(list!(mapping, tiles), "mapping[i].intervals")?;
        let planner = RegionsByTile::new(&view, mapping)?.aliases(policy(aliases)?);
        let arena = arena_words(list_mut!(arena, arena_len), planner.arena_len())?;
        regions.clear();
        regions.set(Solved::Many(planner.solve(arena)?));
        Ok(0)
    })
}

/// Sets up `regions` with every tile of `mapping`, for a runtime that has no view. Each list in
/// `sorted` is a region of the whole tensor, with its intervals in address order.
///
/// `regions` keeps a pointer to `arena`, which must stay as it is. `sorted`, `mapping` and `arena`
/// may be null if empty. Threads may share `sorted` and `mapping`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_regions_from_sorted(
    regions: *mut tileplan_regions,
    sorted: *const tileplan_intervals,
    region_count: usize,
    mapping: *const tileplan_intervals,
    tiles: usize,
    arena: *mut usize,
    arena_len: usize,
) -> tileplan_status {
    status(|| {
        let regions = output!(regions);
        let sorted = Checked::all(list!(sorted, region_count), "sorted[i].intervals")?;
        let mapping = Checked::all(list!(mapping, tiles), "mapping[i].intervals")?;
        let planner = RegionsFromSorted::new(sorted, mapping)?;
        let arena = arena_words(list_mut!(arena, arena_len), planner.arena_len())?;
        regions.clear();
        regions.set(Solved::Many(planner.solve(arena)?));
        Ok(0)
    })
}

/// One worker's share of a tile. The tile's regions are laid end to end, and their elements are
/// split as by `tileplan_deal`.
#[repr(C)]
pub struct tileplan_work {
    pub worker: usize,
    pub workers: usize,
    pub grain: usize,
    pub min_per_worker: usize,
}

unsafe fn share(
    solved: &Solved,
    tile: usize,
    work: *const tileplan_work,
) -> Result<RegionList<'_, usize>, Fault> {
    let (list, tiles) = match solved {
        Solved::One(regions) => ((tile == 0).then(|| regions.list()), 1),
        Solved::Many(tiles) => (tiles.get(tile), tiles.len()),
    };
    let list = list.ok_or(Fault::NotBelow("tile", tiles))?;
    if work.is_null() {
        return Ok(list);
    }
    let work = input!(work);
    let shares = Work::new(list, work.workers)?.grain(work.grain)?;
    let share = shares.min_per_worker(work.min_per_worker)?.get(work.worker);
    share.ok_or(Fault::NotBelow("worker", work.workers))
}

/// Elements that lie side by side in a region.
#[repr(C)]
pub struct tileplan_region_entry {
    /// The region's number in its list, from 0.
    pub region: usize,
    pub elements: tileplan_interval,
}

/// Writes the intervals of a tile's regions, or of a worker's share of them, in address order.
///
/// Keeps no pointer. `table` may be null if empty. `work` may be null, for the whole tile. Threads
/// may share `regions` and `work`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_regions_elements(
    regions: *const tileplan_regions,
    tile: usize,
    work: *const tileplan_work,
    table: *mut tileplan_region_entry,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let list = share(held!(regions), tile, work)?;
        let entries = list.iter().enumerate().flat_map(|(region, intervals)| {
            let intervals = intervals.iter().map(Into::into);
            intervals.map(move |elements| tileplan_region_entry { region, elements })
        });
        write_all(entries, list_mut!(table, capacity))
    })
}

/// Writes the addresses, in elements, of each of those regions. Regions that were made without a
/// view have none.
///
/// Keeps no pointer. `table` may be null if empty. `work` may be null, for the whole tile. Threads
/// may share `regions` and `work`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_regions_addresses(
    regions: *const tileplan_regions,
    tile: usize,
    work: *const tileplan_work,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let spans = share(held!(regions), tile, work)?.spans()?.iter();
        let spans = spans.map(|it| Interval::new(it.offset, it.offset.wrapping_add(it.len)));
        write_all(spans, list_mut!(table, capacity))
    })
}
