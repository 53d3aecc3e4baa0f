//! Prints what each probe and each lookup costs, as tab-separated lines for `../cost`.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[path = "../../../examples/firmware/entry.rs"]
mod entry;
#[cfg(target_os = "none")]
mod gauge;
#[cfg(target_os = "none")]
mod inputs;
#[cfg(target_os = "none")]
mod lookup;
#[cfg(target_os = "none")]
mod probes;
#[cfg(target_os = "none")]
mod report;

#[cfg(not(target_os = "none"))]
use entry::main;

#[cfg(target_os = "none")]
fn run() {
    inputs::with_input::<1>(|input, buffers| report::probes("small", input, buffers)).unwrap();
    inputs::with_input::<32>(|input, buffers| report::probes("large", input, buffers)).unwrap();
    report::lookups();
    semihosting::process::exit(0);
}
