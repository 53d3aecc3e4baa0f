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
// Each unsafe operation rests on that one contract, so a block around each would say nothing.
#![allow(unsafe_op_in_unsafe_fn)]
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
mod status;

mod channels;
mod split;
mod unequal;

mod checkpoint;
mod layout;
mod matrix;
mod regions;
mod sparse;

mod engine;
mod shard;
mod transfer;

mod nest;
mod tiling;
mod window;

mod placement;

mod kernels;
mod layer;
mod program;
mod session;
mod step;

/// The language asks for this, though the library has no panic to reach.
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
