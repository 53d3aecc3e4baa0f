//! Each split's table of 2,944 parts, beside the cost of filling that buffer with one value.

use std::hint::black_box;

use criterion::Criterion;
use tileplan::split::{
    Balanced, Bottleneck, Chunk, Deal, Proportional, Spread, Tiles, Topology, WorkerShare, Workers,
};
use tileplan::{Error, Interval, PlanOf};

use crate::inputs::{opaque, time, weights};

const PARTS: usize = 2944;

fn fill<E: Copy>(criterion: &mut Criterion, id: &str, table: &mut [E], entry: E) {
    time(criterion, id, || {
        table.fill(black_box(entry));
        black_box(&mut *table);
        Ok(())
    });
}

fn write<E, P: PlanOf<E>>(
    criterion: &mut Criterion,
    id: &str,
    table: &mut [E],
    plan: impl Fn() -> Result<P, Error>,
) {
    time(criterion, id, || {
        black_box(plan()?.write_to(table)?);
        Ok(())
    });
}

pub fn cases(criterion: &mut Criterion) {
    let (items, parts) = (|| opaque::<u32>(1_000_003), || opaque::<usize>(PARTS));
    let table = &mut vec![Interval::<u32>::default(); PARTS];
    fill(criterion, "table/fill", table, Interval::new(1, 2));
    write(criterion, "table/balanced", table, || {
        Balanced::new(items(), parts())?.grain(opaque(8))
    });
    write(criterion, "table/chunk", table, || {
        Chunk::new(items(), parts())
    });
    write(criterion, "table/spread", table, || {
        Spread::new(items(), parts())
    });
    write(criterion, "table/deal", table, || {
        Deal::new(opaque::<u32>(100_000_003), parts())?.grain(opaque(8))
    });
    write(criterion, "table/tiles", table, || {
        Tiles::new(items(), Topology::from_tiles(parts(), opaque(1472))?)
    });
    let shares = weights::<u32>(PARTS);
    write(criterion, "table/proportional", table, || {
        Proportional::new(items(), black_box(&shares))
    });
    let weights = weights::<u32>(10 * PARTS);
    write(criterion, "table/bottleneck", table, || {
        Bottleneck::new(black_box(&weights), parts())
    });

    let table = &mut vec![WorkerShare::default(); PARTS];
    fill(
        criterion,
        "table/fill_shares",
        table,
        WorkerShare {
            count: 1,
            channel_offset: 2,
            data_offset: 3,
        },
    );
    write(criterion, "table/workers", table, || {
        Workers::new(items(), parts())?.inner_size(opaque(64))
    });
}
