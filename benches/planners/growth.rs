//! Every planner at a usual size (`x1`) and at ten times that (`x10`).

use std::hint::black_box;

use criterion::Criterion;
use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::layout::{Concat, Runs, View};
use tileplan::matrix::{Grid, Rows};
use tileplan::prelude::*;
use tileplan::regions::{MappingCheck, Regions, RegionsByTile, RegionsFromSorted, Spans, Work};
use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
use tileplan::sparse::{Buckets, Ids};
use tileplan::split::{Balanced, Bottleneck, Deal, Proportional, Spread, Tiles, Topology, Workers};
use tileplan::{Error, Interval, Word};

use crate::inputs::{grid, opaque, rng, time, time_table, weights};
use crate::mapped::Mapped;

pub fn cases(criterion: &mut Criterion) {
    for scale in [1, 10] {
        let id = |name: &str| format!("growth/{name}/x{scale}");
        splits(criterion, &id, scale);
        regions(criterion, &id, scale);
        checkpoints(criterion, &id, scale);

        let end: u32 = opaque(4_096_000 * scale);
        time_table(criterion, &id("rows"), || {
            Rows::new(137..black_box(end), opaque(1000))
        });
        let region = grid::<u32>(64 * scale, 11_000);
        time_table(criterion, &id("grid"), || {
            Grid::new(black_box(&region), opaque(11_000))
        });

        let rng = &mut rng();
        time_arena(criterion, &id("ids"), |arena| {
            Ids::new(opaque(1000 * scale), 0..=u32::MAX)?
                .solve(rng, arena)
                .map(keep)
        });
        time_arena(criterion, &id("buckets"), |arena| {
            Buckets::new(65_536u32, opaque(64 * scale))?
                .splits(4)?
                .others(12, 300)?
                .solve(rng, arena)
                .map(keep)
        });
    }
}

fn keep<R>(result: R) {
    black_box(result);
}

/// Times a planner in an arena that is reused, and prints the size of that.
fn time_arena(
    criterion: &mut Criterion,
    id: &str,
    mut solve: impl FnMut(&mut Vec<Word>) -> Result<(), Error>,
) {
    let mut arena = Vec::new();
    time(criterion, id, || solve(&mut arena));
    if !arena.is_empty() {
        println!("arena {id}: {} bytes", size_of_val(&arena[..]));
    }
}

fn splits(criterion: &mut Criterion, id: &dyn Fn(&str) -> String, scale: usize) {
    let (items, parts) = (
        || opaque::<u32>(1_000_003 * scale),
        || opaque::<usize>(2944 * scale),
    );
    time_table(criterion, &id("balanced"), || {
        Balanced::new(items(), parts())
    });
    time_table(criterion, &id("spread"), || Spread::new(items(), parts()));
    time_table(criterion, &id("workers"), || Workers::new(items(), parts()));
    time_table(criterion, &id("tiles"), || {
        Tiles::new(items(), Topology::from_tiles(parts(), 1472)?)
    });
    time_table(criterion, &id("deal"), || Deal::new(items(), parts()));

    let weights = weights::<u32>(10_000 * scale);
    time_table(criterion, &id("proportional"), || {
        Proportional::new(items(), black_box(&weights[..1000 * scale]))
    });
    time_table::<Interval<u32>, _>(criterion, &id("bottleneck"), || {
        Bottleneck::new(black_box(&weights), 64)
    });
    let totals: Vec<u32> = weights
        .iter()
        .scan(0, |total, weight| {
            Some(std::mem::replace(total, *total + weight))
        })
        .collect();
    time_table::<Interval<u32>, _>(criterion, &id("bottleneck_totals"), || {
        Bottleneck::from_totals(black_box(&totals), 64)
    });
}

