//! What every function returns, and its message.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::mem::MaybeUninit;

use tileplan::Error;
use tileplan::program::ProgramError;

use crate::pointer::list_mut;
use tileplan_code::*;

/// The kind of a failure. A later release may add kinds.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_code {
    /// The call succeeded.
    TILEPLAN_OK = 0,
    /// A pointer is null or misaligned, or its list is longer than memory.
    TILEPLAN_BAD_POINTER = 1,
    /// A value is none of its enum's.
    TILEPLAN_BAD_ENUM = 2,
    /// A state struct was not set up by one of its own functions.
    TILEPLAN_BAD_STATE = 3,
    /// The arguments make no sense, or the answer does not fit `size_t`.
    TILEPLAN_BAD_ARGUMENT = 4,
    /// The table is too short. `len` is a capacity that is enough.
    TILEPLAN_TABLE_TOO_SHORT = 5,
    /// The arena is too short. `len` is a length that is enough.
    TILEPLAN_ARENA_TOO_SHORT = 6,
    /// No plan fits the memory given. For a tiling or a placement, `len` is the least that did.
    TILEPLAN_DOES_NOT_FIT = 7,
    /// The bytes are no program, or are cut short, damaged or of a newer version.
    TILEPLAN_BAD_PROGRAM = 8,
    /// A program's memory is too short. `len` is the bytes that it needs.
    TILEPLAN_MEMORY_TOO_SHORT = 9,
    /// A layer has no kernel in the list, or its kernel cannot run it.
    TILEPLAN_NO_KERNEL = 10,
}

/// The outcome of a call. It may be copied and kept, and owns nothing.
#[repr(C)]
pub struct tileplan_status {
    /// `TILEPLAN_OK`, which is 0, or the kind of failure.
    pub code: MaybeUninit<tileplan_code>,
    /// After a success, the entries written to the table, or what the function says it counts.
    /// After a failure, what `code` says. Otherwise 0.
    pub len: usize,
    /// For `tileplan_message` only.
    pub opaque: MaybeUninit<[u64; 4]>,
}

