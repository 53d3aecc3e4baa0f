//! A program's steps, for a caller that walks them itself.

use core::borrow::Borrow;
use core::ffi::c_void;

use tileplan::program::{Kind, ProgramError, Read, Routine, Step};

use crate::kernels::{Entry, tileplan_kernel};
use crate::pointer::{give, output, to_slice_mut};
use crate::program::tileplan_program;
use crate::split::tileplan_interval;
use crate::state::held;
use crate::status::{Fault, status, tileplan_status};

/// One call of a kernel. Its output and its scratch overlap nothing else of the step.
#[repr(C)]
pub struct tileplan_step {
    pub layer: usize,
    /// Its number among the layer's steps, which is the row that it writes or folds.
    pub index: usize,
    /// The rows of the output that it writes: one, all, or none before the last step of a fold.
    pub output_rows: tileplan_interval,
    /// Where those lie in the memory.
    pub output: tileplan_interval,
    /// Where the kernel's scratch lies in the memory.
    pub scratch: tileplan_interval,
}

unsafe fn step_of(
    program: *const tileplan_program,
    position: usize,
) -> Result<Step<'static>, Fault> {
    let program = held!(program);
    program
        .step(position)
        .ok_or(Fault::NotBelow("position", program.step_count()))
}

unsafe fn read_of(
    program: *const tileplan_program,
    position: usize,
    input: usize,
) -> Result<Read<'static>, Fault> {
    let step = step_of(program, position)?;
    step.read(input)
        .ok_or(Fault::NotBelow("input", step.layer().input_count()))
}

/// Describes the step at `position` in a run.
///
/// Keeps no pointer. Nothing may be null. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_step(
    program: *const tileplan_program,
    position: usize,
    step: *mut tileplan_step,
) -> tileplan_status {
    status(|| {
        let found = step_of(program, position)?;
        let described = tileplan_step {
            layer: found.layer().index(),
            index: found.index(),
            output_rows: found.output_rows().into(),
            output: found.output().into(),
            scratch: found.scratch().into(),
        };
        give(output!(step), described)
    })
}

/// The rows that a step reads of one tensor.
#[repr(C)]
pub struct tileplan_read {
    /// The numbers of the window's rows that exist, which may be none.
    pub rows: tileplan_interval,
    /// The rows of padding above them. With `rows` as its input and `output_rows` as its output, a
    /// convolution or a pool takes this in place of the layer's `padding[0]`.
    pub padding_above: usize,
}

/// Says which rows the step at `position` reads of one of its layer's inputs.
///
/// Keeps no pointer. Nothing may be null. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_read(
    program: *const tileplan_program,
    position: usize,
    input: usize,
    read: *mut tileplan_read,
) -> tileplan_status {
    status(|| {
        let found = read_of(program, position, input)?;
        let layer = *step_of(program, position)?.layer();
        let padding_above = match layer.kind() {
            Kind::Whole => layer.filter().padding[0],
            _ => found.missing_above(),
        };
        let rows = found.rows().into();
        give(
            output!(read),
            tileplan_read {
                rows,
                padding_above,
            },
        )
    })
}

/// Gives where one of those rows lies in the memory. In a whole layer, the later rows follow it.
///
/// Keeps no pointer. Nothing may be null. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_row(
    program: *const tileplan_program,
    position: usize,
    input: usize,
    row: usize,
    bytes: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        let found = read_of(program, position, input)?.row(row);
        let absent = Fault::Other("the step does not read `row` from the memory");
        give(output!(bytes), found.ok_or(absent)?)
    })
}

/// Gives where the step's rows of input 0 lie together, for a kernel that takes one pointer. If
/// they lie apart, it copies them to the room that a program with gathered rows has for that.
///
/// Keeps no pointer. Nothing may be null. Threads may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_gather(
    program: *const tileplan_program,
    position: usize,
    memory: *mut c_void,
    memory_bytes: usize,
    bytes: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        let memory = to_slice_mut(memory.cast(), memory_bytes, "memory")?;
        give(output!(bytes), step_of(program, position)?.gather(memory)?)
    })
}

/// Runs the step at `position` with one of `kernels`, where you have none of your own. Leave all of
/// a fold's steps to the library, or none.
///
/// Keeps no pointer. `kernels` may be null if empty. Threads may share `program` and `kernels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_run_step(
    program: *const tileplan_program,
    position: usize,
    memory: *mut c_void,
    memory_bytes: usize,
    kernels: *const *const tileplan_kernel,
    kernel_count: usize,
) -> tileplan_status {
    status(|| {
        let memory = to_slice_mut(memory.cast(), memory_bytes, "memory")?;
        let step = step_of(program, position)?;
        let operator = step.layer().operator();
        let mut routines = Entry::all(kernels, kernel_count)?
            .iter()
            .map(Borrow::borrow);
        let routine = routines.find(|routine: &&Routine| routine.operator() == operator);
        routine
            .ok_or(ProgramError::NoKernel(operator))?
            .run(&step, memory)?;
        Ok(0)
    })
}
