//! QEMU's Raspberry Pi 3: four cores, a DMA channel, and the host's console through semihosting.
//!
//! An image declares this module and a `fn run(board: pi::Board)`, which core 0 calls. QEMU exits
//! with status 0 when that returns, and with another on a panic or a fault.
#![allow(
    dead_code,
    unused_imports,
    reason = "each image uses a part of the board"
)]

mod cores;
mod dma;
mod start;

pub use cores::{CORES, Cores};
pub use dma::{Dma, ENGINE, Fault};
pub use semihosting::{println, process::exit};

use semihosting::experimental::env;

pub struct Board {
    pub cores: Cores,
    pub dma: Dma,
}

/// Calls `read` with the image's first argument, if it has one.
pub fn with_argument<R>(read: impl FnOnce(Option<&str>) -> R) -> R {
    let arguments = env::args::<256>().expect("the command line is short");
    let first = (&arguments).nth(1);
    read(first.map(|text| text.expect("the argument is UTF-8")))
}
