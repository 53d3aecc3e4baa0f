//! Inputs that several groups share, and ways to time a planner.

use std::hint::black_box;

use criterion::Criterion;
use rand_xoshiro::Xoshiro256PlusPlus;
use tileplan::rand_core::SeedableRng;
use tileplan::{Error, Int, Interval, PlanOf};

/// A value that the optimiser cannot see.
pub fn opaque<T: Int>(value: usize) -> T {
    black_box(int(value))
}

pub fn int<T: Int>(value: usize) -> T {
    T::from(value).expect("inputs fit every type that is timed")
}

pub fn interval<T: Int>(start: usize, end: usize) -> Interval<T> {
    Interval::new(int(start), int(end))
}

pub fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

pub fn weights<W: Int>(count: usize) -> Vec<W> {
    (0..count).map(|step| int(1 + step * 7919 % 1000)).collect()
}

/// Columns of 16 elements and 64 rows, in a matrix that is `width` wide.
pub fn grid<T: Int>(columns: usize, width: usize) -> Vec<Interval<T>> {
    let starts = (0..columns).flat_map(|column| (0..64).map(move |row| row * width + column * 16));
    starts.map(|start| interval(start, start + 16)).collect()
}

/// Times a call that must succeed. It must pass what it writes through `black_box`.
pub fn time(criterion: &mut Criterion, id: &str, mut call: impl FnMut() -> Result<(), Error>) {
    criterion.bench_function(id, |bencher| {
        bencher.iter(|| call().expect("the input is valid"))
    });
}

/// Times making a plan and writing all of it to a table that is reused.
pub fn time_table<E: Copy + Default, P: PlanOf<E>>(
    criterion: &mut Criterion,
    id: &str,
    plan: impl Fn() -> Result<P, Error>,
) {
    let mut table = vec![E::default(); plan().expect("the input is valid").table_len()];
    time(criterion, id, || {
        black_box(plan()?.write_to(&mut table)?);
        Ok(())
    });
}
