//! The control of the no-panic proof: it can panic, so it must fail to link.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[path = "../entry.rs"]
mod entry;
#[cfg(target_os = "none")]
mod link;
#[cfg(target_os = "none")]
mod unlinkable_panic;

#[cfg(not(target_os = "none"))]
use entry::main;

#[cfg(target_os = "none")]
fn run() {
    link::keep![|items: u32, parts| tileplan::split::Balanced::new(items, parts).unwrap()];
}
