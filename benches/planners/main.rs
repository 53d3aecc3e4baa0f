//! `docs/performance.md` explains each group and how to run it.

mod baseline;
mod growth;
mod inputs;
mod mapped;
mod peers;
mod placement;
mod shard;
mod stream;
mod tables;
mod tiling;
mod training;
mod transfer;
mod unequal;

criterion::criterion_group!(
    planners,
    baseline::cases,
    baseline::other_forms,
    tables::cases,
    peers::cases,
    growth::cases,
    placement::cases,
    shard::cases,
    stream::cases,
    tiling::cases,
    training::cases,
    transfer::cases,
    unequal::cases
);
criterion::criterion_main!(planners);
