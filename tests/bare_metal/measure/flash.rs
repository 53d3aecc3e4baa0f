//! An image to weigh. `TILEPLAN_PROBE`, at build time, says what it holds: `nothing`, `lookup`,
//! `all`, or the position of one probe.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[path = "../../../examples/firmware/entry.rs"]
mod entry;
#[cfg(target_os = "none")]
#[allow(dead_code, reason = "only the library's lookup is weighed")]
mod lookup;
#[cfg(target_os = "none")]
mod probes;

#[cfg(not(target_os = "none"))]
use entry::main;

#[cfg(target_os = "none")]
fn run() {
    use probes::PROBES;

    const SELECTION: &str = match option_env!("TILEPLAN_PROBE") {
        Some(selection) => selection,
        None => "all",
    };
    const KEPT: *const () = match (SELECTION.as_bytes(), usize::from_str_radix(SELECTION, 10)) {
        (b"nothing", _) => core::ptr::null(),
        (b"lookup", _) => lookup::from_arguments as *const (),
        (b"all", _) => PROBES.as_ptr().cast(),
        (_, Ok(position)) => PROBES[position] as *const (),
        _ => panic!("TILEPLAN_PROBE must be `nothing`, `lookup`, `all` or a number"),
    };
    // The address escapes, so the code stays, and nothing is known about its arguments.
    core::hint::black_box(KEPT);
}

#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
