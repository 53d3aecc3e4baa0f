//! The no-panic proof: every public operation, beside a panic handler that cannot be linked.
//!
//! At build time, `TILEPLAN_AREA` and `TILEPLAN_INT` narrow it to one area and one integer type.
#![cfg_attr(target_os = "none", no_std, no_main)]

mod api;
#[path = "../entry.rs"]
mod entry;
mod link;
#[path = "../selection.rs"]
mod selection;
#[cfg(target_os = "none")]
mod unlinkable_panic;

#[cfg(not(target_os = "none"))]
use entry::main;
use selection::{selects, selects_any};

const INT: Option<&str> = option_env!("TILEPLAN_INT");

// A host checks the types of all this, and `.ci/api/check` reads what it calls.
#[cfg_attr(not(target_os = "none"), allow(dead_code))]
fn run() {
    macro_rules! link {
        ($($int:ident),+) => {
            const { assert!(selects_any(INT, &[$(stringify!($int)),+]), "no such TILEPLAN_INT") };
            $(if const { selects(INT, stringify!($int)) } {
                api::link::<$int>();
            })+
        };
    }
    api::link_untyped();
    link!(u8, u16, u32, u64, i32);
}
