//! Offsets for buffers, by their lifetimes.

use core::slice;

use tileplan::placement::{Buffer, FirstFit, Placement, PlacementCheck};
use tileplan::{Error, Word};

use crate::pointer::{carve, give, list, list_mut, output, write_all};
use crate::split::tileplan_interval;
use crate::status::{Fault, status, tileplan_status};

/// The effort that `tileplan place` spends: a fraction of a second on a host.
pub const TILEPLAN_DEFAULT_EFFORT: u64 = 30_000_000;

const _: () = assert!(TILEPLAN_DEFAULT_EFFORT == Placement::DEFAULT_EFFORT);

/// Bytes that must stay untouched for some steps.
#[repr(C)]
pub struct tileplan_buffer {
    pub size: usize,
    /// The steps during which it is alive. A step's inputs and outputs are all alive during it.
    pub lifetime: tileplan_interval,
    /// Its offset is a multiple of this, which is at least 1.
    pub align: usize,
    /// Whether it must lie at `offset`.
    pub is_fixed: bool,
    pub offset: usize,
}

/// What a placement reached.
#[repr(C)]
pub struct tileplan_placed {
    /// The highest end of any buffer, which is the memory to set aside.
    pub peak: usize,
    /// The most bytes that are alive at once.
    pub max_live: usize,
    /// No placement has a lower peak. If it is `peak`, this one is proven the best.
    pub lower_bound: usize,
}

/// Puts the library's form of the buffers at the start of the arena, with `words` words after it.
fn convert<'a>(
    buffers: &[tileplan_buffer],
    arena: &'a mut [usize],
    words: usize,
) -> Result<(&'a [Buffer], &'a mut [Word]), Fault> {
    let (room, words) = carve(arena, buffers.len(), words)?;
    for (to, from) in room.iter_mut().zip(buffers) {
        let lifetime = from.lifetime.start..from.lifetime.end;
        let buffer = Buffer::new(from.size, lifetime).align(from.align);
        to.write(if from.is_fixed {
            buffer.fixed_at(from.offset)
        } else {
            buffer
        });
    }
    // SAFETY: every entry has just been written.
    Ok((
        unsafe { slice::from_raw_parts(room.as_ptr().cast(), room.len()) },
        words,
    ))
}

/// Writes an offset for each buffer, with a peak as low as `effort` finds. An effort of 0 does no
/// search. Unless `memory_bytes` is `SIZE_MAX`, it stops at the first placement that fits those
/// bytes, and fails if it finds none.
///
/// Keeps no pointer. `buffers`, `arena` and `table` may be null if empty. Threads may share
/// `buffers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_place(
    buffers: *const tileplan_buffer,
    buffer_count: usize,
    memory_bytes: usize,
    effort: u64,
    arena: *mut usize,
    arena_len: usize,
    placed: *mut tileplan_placed,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let (placed, table) = (output!(placed), list_mut!(table, capacity));
        let words = match effort {
            0 => FirstFit::arena_bound(buffer_count),
            _ => Placement::arena_bound(buffer_count),
        };
        let (buffers, arena) = convert(
            list!(buffers, buffer_count),
            list_mut!(arena, arena_len),
            words,
        )?;
        let mut planner = Placement::new(buffers)?.effort(effort);
        if memory_bytes != usize::MAX {
            planner = planner.capacity(memory_bytes)?;
        }
        // Asking for the table's size should not cost a search.
        if capacity < buffer_count {
            return Err(Error::TableTooShort {
                needed: buffer_count,
            }
            .into());
        }
        let found = planner.solve(arena)?;
        *placed = tileplan_placed {
            peak: found.peak(),
            max_live: found.max_live(),
            lower_bound: found.lower_bound(),
        };
        write_all(found.offsets().iter(), table)
    })
}

/// Checks an offset for each buffer that comes from elsewhere, and gives their peak.
///
/// Keeps no pointer. `buffers`, `offsets` and `arena` may be null if empty. Threads may share
/// `buffers` and `offsets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_check_placement(
    buffers: *const tileplan_buffer,
    offsets: *const usize,
    buffer_count: usize,
    arena: *mut usize,
    arena_len: usize,
    peak: *mut usize,
) -> tileplan_status {
    status(|| {
        let (offsets, peak) = (list!(offsets, buffer_count), output!(peak));
        let words = PlacementCheck::arena_bound(buffer_count);
        let (buffers, arena) = convert(
            list!(buffers, buffer_count),
            list_mut!(arena, arena_len),
            words,
        )?;
        give(peak, PlacementCheck::new(buffers, offsets)?.solve(arena)?)
    })
}
