//! `docs/performance.md` explains each group and how to run it.

mod baseline;
mod growth;
mod inputs;
mod peers;
mod tables;

criterion::criterion_group!(
    planners,
    baseline::cases,
    baseline::other_forms,
    tables::cases,
    peers::cases,
    growth::cases
);
criterion::criterion_main!(planners);
