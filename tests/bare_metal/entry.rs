//! The entry point of an image that has no use on a host. It calls the image's `run`.

#[cfg(target_os = "none")]
#[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
#[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
// SAFETY: nothing else in the image has this name. It is linked there, and never run.
#[cfg_attr(target_arch = "aarch64", unsafe(export_name = "_start"))]
fn main() -> ! {
    crate::run();
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(not(target_os = "none"))]
pub fn main() -> std::process::ExitCode {
    use std::io::Write;
    let message = "this example is for a bare-metal target: see docs/bare-metal.md";
    let _ = writeln!(std::io::stderr(), "{message}");
    std::process::ExitCode::FAILURE
}
