//! DMA descriptors that copy one view to another.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tileplan::transfer::{Descriptor, Side, Transfers};

use crate::choice::choose;
use crate::engine::{TILEPLAN_MAX_LOOPS, tileplan_engine, tileplan_stride};
use crate::layout::{TILEPLAN_MAX_RANK, tileplan_view};
use crate::pointer::{Twin, give, input, list_mut, output, to_slice, to_slice_mut, write_plan};
use crate::state::{State, held, state};
use crate::status::{Fault, status, tileplan_status};

type RustDescriptor = Descriptor<usize, TILEPLAN_MAX_LOOPS>;

/// One loop of a descriptor. One that is not used has a count of 1 and pitches of 0.
#[repr(C)]
pub struct tileplan_loop {
    pub count: usize,
    /// The bytes from the start of one round to the start of the next, in the source.
    pub source_pitch: i32,
    pub destination_pitch: i32,
}

/// One command for a DMA engine: a run of `len` bytes, repeated by nested loops.
#[repr(C)]
pub struct tileplan_descriptor {
    /// The first run's offset in bytes from the start of the source's buffer.
    pub source: usize,
    pub destination: usize,
    pub len: usize,
    /// Innermost first.
    pub loops: [tileplan_loop; TILEPLAN_MAX_LOOPS],
}

unsafe impl Twin for tileplan_descriptor {
    type Rust = RustDescriptor;
}

pub const TILEPLAN_TRANSFERS_WORDS: usize = 72;

/// State: the descriptors of one copy. It works each out on request, and stores none.
#[repr(C)]
pub struct tileplan_transfers {
    tag: u64,
    opaque: [usize; TILEPLAN_TRANSFERS_WORDS],
}

state!(
    tileplan_transfers,
    TILEPLAN_TRANSFERS_WORDS,
    b"Trns",
    Transfers<usize, TILEPLAN_MAX_RANK, TILEPLAN_MAX_LOOPS>
);

/// Sets up `transfers` to copy one view to another of the same shape, and counts the descriptors
/// in `len`.
///
/// Keeps no pointer. Nothing may be null. Threads may share `source`, `destination` and `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_transfers_init(
    transfers: *mut tileplan_transfers,
    source: *const tileplan_view,
    destination: *const tileplan_view,
    element_bytes: usize,
    engine: *const tileplan_engine,
) -> tileplan_status {
    status(|| {
        let (source, destination) = (input!(source).checked()?, input!(destination).checked()?);
        let planned = Transfers::new(&source, &destination, element_bytes, held!(engine))?;
        let len = planned.len();
        output!(transfers).set(planned);
        Ok(len)
    })
}

/// Gives the descriptor at `position`.
///
/// Keeps no pointer. Nothing may be null. Threads may share `transfers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_transfers_get(
    transfers: *const tileplan_transfers,
    position: usize,
    descriptor: *mut tileplan_descriptor,
) -> tileplan_status {
    status(|| {
        let transfers = held!(transfers);
        let found = transfers
            .get(position)
            .ok_or(Fault::NotBelow("position", transfers.len()))?;
        give(output!(descriptor).twin_mut(), found)
    })
}

/// Writes all the descriptors, which is quicker than asking for each.
///
/// Keeps no pointer. `table` may be null if empty. Threads may share `transfers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_transfers_table(
    transfers: *const tileplan_transfers,
    table: *mut tileplan_descriptor,
    capacity: usize,
) -> tileplan_status {
    status(|| write_plan(held!(transfers), list_mut!(table, capacity)))
}

/// The strides of a descriptor's loops, innermost first.
#[repr(C)]
pub struct tileplan_strides {
    pub source: [i64; TILEPLAN_MAX_LOOPS],
    pub destination: [i64; TILEPLAN_MAX_LOOPS],
}

/// Gives a descriptor's strides as an engine's registers measure them.
///
/// Keeps no pointer. Nothing may be null. Threads may share `descriptor`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_descriptor_strides(
    descriptor: *const tileplan_descriptor,
    stride: MaybeUninit<tileplan_stride>,
    strides: *mut tileplan_strides,
) -> tileplan_status {
    status(|| {
        let descriptor = input!(descriptor).twin();
        let sides = [Side::Source, Side::Destination];
        let [source, destination] = choose!(stride, "stride", tileplan_stride {
            TILEPLAN_STRIDE_PITCH => sides.map(|side| descriptor.pitches(side).map(i64::from)),
            TILEPLAN_STRIDE_GAP => sides.map(|side| descriptor.gaps(side)),
            TILEPLAN_STRIDE_JUMP => sides.map(|side| descriptor.jumps(side)),
        });
        give(
            output!(strides),
            tileplan_strides {
                source,
                destination,
            },
        )
    })
}

/// Does with the processor what an engine would, between two buffers that do not overlap.
///
/// Keeps no pointer. `source` and `destination` may be null if empty. Threads may share
/// `descriptor` and `source`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_descriptor_copy(
    descriptor: *const tileplan_descriptor,
    source: *const c_void,
    source_bytes: usize,
    destination: *mut c_void,
    destination_bytes: usize,
) -> tileplan_status {
    status(|| {
        let source = to_slice::<MaybeUninit<u8>>(source.cast(), source_bytes, "source")?;
        let destination = to_slice_mut(destination.cast(), destination_bytes, "destination")?;
        input!(descriptor).twin().copy(source, destination)?;
        Ok(0)
    })
}
