//! The runtime of `examples/network` on the Raspberry Pi 3's four cores and DMA controller.
//!
//! Its argument is the model. It prints a digest of every layer's output, as the host example does.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod driver;
#[cfg(target_os = "none")]
#[path = "../../network/kernels.rs"]
mod kernels;
#[cfg(target_os = "none")]
#[path = "../../network/machine.rs"]
mod machine;
#[cfg(target_os = "none")]
#[path = "../../network/model.rs"]
mod model;
#[cfg(target_os = "none")]
#[path = "../pi/mod.rs"]
mod pi;
#[cfg(target_os = "none")]
#[path = "../../network/runtime.rs"]
mod runtime;

#[cfg(target_os = "none")]
use driver::run;

#[cfg(not(target_os = "none"))]
fn main() -> std::process::ExitCode {
    use std::io::Write;
    let _ = writeln!(
        std::io::stderr(),
        "this example is for a Raspberry Pi 3 in QEMU: see docs/runtime.md"
    );
    std::process::ExitCode::FAILURE
}
