//! Inputs that several groups share, and ways to time a planner.

use std::hint::black_box;

use criterion::Criterion;
use rand_xoshiro::Xoshiro256PlusPlus;
use tileplan::layout::View;
use tileplan::rand_core::SeedableRng;
use tileplan::{Error, Int, Interval, PlanOf};

pub type Lists<T> = Vec<Vec<Interval<T>>>;

pub const TILES: usize = 1472;

/// A value that the optimiser cannot see.
pub fn opaque<T: Int>(value: usize) -> T {
    black_box(int(value))
}

fn int<T: Int>(value: usize) -> T {
    T::from(value).expect("inputs fit every type that is timed")
}

fn interval<T: Int>(start: usize, end: usize) -> Interval<T> {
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

/// A tensor as a view and as its sorted regions, and a mapping of it.
pub struct Mapped<T: Int> {
    pub view: View<T, 3>,
    pub regions: Lists<T>,
    pub mapping: Lists<T>,
}

impl<T: Int> Mapped<T> {
    /// A row-major `[a, b, inner]` buffer seen as `[b, a, inner]`, split evenly over the tiles.
    pub fn swapped(a: usize, b: usize, inner: usize) -> Self {
        let view = View::new(&[a, b, inner].map(int)).and_then(|view| view.permute(&[1, 0, 2]));
        let rows = (0..a).flat_map(|i| (0..b).map(move |j| j * a + i));
        let start = |tile: usize| tile * a * b * inner / TILES;
        Self {
            view: view.expect("the shape fits"),
            regions: vec![
                rows.map(|row| interval(row * inner, (row + 1) * inner))
                    .collect(),
            ],
            mapping: (0..TILES)
                .map(|tile| vec![interval(start(tile), start(tile + 1))])
                .collect(),
        }
    }

    /// A contiguous tensor, dealt round the tiles 16 elements at a time.
    pub fn scattered(pieces: usize) -> Self {
        let of_tile = |tile: usize| {
            (tile..pieces)
                .step_by(TILES)
                .map(|piece| interval(piece * 16, piece * 16 + 16))
                .collect()
        };
        Self {
            view: View::new(&[int(pieces * 16)]).expect("the shape fits"),
            regions: vec![vec![interval(0, pieces * 16)]],
            mapping: (0..TILES).map(of_tile).collect(),
        }
    }

    pub fn baseline_cases() -> [(&'static str, Self); 3] {
        [
            ("regions_transpose", Self::swapped(512, 512, 1)),
            ("regions_heads", Self::swapped(4096, 16, 64)),
            ("regions_scattered", Self::scattered(100_000)),
        ]
    }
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
