//! Runs every planner, logs the plans, and prints a digest of all the results.
//!
//! Given the digest from another machine as its argument, it fails unless its own is the same.
#![cfg_attr(target_os = "none", no_std, no_main)]

mod areas;
mod digest;
mod sweep;
mod tour;

use core::hash::Hasher;
use core::hint::black_box;

use digest::Digest;
use sweep::Sweep;
use tileplan::{Error, Int};
use tour::Tour;

#[cfg(target_os = "none")]
use {
    defmt::{Format as Loggable, println},
    defmt_semihosting as _,
};

#[cfg(not(target_os = "none"))]
use std::fmt::Debug as Loggable;

/// The standard one panics if the reader has gone, as `head` does.
#[cfg(not(target_os = "none"))]
macro_rules! println {
    ($($arguments:tt)+) => {{
        use std::io::Write;
        if writeln!(std::io::stdout(), $($arguments)+).is_err() {
            std::process::exit(1)
        }
    }};
}

fn digest_of_all_results() -> Result<u64, Error> {
    let mut digest = Digest::new();
    for (area, tour) in areas::TOURS {
        println!("-- {}", area);
        black_box(tour)(&mut Tour {
            digest: &mut digest,
        })?;
    }
    sweep::<u8>(&mut digest, "u8");
    sweep::<i32>(&mut digest, "i32");
    sweep::<u32>(&mut digest, "u32");
    sweep::<u64>(&mut digest, "u64");
    Ok(digest.finish())
}

/// Logs the digest after each area, so that two logs first differ where the results do.
fn sweep<T: Int>(digest: &mut Digest, int: &str) {
    for (area, run) in areas::sweeps::<T>() {
        let mut sweep = Sweep::new(digest);
        run(&mut sweep);
        let (plans, digest) = (sweep.accepted, digest.finish());
        if plans > 0 {
            println!(
                "{} in {}: {} plans, digest so far {}",
                area, int, plans, digest
            );
        }
    }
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
