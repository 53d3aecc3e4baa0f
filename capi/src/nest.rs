//! Nests of loops, their operands and their options.

use core::mem::MaybeUninit;

use tileplan::Error;
use tileplan::tiling::{self, Dimension, Nest, Operand};

use crate::choice::choose;
use crate::engine::tileplan_engine;
use crate::layout::{TILEPLAN_MAX_RANK, axes, tileplan_view};
use crate::pointer::{give, output, used};
use crate::state::{State, held, held_mut, state};
use crate::status::{Outcome, status, tileplan_status};
use crate::window::tileplan_window;

/// Every operand's number is below this.
pub const TILEPLAN_MAX_OPERANDS: usize = 8;

/// The number of a ready-made layer's output. The next six are those of its other operands.
pub const TILEPLAN_OUTPUT: usize = 0;
pub const TILEPLAN_INPUT: usize = 1;
pub const TILEPLAN_WEIGHTS: usize = 2;
pub const TILEPLAN_BIAS: usize = 3;
pub const TILEPLAN_ACCUMULATOR: usize = 4;
pub const TILEPLAN_MULTIPLIER: usize = 5;
pub const TILEPLAN_SHIFT: usize = 6;

const _: () = {
    assert!(TILEPLAN_OUTPUT == tiling::OUTPUT && TILEPLAN_INPUT == tiling::INPUT);
    assert!(TILEPLAN_WEIGHTS == tiling::WEIGHTS && TILEPLAN_BIAS == tiling::BIAS);
    assert!(TILEPLAN_ACCUMULATOR == tiling::ACCUMULATOR);
    assert!(TILEPLAN_MULTIPLIER == tiling::MULTIPLIER && TILEPLAN_SHIFT == tiling::SHIFT);
};

pub(crate) type RustNest = Nest<usize, TILEPLAN_MAX_RANK, TILEPLAN_MAX_OPERANDS>;

pub const TILEPLAN_NEST_WORDS: usize = 200;

/// State: the loops of a layer, which are its axes, and the operands that they touch.
#[repr(C)]
pub struct tileplan_nest {
    tag: u64,
    opaque: [usize; TILEPLAN_NEST_WORDS],
}

state!(tileplan_nest, TILEPLAN_NEST_WORDS, b"Nest", RustNest);

pub(crate) unsafe fn start(nest: *mut tileplan_nest, made: Result<RustNest, Error>) -> Outcome {
    output!(nest).set(made?);
    Ok(0)
}

unsafe fn change(
    nest: *mut tileplan_nest,
    step: impl FnOnce(RustNest) -> Result<RustNest, Error>,
) -> Outcome {
    let nest = held_mut!(nest);
    give(nest, step(*nest)?)
}

/// Sets up `nest` with axes of these extents, and no operands yet.
///
/// Keeps no pointer. `extents` may be null if empty. Threads may share `extents`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_init(
    nest: *mut tileplan_nest,
    extents: *const usize,
    rank: usize,
) -> tileplan_status {
    status(|| start(nest, Nest::new(axes!(extents, rank))))
}

/// What a nest does with an operand.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_role {
    /// It is loaded.
    TILEPLAN_ROLE_INPUT,
    /// It is stored.
    TILEPLAN_ROLE_OUTPUT,
    /// It has one slot, and is never moved.
    TILEPLAN_ROLE_SCRATCH,
}

/// How a dimension of an operand follows the nest's axes.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_follows {
    /// It has a position for each of `axis`.
    TILEPLAN_FOLLOWS_AXIS,
    /// It is the inputs of `window`, whose outputs are the positions of `axis`.
    TILEPLAN_FOLLOWS_WINDOW,
    /// Every block holds all of its `window.len` positions, as with a kernel's taps.
    TILEPLAN_FOLLOWS_NOTHING,
}

/// One dimension of an operand. Only the fields that `follows` names are read.
#[repr(C)]
pub struct tileplan_dimension {
    pub follows: MaybeUninit<tileplan_follows>,
    pub axis: usize,
    pub window: tileplan_window,
}

