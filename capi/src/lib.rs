//! `tileplan` for C and C++. This package only converts arguments and results.
//!
//! The doc comments of the public items become `include/tileplan.h`, so they are written for C.
//!
//! # Safety
//! Every function has one contract, which `conventions.h` states for C: a pointer that is aligned
//! and not null is valid for its length, and nothing that a call writes overlaps anything else
//! that it is given.

#![no_std]
#![allow(non_camel_case_types, non_upper_case_globals)]
// Each unsafe operation rests on that one contract, so a note on each would say nothing.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]
#![deny(
    clippy::arithmetic_side_effects,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used
)]

mod choice;
mod pointer;
mod state;
pub mod status;

pub mod channels;
pub mod split;
pub mod unequal;

pub mod checkpoint;
pub mod layout;
pub mod matrix;
pub mod regions;
pub mod sparse;

pub mod engine;
pub mod shard;
pub mod transfer;

pub mod nest;
pub mod ready_made;
pub mod tiling;
pub mod window;

pub mod placement;

pub mod kernels;
pub mod layer;
pub mod program;
pub mod session;
pub mod step;

/// The language asks for this, though `tests/link` shows that no planner or kernel can panic.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    // On bare metal, the C library's `abort` would link signals and system calls.
    if cfg!(not(target_os = "none")) {
        abort()
    }
    loop {
        core::hint::spin_loop();
    }
}
