//! The cases on which the C++ originals are timed, under the same ids and with the same inputs.

use std::hint::black_box;

use criterion::Criterion;
use tileplan::checkpoint::{Decreasing, Weighted};
use tileplan::matrix::{Grid, Rows};
use tileplan::regions::{RegionsByTile, RegionsFromSorted};
use tileplan::sparse::Buckets;
use tileplan::split::{Tiles, Topology, Workers};
use tileplan::{Error, Int, Interval, PlanOf, Word};

use crate::inputs::{grid, opaque, rng, time, time_table, weights};
use crate::mapped::Mapped;

pub fn cases(criterion: &mut Criterion) {
    run::<u32, false>(criterion, "");
}

pub fn other_forms(criterion: &mut Criterion) {
    run::<u32, true>(criterion, "vec/");
    run::<u64, false>(criterion, "u64/");
    let mut arena: Vec<Word> = Vec::new();
    for (id, case) in Mapped::<u32>::baseline_cases() {
        let Some(view) = case.view else { continue };
        time(criterion, &format!("view/{id}"), || {
            let planner = RegionsByTile::new(black_box(&view), black_box(&case.mapping))?;
            let _ = black_box(planner.solve(&mut arena)?);
            Ok(())
        });
    }
}

fn table<const ALLOCATES: bool, E: Copy + Default, P: PlanOf<E>>(
    criterion: &mut Criterion,
    id: &str,
    plan: impl Fn() -> Result<P, Error>,
) {
    if ALLOCATES {
        time(criterion, id, || {
            plan()?.to_vec().map(|table| drop(black_box(table)))
        });
    } else {
        time_table(criterion, id, plan);
    }
}

fn run<T: Int, const ALLOCATES: bool>(criterion: &mut Criterion, prefix: &str) {
    let id = |name: &str| format!("{prefix}{name}");
    for (name, channels) in [("tiles_grouped", 376_832), ("tiles_fallback", 1_000_003)] {
        let channels: T = opaque(channels);
        table::<ALLOCATES, _, _>(criterion, &id(name), || {
            Tiles::new(
                black_box(channels),
                Topology::from_tiles(opaque(2944), opaque(1472))?,
            )?
            .group(opaque(8))
        });
    }
    for (name, channels) in [("workers_100", 100), ("workers_100000", 100_000)] {
        let channels: T = opaque(channels);
        table::<ALLOCATES, _, _>(criterion, &id(name), || {
            Workers::new(black_box(channels), opaque(6))?.inner_size(opaque(64))
        });
    }
    table::<ALLOCATES, _, _>(criterion, &id("rows_4096"), || {
        Rows::<T>::new(opaque(137)..opaque(4_095_500), opaque(1000))
    });
    let region = grid::<T>(64, 1100);
    table::<ALLOCATES, _, _>(criterion, &id("grid_64x64"), || {
        Grid::new(black_box(&region[..]), opaque(1100))
    });
    table::<ALLOCATES, _, _>(criterion, &id("decreasing_10000"), || {
        Decreasing::<T>::new(opaque(10_000))
    });
    let weights = weights::<i64>(10_000);
    table::<ALLOCATES, Interval<T>, _>(criterion, &id("weighted_10000"), || {
        Weighted::new(black_box(&weights))
    });

    let mut arena: Vec<Word> = Vec::new();
    for (name, case) in Mapped::<T>::baseline_cases() {
        let planner = || RegionsFromSorted::new(black_box(&case.regions), black_box(&case.mapping));
        arena.resize(
            planner().expect("the input is valid").arena_len(),
            Word::ZERO,
        );
        time(criterion, &id(name), || match ALLOCATES {
            true => planner()?
                .solve(Vec::new())
                .map(|tiles| drop(black_box(tiles))),
            false => planner()?
                .solve(&mut arena[..])
                .map(|tiles| drop(black_box(tiles))),
        });
    }
    let rng = &mut rng();
    let planner = || {
        Buckets::<T>::new(opaque(65_536), opaque(64))?
            .splits(opaque(4))?
            .others(opaque(12), opaque(300))
    };
    time(criterion, &id("buckets_64"), || match ALLOCATES {
        true => planner()?
            .solve(rng, Vec::new())
            .map(|buckets| drop(black_box(buckets))),
        false => planner()?
            .solve(rng, &mut arena[..])
            .map(|buckets| drop(black_box(buckets))),
    });
}
