//! A compiled model, and its inputs and outputs.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tileplan::program::{Port, Program, ProgramError};

use crate::choice::numbered;
use crate::layout::TILEPLAN_MAX_RANK;
use crate::pointer::{give, output, padded, to_slice};
use crate::state::{State, held, state};
use crate::status::{Fault, Outcome, status, tileplan_status};

pub const TILEPLAN_PROGRAM_WORDS: usize = 4;

/// State: a compiled model that has been checked.
#[repr(C)]
pub struct tileplan_program {
    tag: u64,
    opaque: [usize; TILEPLAN_PROGRAM_WORDS],
}

state!(
    tileplan_program,
    TILEPLAN_PROGRAM_WORDS,
    b"Prgm",
    Program<'static>
);

/// Checks the bytes that `tileplan compile` wrote, and sets up `program`. No step can then leave
/// the memory. Bytes after the program's end are ignored.
///
/// `program`, and whatever is made from it, keeps a pointer to `bytes`, which must stay as they
/// are. Nothing may be null. Threads may share `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_init(
    program: *mut tileplan_program,
    bytes: *const c_void,
    len: usize,
) -> tileplan_status {
    status(|| {
        output!(program).set(Program::new(to_slice(bytes.cast(), len, "bytes")?)?);
        Ok(0)
    })
}

/// What a program needs and has.
#[repr(C)]
pub struct tileplan_sizes {
    /// The bytes of memory that a run needs.
    pub peak: usize,
    /// Offsets in that memory are multiples of this.
    pub align: usize,
    pub inputs: usize,
    pub outputs: usize,
    pub layers: usize,
    pub steps: usize,
}

/// Gives a program's sizes.
///
/// Keeps no pointer. `sizes` may be null if empty. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_sizes(
    program: *const tileplan_program,
    sizes: *mut tileplan_sizes,
) -> tileplan_status {
    status(|| {
        let program = held!(program);
        let found = tileplan_sizes {
            peak: program.peak(),
            align: program.align(),
            inputs: program.input_count(),
            outputs: program.output_count(),
            layers: program.layer_count(),
            steps: program.step_count(),
        };
        give(output!(sizes), found)
    })
}

/// The type of a tensor's elements. A later release may add types.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_type {
    TILEPLAN_TYPE_INT8 = 0,
    TILEPLAN_TYPE_UINT8 = 1,
    /// Little-endian.
    TILEPLAN_TYPE_FLOAT32 = 2,
}

/// An input or an output of a program. An integer stands for `(value - zero_point) * scale`.
#[repr(C)]
pub struct tileplan_port {
    pub element_type: MaybeUninit<tileplan_type>,
    pub zero_point: i32,
    pub scale: f32,
    /// Whether it is an input that arrives row by row, and so has no `offset`.
    pub arrives: bool,
    /// Where it lies in the memory.
    pub offset: usize,
    pub bytes: usize,
    pub rows: usize,
    pub rank: usize,
    /// As the model has it.
    pub shape: [usize; TILEPLAN_MAX_RANK],
}

fn describe(found: Option<Port>, count: usize, port: &mut tileplan_port) -> Outcome {
    let found = found.ok_or(ProgramError::NoSuchPort { count })?;
    if found.shape().len() > TILEPLAN_MAX_RANK {
        return Err(Fault::Above("rank", TILEPLAN_MAX_RANK));
    }
    let described = tileplan_port {
        element_type: numbered(found.element_type() as u32),
        zero_point: found.zero_point(),
        scale: found.scale(),
        arrives: found.place().is_none(),
        offset: found.place().map_or(0, |place| place.start),
        bytes: found.bytes(),
        rows: found.rows(),
        rank: found.shape().len(),
        shape: padded(found.shape()),
    };
    give(port, described)
}

/// Describes an input, in the model's order.
///
/// Keeps no pointer. Nothing may be null. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_input(
    program: *const tileplan_program,
    input: usize,
    port: *mut tileplan_port,
) -> tileplan_status {
    status(|| {
        let program = held!(program);
        describe(program.input(input), program.input_count(), output!(port))
    })
}

/// Describes an output, in the model's order.
///
/// Keeps no pointer. Nothing may be null. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_output(
    program: *const tileplan_program,
    output: usize,
    port: *mut tileplan_port,
) -> tileplan_status {
    status(|| {
        let program = held!(program);
        describe(
            program.output(output),
            program.output_count(),
            output!(port),
        )
    })
}