/// Adds operand `number`, or replaces it. It has `bytes` for each point of its dimensions, which
/// come outermost first.
///
/// Keeps no pointer. `dimensions` may be null if empty. Threads may share `dimensions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_operand(
    nest: *mut tileplan_nest,
    number: usize,
    role: MaybeUninit<tileplan_role>,
    dimensions: *const tileplan_dimension,
    rank: usize,
    bytes: usize,
) -> tileplan_status {
    status(|| {
        let mut converted = [Dimension::along(0); TILEPLAN_MAX_RANK];
        for (to, from) in converted.iter_mut().zip(axes!(dimensions, rank)) {
            *to = choose!(from.follows, "follows", tileplan_follows {
                TILEPLAN_FOLLOWS_AXIS => Dimension::along(from.axis),
                TILEPLAN_FOLLOWS_WINDOW => Dimension::through(from.axis, from.window.checked()?),
                TILEPLAN_FOLLOWS_NOTHING => Dimension::whole(from.window.len),
            });
        }
        let dimensions = used(&converted, rank, "rank")?;
        let operand = choose!(role, "role", tileplan_role {
            TILEPLAN_ROLE_INPUT => Operand::input(dimensions, bytes),
            TILEPLAN_ROLE_OUTPUT => Operand::output(dimensions, bytes),
            TILEPLAN_ROLE_SCRATCH => Operand::scratch(dimensions, bytes),
        });
        change(nest, |nest| nest.operand(number, operand))
    })
}

/// Adds the input `TILEPLAN_BIAS`, with `bytes` for each output channel.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_bias(
    nest: *mut tileplan_nest,
    bytes: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.bias(bytes)))
}

/// Adds the input `TILEPLAN_MULTIPLIER`, with `bytes` for each output channel.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_multiplier(
    nest: *mut tileplan_nest,
    bytes: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.multiplier(bytes)))
}

/// Adds the input `TILEPLAN_SHIFT`, with `bytes` for each output channel.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_shift(
    nest: *mut tileplan_nest,
    bytes: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.shift(bytes)))
}

/// Adds the bias, the multiplier and the shift of an int8 layer, with 4 bytes each.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_quantised(nest: *mut tileplan_nest) -> tileplan_status {
    status(|| change(nest, Nest::quantised))
}

/// Adds the scratch `TILEPLAN_ACCUMULATOR`, with `bytes` for each point of the output. A
/// convolution's input channels may then be cut.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_accumulator(
    nest: *mut tileplan_nest,
    bytes: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.accumulator(bytes)))
}

/// Allows only tilings whose every load and store `engine` can make.
///
/// Keeps no pointer. Nothing may be null. Threads may share `engine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_engine(
    nest: *mut tileplan_nest,
    engine: *const tileplan_engine,
) -> tileplan_status {
    status(|| {
        let engine = held!(engine);
        change(nest, |nest| nest.engine(engine))
    })
}

/// Cuts `axis` only at multiples of `grain`, and of any grain that it was given before.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_grain(
    nest: *mut tileplan_nest,
    axis: usize,
    grain: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.grain(axis, grain)))
}

/// Gives a grain to each axis that is innermost in an operand so far, such as the channels.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_inner_grain(
    nest: *mut tileplan_nest,
    grain: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.inner_grain(grain)))
}

/// Allows or forbids cutting `axis`.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_may_cut(
    nest: *mut tileplan_nest,
    axis: usize,
    is_allowed: bool,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.may_cut(axis, is_allowed)))
}

/// Gives this many slots, in place of 2, to each input and output that has no number of its own.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_slots(
    nest: *mut tileplan_nest,
    slots: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.slots(slots)))
}

/// Gives one operand this many slots.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_operand_slots(
    nest: *mut tileplan_nest,
    operand: usize,
    slots: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.operand_slots(operand, slots)))
}

/// Gives one operand this many bytes for each point.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_operand_bytes(
    nest: *mut tileplan_nest,
    operand: usize,
    bytes: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.operand_bytes(operand, bytes)))
}

/// Starts every slot at a multiple of `align` bytes, in place of 4.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_align(
    nest: *mut tileplan_nest,
    align: usize,
) -> tileplan_status {
    status(|| change(nest, |nest| nest.align(align)))
}

/// Sets what each row of a copy and each step cost, in place of 16 and 512. A byte moved costs 1.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_costs(
    nest: *mut tileplan_nest,
    row_cost: u64,
    step_cost: u64,
) -> tileplan_status {
    status(|| {
        change(nest, |nest| {
            Ok(nest.row_cost(row_cost).step_cost(step_cost))
        })
    })
}

/// Gives the whole of an operand, contiguous and row-major, and counts its bytes in `len`.
///
/// Keeps no pointer. Nothing may be null. Threads may share `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_view(
    nest: *const tileplan_nest,
    operand: usize,
    view: *mut tileplan_view,
) -> tileplan_status {
    status(|| {
        let nest = held!(nest);
        let len = nest.byte_len(operand)?;
        give(output!(view), nest.view(operand)?)?;
        Ok(len)
    })
}
