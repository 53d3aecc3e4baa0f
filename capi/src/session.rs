//! Running a program with the library's kernels.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use tileplan::program::{Event, Session};

use crate::kernels::{Entry, tileplan_kernel};
use crate::pointer::{output, to_slice_mut};
use crate::program::tileplan_program;
use crate::state::{State, held, held_mut, state};
use crate::status::{status, tileplan_status};
use tileplan_event_kind::*;

pub const TILEPLAN_SESSION_WORDS: usize = 12;

/// State: a program with its memory and its kernels, which serves run after run.
#[repr(C)]
pub struct tileplan_session {
    tag: u64,
    opaque: [usize; TILEPLAN_SESSION_WORDS],
}

state!(
    tileplan_session,
    TILEPLAN_SESSION_WORDS,
    b"Sssn",
    Session<'static, Entry>
);

/// Sets up `session`. Each kernel checks its own layers now, so that no step can fail. The memory
/// may hold anything.
///
/// `session` keeps pointers to `memory`, `kernels` and the program's bytes, but not to `program`.
/// `kernels` may be null if empty. Threads may share `program` and `kernels`, with a session and a
/// memory for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_session_init(
    session: *mut tileplan_session,
    program: *const tileplan_program,
    memory: *mut c_void,
    memory_bytes: usize,
    kernels: *const *const tileplan_kernel,
    kernel_count: usize,
) -> tileplan_status {
    status(|| {
        let memory = to_slice_mut(memory.cast(), memory_bytes, "memory")?;
        let kernels = Entry::all(kernels, kernel_count)?;
        output!(session).set(held!(program).session(memory, kernels)?);
        Ok(0)
    })
}

/// Gives the place of an input, to fill for the next run, and counts its bytes in `len`. A run
/// writes over its inputs, so call this before each. It gives up any run that is under way.
///
/// `*data` points into the session's memory. Nothing may be null. Each thread needs its own
/// `session` and `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_session_input(
    session: *mut tileplan_session,
    input: usize,
    data: *mut *mut c_void,
) -> tileplan_status {
    status(|| {
        let data = output!(data);
        let bytes = held_mut!(session).input_mut(input)?;
        *data = bytes.as_mut_ptr().cast();
        Ok(bytes.len())
    })
}

/// Takes all the steps that are left, for a program whose inputs are filled whole.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `session`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_session_run(session: *mut tileplan_session) -> tileplan_status {
    status(|| {
        held_mut!(session).run()?;
        Ok(0)
    })
}

/// Gives the place of an output once a run has finished, and counts its bytes in `len`.
///
/// `*data` points into the session's memory, and is good until the next run or input. Nothing may
/// be null. Threads may share `session`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_session_output(
    session: *const tileplan_session,
    output: usize,
    data: *mut *const c_void,
) -> tileplan_status {
    status(|| {
        let bytes = held!(session).output(output)?;
        *output!(data) = bytes.as_ptr().cast();
        Ok(bytes.len())
    })
}

/// What a step of a session did. A later release may add kinds that need nothing of you.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_event_kind {
    /// No step was left, so the outputs are ready. A further step starts a new run.
    TILEPLAN_EVENT_FINISHED,
    /// It ran a kernel.
    TILEPLAN_EVENT_RAN,
    /// A row of an arriving input is due. Fill it before the next step.
    TILEPLAN_EVENT_ROW,
}

/// The outcome of a step. The fields after `kind` are 0 unless a row is due.
#[repr(C)]
pub struct tileplan_event {
    pub kind: MaybeUninit<tileplan_event_kind>,
    pub input: usize,
    /// An input's rows are asked for in order, each once.
    pub row: usize,
    pub data: *mut c_void,
    pub bytes: usize,
}

/// Takes one step, so that you can do other work between steps, or feed an input row by row.
///
/// `event->data` points into the session's memory. Nothing may be null. Each thread needs its own
/// `session` and `event`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_session_step(
    session: *mut tileplan_session,
    event: *mut tileplan_event,
) -> tileplan_status {
    status(|| {
        let (event, null) = (output!(event), core::ptr::null_mut());
        let (kind, input, row, data, bytes) = match held_mut!(session).step()? {
            Event::Finished => (TILEPLAN_EVENT_FINISHED, 0, 0, null, 0),
            Event::Row {
                input, row, bytes, ..
            } => (
                TILEPLAN_EVENT_ROW,
                input,
                row,
                bytes.as_mut_ptr().cast(),
                bytes.len(),
            ),
            _ => (TILEPLAN_EVENT_RAN, 0, 0, null, 0),
        };
        let kind = MaybeUninit::new(kind);
        *event = tileplan_event {
            kind,
            input,
            row,
            data,
            bytes,
        };
        Ok(0)
    })
}

/// Gives up the run under way, so that the next step is a new run's first.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `session`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_session_restart(
    session: *mut tileplan_session,
) -> tileplan_status {
    status(|| {
        held_mut!(session).restart();
        Ok(0)
    })
}
