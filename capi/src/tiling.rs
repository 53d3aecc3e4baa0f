//! A nest cut into blocks, its steps, and its schedule.

use core::mem::MaybeUninit;

use tileplan::tiling::{Action, Piece, Schedule, Step, Tiling};

use crate::engine::tileplan_engine;
use crate::layout::{TILEPLAN_MAX_RANK, tileplan_block, tileplan_view};
use crate::nest::{TILEPLAN_MAX_OPERANDS, tileplan_nest};
use crate::pointer::{give, list, output, padded};
use crate::split::tileplan_interval;
use crate::state::{State, held, held_mut, state};
use crate::status::{Fault, status, tileplan_status};
use crate::transfer::tileplan_transfers;
use crate::window::tileplan_window;
use tileplan_action_kind::*;

const RANK: usize = TILEPLAN_MAX_RANK;
const OPERANDS: usize = TILEPLAN_MAX_OPERANDS;

pub const TILEPLAN_TILING_WORDS: usize = 280;

/// State: a nest cut into blocks, with a place in local memory for each.
#[repr(C)]
pub struct tileplan_tiling {
    tag: u64,
    opaque: [usize; TILEPLAN_TILING_WORDS],
}

state!(tileplan_tiling, TILEPLAN_TILING_WORDS, b"Tlng", Tiling<usize, RANK, OPERANDS>);

/// Sets up `tiling` as the cheapest that takes at most `budget` bytes of local memory.
///
/// Keeps no pointer. Nothing may be null. Threads may share `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_fit(
    tiling: *mut tileplan_tiling,
    nest: *const tileplan_nest,
    budget: usize,
) -> tileplan_status {
    status(|| {
        output!(tiling).set(held!(nest).fit(budget)?);
        Ok(0)
    })
}

/// Sets up `tiling` from the `sizes` and `order` of a summary, so that firmware links no search.
///
/// Keeps no pointer. `sizes` and `order` may be null if empty. Threads may share `nest`, `sizes`
/// and `order`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_init(
    tiling: *mut tileplan_tiling,
    nest: *const tileplan_nest,
    sizes: *const usize,
    rank: usize,
    order: *const usize,
    order_len: usize,
) -> tileplan_status {
    status(|| {
        let (sizes, order) = (list!(sizes, rank), list!(order, order_len));
        output!(tiling).set(Tiling::new(held!(nest), sizes, order)?);
        Ok(0)
    })
}

/// What a tiling is and what it costs.
#[repr(C)]
pub struct tileplan_summary {
    /// The bytes that all loads and stores move.
    pub bytes_moved: u64,
    /// Those bytes, plus the costs of the rows and the steps.
    pub cost: u64,
    /// The bytes of local memory that it takes, from offset 0.
    pub footprint: usize,
    pub steps: usize,
    /// The slots of all operands, which is above every `tag`.
    pub slots: usize,
    pub rank: usize,
    /// A block's size along each axis.
    pub sizes: [usize; TILEPLAN_MAX_RANK],
    pub order_len: usize,
    /// The axes that are cut, from the outermost loop to the innermost.
    pub order: [usize; TILEPLAN_MAX_RANK],
}

/// Gives a tiling's figures.
///
/// Keeps no pointer. Nothing may be null. Threads may share `tiling`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_summary(
    tiling: *const tileplan_tiling,
    summary: *mut tileplan_summary,
) -> tileplan_status {
    status(|| {
        let tiling = held!(tiling);
        let (sizes, order) = (tiling.sizes(), tiling.order());
        let found = tileplan_summary {
            bytes_moved: tiling.bytes_moved()?,
            cost: tiling.cost()?,
            footprint: tiling.footprint(),
            steps: tiling.steps().len(),
            slots: tiling.slot_count(),
            rank: sizes.len(),
            sizes: padded(sizes.iter().copied()),
            order_len: order.len(),
            order: padded(order.iter().copied()),
        };
        give(output!(summary), found)
    })
}

unsafe fn step_of<'a>(
    tiling: *const tileplan_tiling,
    step: usize,
) -> Result<Step<'a, usize, RANK, OPERANDS>, Fault> {
    let steps = held!(tiling).steps();
    steps.get(step).ok_or(Fault::NotBelow("step", steps.len()))
}

/// What one step of a tiling computes.
#[repr(C)]
pub struct tileplan_computation {
    /// Its interval of each axis of the nest.
    pub intervals: [tileplan_interval; TILEPLAN_MAX_RANK],
    /// Whether it is the first step on its block of the outputs, and so clears the accumulator.
    pub starts_reduction: bool,
    /// Whether it is the last, and so writes the result.
    pub ends_reduction: bool,
}

/// Gives what a step computes.
///
/// Keeps no pointer. Nothing may be null. Threads may share `tiling`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_step(
    tiling: *const tileplan_tiling,
    step: usize,
    computation: *mut tileplan_computation,
) -> tileplan_status {
    status(|| {
        let step = step_of(tiling, step)?;
        let found = tileplan_computation {
            intervals: padded(step.intervals().iter().copied()),
            starts_reduction: step.starts_reduction(),
            ends_reduction: step.ends_reduction(),
        };
        give(output!(computation), found)
    })
}

