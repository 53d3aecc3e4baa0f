//! Tells the kernels whether the target has Arm's DSP instructions. Stable Rust hides that
//! `target_feature`, so this goes by the target's name and the compiler's flags.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    println!("cargo::rustc-check-cfg=cfg(tileplan_dsp)");
    let target = var("TARGET").unwrap_or_default();
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let has = |words: &[&str]| {
        let mut given = flags.split(['\x1f', '=', ',']);
        given.any(|word| words.contains(&word))
    };
    // On Armv8-M they are an option, which the flags must name.
    let named = has(&[
        "+dsp",
        "cortex-m33",
        "cortex-m35p",
        "cortex-m55",
        "cortex-m85",
    ]);
    let present = target.starts_with("thumbv7em-") || target.starts_with("thumbv8m.main-") && named;
    if present && !has(&["-dsp"]) {
        println!("cargo::rustc-cfg=tileplan_dsp");
    }
}
