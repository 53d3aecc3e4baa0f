//! The operands, and the vector that the harts write their rows to.

use core::array::from_fn;
use core::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

use crate::HARTS;

pub const ROWS: usize = 103;
const COLUMNS: usize = 64;

/// Scrambles a position into a value that spans all of `i8`.
fn operand(position: usize) -> i8 {
    ((position as u32).wrapping_mul(0x9e37_79b9) >> 24) as i8
}

fn dot(row: usize) -> i32 {
    let weight = |column| i32::from(operand((1 + row) * COLUMNS + column));
    let input = |column| i32::from(operand(column));
    (0..COLUMNS)
        .map(|column| weight(column) * input(column))
        .sum()
}

pub fn on_one_core() -> [i32; ROWS] {
    from_fn(dot)
}

pub struct SharedProduct {
    rows: [AtomicI32; ROWS],
    rows_by_hart: [AtomicUsize; HARTS],
}

impl SharedProduct {
    pub const fn new() -> Self {
        Self {
            rows: [const { AtomicI32::new(0) }; ROWS],
            rows_by_hart: [const { AtomicUsize::new(0) }; HARTS],
        }
    }

    /// Adds rather than stores, so that a row that two harts took comes out wrong.
    pub fn add_row(&self, row: usize, hart: usize) {
        self.rows[row].fetch_add(dot(row), Relaxed);
        self.rows_by_hart[hart].fetch_add(1, Relaxed);
    }

    pub fn rows_by(&self, hart: usize) -> usize {
        self.rows_by_hart[hart].load(Relaxed)
    }

    pub fn to_array(&self) -> [i32; ROWS] {
        from_fn(|row| self.rows[row].load(Relaxed))
    }
}
