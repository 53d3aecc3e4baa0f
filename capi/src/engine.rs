//! A DMA engine that is described at run time.

use core::mem::MaybeUninit;

use tileplan::transfer::{Engine, LoopLimit, Side};

use crate::choice::choose;
use crate::pointer::{give, list, output};
use crate::state::{State, held_mut, state};
use crate::status::{Fault, Outcome, status, tileplan_status};

/// The most loops of an engine.
pub const TILEPLAN_MAX_LOOPS: usize = 3;

/// How an engine measures a loop's stride. Each reaches the start of the loop's next round.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_stride {
    /// From the start of a round.
    TILEPLAN_STRIDE_PITCH,
    /// From the end of a round's last run. Only an engine of one loop can limit this.
    TILEPLAN_STRIDE_GAP,
    /// From the start of a round's last run.
    TILEPLAN_STRIDE_JUMP,
}

/// One end of a transfer.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_side {
    TILEPLAN_SIDE_SOURCE,
    TILEPLAN_SIDE_DESTINATION,
}

/// The limits of one of an engine's loops. Strides are in bytes, and both ends are included.
#[repr(C)]
pub struct tileplan_loop_limit {
    pub max_count: u32,
    pub min_stride: i32,
    pub max_stride: i32,
}

/// Engines whose limits are taken from their drivers.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_preset {
    /// One run at a time, as with `memcpy`.
    TILEPLAN_PRESET_FLAT,
    /// A full channel of the Raspberry Pi's controller, in 2-D mode.
    TILEPLAN_PRESET_BCM2835,
    /// The STM32H7's MDMA, in a repeated block transfer.
    TILEPLAN_PRESET_STM32H7_MDMA,
    /// TI's EDMA3, in an AB-synchronised transfer.
    TILEPLAN_PRESET_TI_EDMA3,
}

pub(crate) type RustEngine = Engine<TILEPLAN_MAX_LOOPS>;

pub const TILEPLAN_ENGINE_WORDS: usize = 16;

/// State: what a DMA engine can do in one descriptor.
#[repr(C)]
pub struct tileplan_engine {
    tag: u64,
    opaque: [usize; TILEPLAN_ENGINE_WORDS],
}

state!(tileplan_engine, TILEPLAN_ENGINE_WORDS, b"Engn", RustEngine);

/// Sets up `engine` with a preset's limits.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_engine_preset(
    engine: *mut tileplan_engine,
    preset: MaybeUninit<tileplan_preset>,
) -> tileplan_status {
    status(|| {
        output!(engine).set(choose!(preset, "preset", tileplan_preset {
            TILEPLAN_PRESET_FLAT => const { Engine::FLAT.with_loops() },
            TILEPLAN_PRESET_BCM2835 => const { Engine::BCM2835.with_loops() },
            TILEPLAN_PRESET_STM32H7_MDMA => const { Engine::STM32H7_MDMA.with_loops() },
            TILEPLAN_PRESET_TI_EDMA3 => const { Engine::TI_EDMA3.with_loops() },
        }));
        Ok(0)
    })
}

/// Sets up `engine` with runs of at most `max_len` bytes inside `loops`, which come innermost
/// first. `stride` says what their limits are on.
///
/// Keeps no pointer. `loops` may be null if empty. Threads may share `loops`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_engine_init(
    engine: *mut tileplan_engine,
    max_len: u32,
    loops: *const tileplan_loop_limit,
    loop_count: usize,
    stride: MaybeUninit<tileplan_stride>,
) -> tileplan_status {
    status(|| {
        if loop_count > TILEPLAN_MAX_LOOPS {
            return Err(Fault::Above("loop_count", TILEPLAN_MAX_LOOPS));
        }
        // A loop that goes round once is never used.
        let mut limits = [LoopLimit::new(1, 0..=0); TILEPLAN_MAX_LOOPS];
        for (to, from) in limits.iter_mut().zip(list!(loops, loop_count)) {
            *to = LoopLimit::new(from.max_count, from.min_stride..=from.max_stride);
        }
        let made = choose!(stride, "stride", tileplan_stride {
            TILEPLAN_STRIDE_PITCH => Engine::new(max_len, limits),
            TILEPLAN_STRIDE_JUMP => Engine::new(max_len, limits).jumps(),
            TILEPLAN_STRIDE_GAP => match loop_count {
                0 | 1 => Engine::new(max_len, [limits[0]]).gaps().with_loops(),
                _ => return Err(Fault::Other("only an engine of one loop can limit its gaps")),
            },
        });
        made.check()?;
        output!(engine).set(made);
        Ok(0)
    })
}

unsafe fn change(
    engine: *mut tileplan_engine,
    step: impl FnOnce(RustEngine) -> RustEngine,
) -> Outcome {
    let engine = held_mut!(engine);
    let changed = step(*engine);
    changed.check()?;
    give(engine, changed)
}

/// Makes every offset, run and pitch a multiple of `align` bytes. The buffers must be aligned too.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_engine_align(
    engine: *mut tileplan_engine,
    align: u32,
) -> tileplan_status {
    status(|| change(engine, |engine| engine.align(align)))
}

/// Limits the bytes that one descriptor moves in all.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_engine_max_bytes(
    engine: *mut tileplan_engine,
    max_bytes: u32,
) -> tileplan_status {
    status(|| change(engine, |engine| engine.max_bytes(max_bytes)))
}

/// Says that `side` has no strides, as a stream has none.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_engine_packed(
    engine: *mut tileplan_engine,
    side: MaybeUninit<tileplan_side>,
) -> tileplan_status {
    status(|| {
        let side = choose!(side, "side", tileplan_side {
            TILEPLAN_SIDE_SOURCE => Side::Source,
            TILEPLAN_SIDE_DESTINATION => Side::Destination,
        });
        change(engine, |engine| engine.packed(side))
    })
}
