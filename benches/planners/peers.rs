//! What a Rust user would otherwise write, each beside the planner that does the same job.

use std::hint::black_box;
use std::ops::Range;

use criterion::Criterion;
use rangemap::RangeMap;
use tileplan::prelude::*;
use tileplan::regions::RegionsFromSorted;
use tileplan::sparse::Ids;
use tileplan::split::{Balanced, Bottleneck};
use tileplan::{Interval, Word};

use crate::inputs::{opaque, rng, time, time_table, weights};
use crate::mapped::Mapped;

pub fn cases(criterion: &mut Criterion) {
    regions(criterion);
    ids(criterion);
    lookup(criterion);
    row_pointer(criterion);
}

fn cut_with_rangemap(case: &Mapped<u32>) -> Vec<Vec<Vec<Range<u32>>>> {
    let mut owners = RangeMap::new();
    for (tile, intervals) in case.mapping.iter().enumerate() {
        owners.extend(intervals.iter().map(|interval| (interval.to_range(), tile)));
    }
    let mut tiles: Vec<Vec<Vec<Range<u32>>>> = vec![Vec::new(); case.mapping.len()];
    for region in &case.regions {
        let mut last_tile = None;
        for interval in region {
            for (owned, &tile) in owners.overlapping(interval.to_range()) {
                let piece = owned.start.max(interval.start)..owned.end.min(interval.end);
                match tiles[tile].last_mut() {
                    Some(region) if last_tile == Some(tile) => region.push(piece),
                    _ => tiles[tile].push(vec![piece]),
                }
                last_tile = Some(tile);
            }
        }
    }
    tiles
}

fn regions(criterion: &mut Criterion) {
    for (id, case) in Mapped::<u32>::baseline_cases() {
        let ours = RegionsFromSorted::new(&case.regions, &case.mapping)
            .and_then(|planner| planner.solve(Vec::new()));
        let theirs = format!("Ok({:?})", cut_with_rangemap(&case));
        assert!(
            format!("{ours:?}") == theirs,
            "{id}: the two sides must do the same job"
        );
        criterion.bench_function(&format!("rangemap/{id}"), |bencher| {
            bencher.iter(|| cut_with_rangemap(black_box(&case)))
        });
    }
}

fn ids(criterion: &mut Criterion) {
    let rng = &mut rng();
    for (count, range) in [
        (8, 1_000_000),
        (1000, 1_000_000),
        (1000, 4000),
        (1000, 1000),
    ] {
        let mut arena = vec![Word::ZERO; Ids::<u32>::arena_bound(count)];
        let mut table = vec![0u32; count];
        let last: u32 = opaque(range - 1);
        time(criterion, &format!("ids/{count}_of_{range}"), || {
            let planner = Ids::new(black_box(count), black_box(0..=last))?;
            black_box(planner.solve(rng, &mut arena[..])?.write_to(&mut table)?);
            Ok(())
        });
        criterion.bench_function(&format!("rand/{count}_of_{range}"), |bencher| {
            bencher.iter(|| rand::seq::index::sample(rng, black_box(range), black_box(count)));
        });
    }
}

/// A lookup takes too little time to measure alone, so each case makes 1,000.
fn lookup(criterion: &mut Criterion) {
    time(criterion, "lookup/formula", || {
        for part in 0..1000u32 {
            let (items, parts) = (opaque::<u32>(1_000_003), opaque::<u32>(1472));
            let (size, longer) = (items / parts, items % parts);
            let start = part * size + part.min(longer);
            black_box(Interval::new(
                start,
                start + size + u32::from(part < longer),
            ));
        }
        Ok(())
    });
    time(criterion, "lookup/balanced", || {
        for part in 0..1000 {
            black_box(Balanced::<u32>::new(opaque(1_000_003), opaque(1472))?.get(part));
        }
        Ok(())
    });
}

fn row_pointer(criterion: &mut Criterion) {
    let mut totals = vec![0u32];
    for non_zeros in weights::<u32>(10_000_000) {
        totals.push(totals[totals.len() - 1] + non_zeros % 100);
    }
    time_table::<Interval<u32>, _>(criterion, "row_pointer/bottleneck", || {
        Bottleneck::from_totals(black_box(&totals), opaque(64))
    });
    criterion.bench_function("row_pointer/sum", |bencher| {
        bencher.iter(|| {
            black_box(&totals)
                .iter()
                .fold(0u32, |sum, &total| sum.wrapping_add(total))
        });
    });
}