fn regions(criterion: &mut Criterion, id: &dyn Fn(&str) -> String, scale: usize) {
    let case = Mapped::<u32>::swapped(1024 * scale, 12, 64);
    let heads = case.view.expect("its rows are equal");
    let view = || black_box(&heads);
    let half = Interval::new(0, heads.elements() / 2);
    time_table(criterion, &id("runs"), || Runs::new(view(), half));
    time_arena(criterion, &id("regions"), |arena| {
        Regions::new(view(), half)?.solve(arena).map(keep)
    });
    time_arena(criterion, &id("spans"), |arena| {
        Spans::new(view(), half)?.solve(arena).map(keep)
    });
    time_arena(criterion, &id("regions_by_tile"), |arena| {
        RegionsByTile::new(view(), &case.mapping)?
            .solve(arena)
            .map(keep)
    });
    time_arena(criterion, &id("regions_from_sorted"), |arena| {
        RegionsFromSorted::new(black_box(&case.regions), &case.mapping)?
            .solve(arena)
            .map(keep)
    });
    let (scattered, unequal) = (
        Mapped::<u32>::scattered(10_000 * scale),
        Mapped::<u32>::unequal(625 * scale, 16),
    );
    for (name, lists, elements) in [
        ("mapping_check", &scattered.mapping, scattered.elements()),
        (
            "mapping_check_unequal",
            &unequal.regions,
            unequal.elements(),
        ),
    ] {
        time_arena(criterion, &id(name), |arena| {
            MappingCheck::new(black_box(lists), elements)?.solve(arena)
        });
    }
    let cuts = [
        Cut::chunk(TensorAxis(1), MeshAxis(0)),
        Cut::chunk(TensorAxis(2), MeshAxis(1)),
    ];
    time_arena(criterion, &id("regions_by_shard"), |arena| {
        let sharding = Sharding::<u32, 3>::new(view().shape(), Mesh::new(&[4, 2])?, &cuts)?;
        RegionsByTile::new(view(), &sharding)?
            .solve(arena)
            .map(keep)
    });
    time(
        criterion,
        &id("runs_past_empty_views"),
        runs_past_empty_views(1000 * scale),
    );

    let regions = Regions::new(view(), half)
        .and_then(|planner| planner.solve(Vec::new()))
        .expect("the input is valid");
    time(criterion, &id("work"), || {
        Work::new(black_box(regions.list()), 6)?
            .iter()
            .flatten()
            .flatten()
            .for_each(keep);
        Ok(())
    });
}

/// The runs of two views of 3,072 rows, with so many views of no columns between them.
fn runs_past_empty_views(empty: usize) -> impl FnMut() -> Result<(), Error> {
    let columns = |width| View::<u32, 2>::new(&[3072, width]).expect("the shape fits");
    let views = [
        vec![columns(64)],
        vec![columns(0); empty],
        vec![columns(64).in_buffer(1)],
    ]
    .concat();
    move || {
        let joined = Concat::new(black_box(&views), 1)?;
        Runs::new(&joined, 0..joined.elements())?
            .iter()
            .for_each(keep);
        Ok(())
    }
}

fn checkpoints(criterion: &mut Criterion, id: &dyn Fn(&str) -> String, scale: usize) {
    let weights = weights::<u32>(100_000 * scale);
    let first = |steps: usize| black_box(&weights[..steps * scale]);
    time_table(criterion, &id("decreasing"), || {
        Decreasing::<u32>::new(opaque(10_000 * scale))
    });
    time_table::<Interval<u32>, _>(criterion, &id("weighted"), || Weighted::new(first(10_000)));
    time(criterion, &id("score"), || {
        Chain::new(first(10_000))?
            .score(Decreasing::<u32>::new(opaque(10_000 * scale))?)
            .map(keep)
    });
    time_arena(criterion, &id("least_peak"), |arena| {
        LeastPeak::new(Chain::new(first(100_000))?)
            .solve(arena)
            .map(keep)
    });

    let costs: Vec<u32> = (0..107 * scale as u32)
        .map(|step| 1 + step * 104_729 % 997)
        .collect();
    let chain = Chain::new(first(107))
        .and_then(|chain| chain.costs(&costs))
        .expect("the input is valid");
    let budget = LeastPeak::new(chain)
        .solve(Vec::new())
        .expect("the input is valid")
        .peak()
        * 3
        / 2;
    for trade_offs in [16, WithinBudget::DEFAULT_TRADE_OFFS] {
        time_arena(
            criterion,
            &id(&format!("within_budget_{trade_offs}")),
            |arena| {
                WithinBudget::new(black_box(chain), budget)
                    .trade_offs(trade_offs)?
                    .solve(arena)
                    .map(keep)
            },
        );
    }
}
