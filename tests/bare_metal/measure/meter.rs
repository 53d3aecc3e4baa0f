//! Prints what the rows of an area cost, as tab-separated lines for `examples/firmware/cost`.
//!
//! `TILEPLAN_AREA` names the area at build time. Each has an image of its own, because what the
//! compiler inlines depends on what else the image holds.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod areas;
#[path = "../entry.rs"]
mod entry;
#[cfg(target_os = "none")]
mod gauge;
#[cfg(target_os = "none")]
mod inputs;
#[cfg(target_os = "none")]
mod lookup;
#[cfg(target_os = "none")]
mod report;
#[cfg(target_os = "none")]
#[path = "../selection.rs"]
mod selection;

#[cfg(not(target_os = "none"))]
use entry::main;

#[cfg(target_os = "none")]
fn run() {
    use selection::{selects, selects_any};

    const AREA: Option<&str> = option_env!("TILEPLAN_AREA");
    macro_rules! measure {
        ($($area:ident),+) => {{
            const { assert!(selects_any(AREA, &["lookup", $(stringify!($area)),+]), "no such TILEPLAN_AREA") };
            $(if const { selects(AREA, stringify!($area)) } {
                use areas::$area::{GIVEN, NAMES, PROBES, with_large_input, with_small_input};
                with_small_input(|input, out| report::probes("small", NAMES, PROBES, GIVEN, input, out)).unwrap();
                with_large_input(|input, out| report::probes("large", NAMES, PROBES, GIVEN, input, out)).unwrap();
            })+
        }};
    }
    areas::with_areas!(measure);
    if const { selects(AREA, "lookup") } {
        report::lookups();
    }
    semihosting::process::exit(0);
}
