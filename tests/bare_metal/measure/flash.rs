//! An image to weigh. `TILEPLAN_PROBE`, at build time, says what it holds: `nothing`, `all`, or
//! the name of one row.
#![cfg_attr(target_os = "none", no_std, no_main)]
#![allow(dead_code, reason = "this image has neither inputs nor text")]

mod areas;
#[path = "../entry.rs"]
mod entry;
mod inputs;
mod lookup;
#[path = "../selection.rs"]
mod selection;

#[cfg(not(target_os = "none"))]
use entry::main;
use selection::selects;

const CHOICE: Option<&str> = option_env!("TILEPLAN_PROBE");

macro_rules! every_probe {
    ($($area:ident),+) => {
        &[$(areas::$area::PROBES.as_ptr().cast::<()>()),+]
    };
}

macro_rules! chosen_probe {
    ($($area:ident),+) => {{
        let mut chosen = None;
        $(if let Some(row) = chosen_row(areas::$area::NAMES) {
            assert!(chosen.is_none(), "two rows have this name");
            chosen = Some(areas::$area::PROBES[row] as *const ());
        })+
        chosen
    }};
}

const fn chosen_row(names: &[&str]) -> Option<usize> {
    match names {
        [earlier @ .., name] if selects(CHOICE, name) => Some(earlier.len()),
        [earlier @ .., _] => chosen_row(earlier),
        [] => None,
    }
}

fn run() {
    const EVERY_PROBE: &[*const ()] = areas::with_areas!(every_probe);
    const KEPT: *const () = if selects(CHOICE, "all") {
        EVERY_PROBE.as_ptr().cast()
    } else if selects(CHOICE, "nothing") {
        core::ptr::null()
    } else if let Some(row) = chosen_row(lookup::NAMES) {
        lookup::PROBES[row]
    } else {
        areas::with_areas!(chosen_probe).expect("no row has the name in TILEPLAN_PROBE")
    };
    // The address escapes, so the code stays, and nothing is known about its arguments.
    core::hint::black_box(KEPT);
}

#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
