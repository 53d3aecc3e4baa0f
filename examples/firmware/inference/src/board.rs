//! An emulated board. In place of a sensor and a radio it has files, which `../../model` names.

use core::slice;

use semihosting::fd::{AsFd, OwnedFd};
use semihosting::process::exit;
use semihosting::sys::arm_compat::{OpenMode, sys_open, sys_read_orig, sys_seek, sys_write_orig};
use tileplan::program::Program;

use crate::meter;
use crate::model::MEMORY_BYTES;

/// The exit statuses that `../../model` explains.
const FILE_FAILED: i32 = 10;
const REFUSED: i32 = 11;
const CRASHED: i32 = 12;

/// Any alignment works, but a chip loads aligned words sooner.
#[repr(C, align(4))]
struct Aligned([u8; MEMORY_BYTES]);

pub struct Board {
    input: OwnedFd,
    report: OwnedFd,
    instructions: u32,
}

fn or_exit<T>(result: semihosting::io::Result<T>) -> T {
    result.unwrap_or_else(|_| exit(FILE_FAILED))
}

/// A read or a write gives the bytes that it left undone.
fn none_left(result: semihosting::io::Result<usize>) {
    if or_exit(result) != 0 {
        exit(FILE_FAILED);
    }
}

impl Board {
    /// Fills one row of an input.
    pub fn read(&mut self, program: &Program<'_>, input: usize, row: usize, bytes: &mut [u8]) {
        let earlier: usize = program.inputs().take(input).map(|port| port.bytes()).sum();
        let file = self.input.as_fd();
        // SAFETY: the place is within the file, whose length `../../model` has checked.
        or_exit(unsafe { sys_seek(file, earlier + row * bytes.len()) });
        none_left(sys_read_orig(file, bytes));
    }

    pub fn send(&mut self, bytes: &[u8]) {
        none_left(sys_write_orig(self.report.as_fd(), bytes));
    }

    /// Counts the instructions of `run`.
    pub fn measure<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        let result;
        (self.instructions, result) = meter::instructions(|| run(self));
        result
    }
}

#[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
#[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
fn main() -> ! {
    meter::paint_stack();
    let mut board = Board {
        input: or_exit(sys_open(c"input", OpenMode::RDONLY_BINARY)),
        report: or_exit(sys_open(c"report", OpenMode::WRONLY_TRUNC_BINARY)),
        instructions: 0,
    };
    // SAFETY: `main` runs once, and nothing else can name the memory.
    let memory = unsafe {
        static mut MEMORY: Aligned = Aligned([0; MEMORY_BYTES]);
        slice::from_raw_parts_mut((&raw mut MEMORY).cast(), MEMORY_BYTES)
    };
    if crate::infer(memory, &mut board).is_err() {
        exit(REFUSED);
    }
    for figure in [board.instructions, meter::known_loop(), meter::stack_used()] {
        board.send(&figure.to_le_bytes());
    }
    exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(CRASHED)
}

#[cfg(target_arch = "arm")]
#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    exit(CRASHED)
}
