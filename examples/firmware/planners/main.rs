//! Runs every planner, logs the plans, and prints a digest of all the results.
//!
//! Given the digest from another machine as its argument, it fails unless its own is the same.
#![cfg_attr(target_os = "none", no_std, no_main)]

mod digest;
mod sweep;
mod tour;

use tileplan::Error;

#[cfg(target_os = "none")]
use {
    defmt::{Format as Loggable, println},
    defmt_semihosting as _,
};

#[cfg(not(target_os = "none"))]
use std::fmt::Debug as Loggable;

fn digest_of_all_results() -> Result<u64, Error> {
    let mut digest = digest::Digest::new();
    tour::run(&mut digest)?;
    sweep::run::<u8>(&mut digest, "u8");
    sweep::run::<i32>(&mut digest, "i32");
    sweep::run::<u32>(&mut digest, "u32");
    sweep::run::<u64>(&mut digest, "u64");
    Ok(core::hash::Hasher::finish(&digest))
}

fn log(name: &str, value: &impl Loggable) {
    println!("{}: {:?}", name, value);
}

/// Returns the exit status.
fn run(expected_digest: Option<&str>) -> i32 {
    let digest = digest_of_all_results().expect("the tour's arguments are valid");
    log("digest", &digest);
    match expected_digest {
        Some(expected) if expected.parse() != Ok(digest) => {
            println!("mismatch: the digest should be {}", expected);
            1
        }
        _ => 0,
    }
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    // The logger needs this crate's critical section.
    use cortex_m as _;

    let arguments = semihosting::experimental::env::args::<64>().expect("a short command line");
    let expected_digest = (&arguments).nth(1).transpose().expect("UTF-8");
    semihosting::process::exit(run(expected_digest))
}

#[cfg(not(target_os = "none"))]
fn main() {
    std::process::exit(run(std::env::args().nth(1).as_deref()))
}
