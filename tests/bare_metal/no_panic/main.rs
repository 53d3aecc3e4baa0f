//! The no-panic proof: every public operation, beside a panic handler that cannot be linked.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod api;
#[path = "../../../examples/firmware/entry.rs"]
mod entry;
#[cfg(target_os = "none")]
mod link;
#[cfg(target_os = "none")]
mod unlinkable_panic;

#[cfg(not(target_os = "none"))]
use entry::main;

#[cfg(target_os = "none")]
fn run() {
    api::link_untyped();
    api::link::<u8>();
    api::link::<u16>();
    api::link::<u32>();
    api::link::<u64>();
    api::link::<i32>();
}
