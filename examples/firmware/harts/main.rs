//! Four harts share an int8 matrix-vector product. Each asks for its own rows, with no coordinator.
//!
//! On a host, threads stand in for the harts.
#![cfg_attr(target_os = "none", no_std, no_main)]

mod product;
#[cfg(target_os = "none")]
mod start;

use core::sync::atomic::{AtomicUsize, Ordering};

#[cfg(target_os = "none")]
use semihosting::{println, process};
#[cfg(not(target_os = "none"))]
use std::process;

use product::{ROWS, SharedProduct};
use tileplan::split::{Balanced, Split};

const HARTS: usize = 4;
const _: () = assert!(!ROWS.is_multiple_of(HARTS));

static PRODUCT: SharedProduct = SharedProduct::new();
static FINISHED: AtomicUsize = AtomicUsize::new(0);

fn work(hart: usize) {
    let split = Balanced::new(ROWS, HARTS).expect("there are harts");
    for row in split.get(hart).expect("each hart has a part").to_range() {
        PRODUCT.add_row(row, hart);
    }
    FINISHED.fetch_add(1, Ordering::Release);
}

fn join_and_exit() -> ! {
    while FINISHED.load(Ordering::Acquire) < HARTS {
        core::hint::spin_loop();
    }
    for hart in 0..HARTS {
        println!("hart {hart} computed {} rows", PRODUCT.rows_by(hart));
    }
    if PRODUCT.to_array() != product::on_one_core() {
        println!("mismatch: the joined product differs from the single-core one");
        process::exit(1);
    }
    println!("all {ROWS} rows equal the single-core product");
    process::exit(0)
}

#[cfg(not(target_os = "none"))]
fn main() {
    for hart in 0..HARTS {
        std::thread::spawn(move || work(hart));
    }
    join_and_exit()
}