/// Why a call failed. It is put into words only on request, so that firmware links no formatting.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Fault {
    Planner(Error),
    Program(ProgramError),
    /// A pointer that is null or misaligned, with its address.
    Pointer(&'static str, usize),
    TooLong(&'static str),
    BadEnum(&'static str),
    BadState(&'static str),
    /// A number, such as a position or a rank, that must be below the limit.
    NotBelow(&'static str, usize),
    /// A number that must be at most the limit.
    Above(&'static str, usize),
    /// Any other bad argument, with its whole message.
    Other(&'static str),
}

const _: () = assert!(size_of::<Fault>() <= size_of::<[u64; 4]>());
const _: () = assert!(align_of::<Fault>() <= align_of::<u64>());

impl From<Error> for Fault {
    #[inline(always)]
    fn from(error: Error) -> Self {
        Self::Planner(error)
    }
}

impl From<ProgramError> for Fault {
    #[inline(always)]
    fn from(error: ProgramError) -> Self {
        Self::Program(error)
    }
}

#[inline(always)]
fn program_code_and_len(error: ProgramError) -> (tileplan_code, usize) {
    use ProgramError::*;
    match error {
        NotAProgram
        | UnknownVersion { .. }
        | CutShort { .. }
        | Damaged
        | BadHeader
        | BadLayer { .. }
        | BadStep { .. } => (TILEPLAN_BAD_PROGRAM, 0),
        MemoryTooShort { needed } => (TILEPLAN_MEMORY_TOO_SHORT, needed),
        NoKernel(_) | Refused { .. } => (TILEPLAN_NO_KERNEL, 0),
        _ => (TILEPLAN_BAD_ARGUMENT, 0),
    }
}

impl Fault {
    #[inline(always)]
    fn code_and_len(&self) -> (tileplan_code, usize) {
        let narrow = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        match *self {
            Self::Planner(Error::TableTooShort { needed }) => (TILEPLAN_TABLE_TOO_SHORT, needed),
            Self::Planner(Error::ArenaTooShort { needed }) => (TILEPLAN_ARENA_TOO_SHORT, needed),
            Self::Planner(Error::OverCaps { .. }) => (TILEPLAN_DOES_NOT_FIT, 0),
            Self::Planner(
                Error::OverLocalMemory {
                    least_footprint: least,
                }
                | Error::OverCapacity {
                    best_peak: least, ..
                },
            ) => (TILEPLAN_DOES_NOT_FIT, narrow(least)),
            Self::Planner(_) | Self::NotBelow(..) | Self::Above(..) | Self::Other(_) => {
                (TILEPLAN_BAD_ARGUMENT, 0)
            }
            Self::Pointer(..) | Self::TooLong(_) => (TILEPLAN_BAD_POINTER, 0),
            Self::Program(error) => program_code_and_len(error),
            Self::BadEnum(_) => (TILEPLAN_BAD_ENUM, 0),
            Self::BadState(_) => (TILEPLAN_BAD_STATE, 0),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Planner(error) => error.fmt(f),
            Self::Program(error) => error.fmt(f),
            Self::Pointer(name, 0) => write!(f, "`{name}` must not be null"),
            Self::Pointer(name, _) => write!(f, "`{name}` is not aligned for its type"),
            Self::TooLong(name) => write!(f, "the length of `{name}` is more than memory holds"),
            Self::BadEnum(name) => write!(f, "`{name}` is none of the values of its enum"),
            Self::BadState(name) => write!(f, "`{name}` has not been set up"),
            Self::NotBelow(name, limit) => write!(f, "`{name}` must be below {limit}"),
            Self::Above(name, limit) => write!(f, "`{name}` must be at most {limit}"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

/// The status's `len`, or the fault.
pub(crate) type Outcome = Result<usize, Fault>;

/// Inlined, a function keeps only the faults that it can meet, which takes less flash than sharing.
#[inline(always)]
pub(crate) fn status(call: impl FnOnce() -> Outcome) -> tileplan_status {
    let mut opaque = MaybeUninit::<[u64; 4]>::uninit();
    let (code, len) = match call() {
        Ok(len) => (TILEPLAN_OK, len),
        Err(fault) => {
            // SAFETY: the size and the alignment are asserted above.
            unsafe { opaque.as_mut_ptr().cast::<Fault>().write(fault) };
            fault.code_and_len()
        }
    };
    let code = MaybeUninit::new(code);
    tileplan_status { code, len, opaque }
}

/// Counts all that is written, and keeps what fits.
struct Text<'a> {
    room: &'a mut [u8],
    len: usize,
}

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for (to, byte) in self.room.iter_mut().skip(self.len).zip(text.bytes()) {
            *to = byte;
        }
        self.len = self.len.saturating_add(text.len());
        Ok(())
    }
}

/// A capacity that holds any message.
pub const TILEPLAN_MESSAGE_CAPACITY: usize = 256;

/// Writes the cause of `outcome`, which another call returned, as one line of text that ends in a
/// null character. `len` counts that character. Only a program that calls this links the texts.
///
/// Keeps no pointer. `text` may be null if empty. Each thread needs its own `text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_message(
    outcome: tileplan_status,
    text: *mut c_char,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let room = list_mut!(text, capacity);
        let room = core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), room.len());
        let is_ok = outcome.code.as_ptr().cast::<u32>().read() == TILEPLAN_OK as u32;
        let fault = (!is_ok).then(|| outcome.opaque.as_ptr().cast::<Fault>().read());
        let write = |room: &mut [u8]| {
            let mut text = Text { room, len: 0 };
            // `Text` refuses nothing.
            let _ = match fault {
                Some(fault) => write!(text, "{fault}\0"),
                None => text.write_str("no error\0"),
            };
            text.len
        };
        match write(&mut []) {
            needed if needed > capacity => Err(Error::TableTooShort { needed }.into()),
            _ => Ok(write(room)),
        }
    })
}
