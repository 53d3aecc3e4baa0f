//! Seeded transfers on the Raspberry Pi 3's DMA controller, each compared with a plain copy.
//!
//! With the argument `misplace`, the last transfer lands four bytes late, and the run must fail.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod case;
#[cfg(target_os = "none")]
mod check;
#[cfg(target_os = "none")]
#[path = "../../../examples/firmware/pi/mod.rs"]
mod pi;

#[cfg(target_os = "none")]
use check::run;

#[cfg(not(target_os = "none"))]
fn main() -> std::process::ExitCode {
    use std::io::Write;

    let message = "this example is for a Raspberry Pi 3 in QEMU: see docs/transfers.md";
    let _ = writeln!(std::io::stderr(), "{message}");
    std::process::ExitCode::FAILURE
}