/// What a step uses of one operand. The block is contiguous and row-major, without its padding.
#[repr(C)]
pub struct tileplan_piece {
    /// The bytes of local memory that hold the block.
    pub bytes: tileplan_interval,
    /// The size of the elements that `block` and the views count.
    pub element_bytes: usize,
    /// The block, in the coordinates of the whole operand.
    pub block: tileplan_block,
    /// The block where it lies in the whole operand. For a tensor with other strides, cut its own
    /// view to `block`.
    pub tensor_view: tileplan_view,
    /// The block where it lies in local memory.
    pub slot_view: tileplan_view,
}

/// Gives what a step uses of an operand.
///
/// Keeps no pointer. Nothing may be null. Threads may share `tiling`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_piece(
    tiling: *const tileplan_tiling,
    step: usize,
    operand: usize,
    piece: *mut tileplan_piece,
) -> tileplan_status {
    status(|| {
        let used = step_of(tiling, step)?.operand(operand)?;
        let found = tileplan_piece {
            bytes: used.bytes().into(),
            element_bytes: used.element_bytes(),
            block: used.block().into(),
            tensor_view: used.tensor_view().into(),
            slot_view: used.slot_view().into(),
        };
        give(output!(piece), found)
    })
}

/// Gives an operand's window along an axis of the nest, as a kernel sees it, and counts the step's
/// outputs in `len`. Its inputs are those in the slot, and both count from 0.
///
/// Keeps no pointer. Nothing may be null. Threads may share `tiling`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_window(
    tiling: *const tileplan_tiling,
    step: usize,
    operand: usize,
    axis: usize,
    window: *mut tileplan_window,
) -> tileplan_status {
    status(|| {
        let found = step_of(tiling, step)?.operand(operand)?.window(axis)?;
        give(output!(window), found)?;
        Ok(found.outputs())
    })
}

/// Sets up `transfers` to store an output's block or to load any other, and counts the descriptors
/// in `len`. Their offsets count from the start of the operand and of local memory.
///
/// Keeps no pointer. Nothing may be null. Threads may share `tiling` and `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiling_transfers(
    tiling: *const tileplan_tiling,
    step: usize,
    operand: usize,
    engine: *const tileplan_engine,
    transfers: *mut tileplan_transfers,
) -> tileplan_status {
    status(|| {
        let piece = step_of(tiling, step)?.operand(operand)?;
        let planned = piece.transfers(held!(engine))?;
        let len = planned.len();
        output!(transfers).set(planned);
        Ok(len)
    })
}

pub const TILEPLAN_SCHEDULE_WORDS: usize = 8;

/// State: a place in the order of a tiling's loads, waits, computations and stores.
#[repr(C)]
pub struct tileplan_schedule {
    tag: u64,
    opaque: [usize; TILEPLAN_SCHEDULE_WORDS],
}

state!(
    tileplan_schedule,
    TILEPLAN_SCHEDULE_WORDS,
    b"Schd",
    Schedule<'static, usize, RANK, OPERANDS>
);

/// Sets up `schedule` at its first action.
///
/// `schedule` keeps a pointer to `tiling`, which must stay as it is. Nothing may be null. Threads
/// may share `tiling`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_schedule_init(
    schedule: *mut tileplan_schedule,
    tiling: *const tileplan_tiling,
) -> tileplan_status {
    status(|| {
        output!(schedule).set(held!(tiling).schedule());
        Ok(0)
    })
}

/// What a runtime does next. No kind will be added.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_action_kind {
    /// Nothing is left.
    TILEPLAN_ACTION_DONE,
    /// Start copying the piece into local memory.
    TILEPLAN_ACTION_LOAD,
    /// Start copying it out.
    TILEPLAN_ACTION_STORE,
    /// Wait for its copy to end. Waiting for all copies will do.
    TILEPLAN_ACTION_WAIT,
    /// Compute the step.
    TILEPLAN_ACTION_COMPUTE,
}

/// One action of a schedule. A field that does not apply is 0.
#[repr(C)]
pub struct tileplan_action {
    pub kind: MaybeUninit<tileplan_action_kind>,
    pub step: usize,
    pub operand: usize,
    /// The piece's slot. No two copies of one tag are under way, so it can name a DMA channel.
    pub tag: usize,
}

/// Gives the next action, and moves on.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `schedule` and `action`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_schedule_next(
    schedule: *mut tileplan_schedule,
    action: *mut tileplan_action,
) -> tileplan_status {
    status(|| {
        let (schedule, action) = (held_mut!(schedule), output!(action));
        let of = |piece: Piece<usize, RANK, OPERANDS>| {
            [piece.step().index(), piece.operand(), piece.tag()]
        };
        let (kind, [step, operand, tag]) = match schedule.next() {
            None => (TILEPLAN_ACTION_DONE, [0; 3]),
            Some(Action::Load(piece)) => (TILEPLAN_ACTION_LOAD, of(piece)),
            Some(Action::Store(piece)) => (TILEPLAN_ACTION_STORE, of(piece)),
            Some(Action::Wait(piece)) => (TILEPLAN_ACTION_WAIT, of(piece)),
            Some(Action::Compute(step)) => (TILEPLAN_ACTION_COMPUTE, [step.index(), 0, 0]),
        };
        let kind = MaybeUninit::new(kind);
        give(
            action,
            tileplan_action {
                kind,
                step,
                operand,
                tag,
            },
        )
    })
}
