//! Stages, packing and carried shares, each at a usual size and at ten times that.

use std::hint::black_box;

use criterion::Criterion;
use rand::RngExt;
use tileplan::split::{Pack, Proportional, Stages};
use tileplan::{Interval, Word, prelude::*};

use crate::inputs::{opaque, rng, time, time_table, weights};

/// Values below `2^bits` that are spread evenly over every order of magnitude.
fn irregular(count: usize, bits: u32) -> Vec<u64> {
    let mut rng = rng();
    let value = |_| {
        let top = 1 << rng.random_range(1..=bits);
        rng.random_range(1..top)
    };
    (0..count).map(value).collect()
}

fn stages(criterion: &mut Criterion, items: usize, devices: usize) {
    let id = |case: &str| format!("unequal/{case}/{items}x{devices}");
    let table = &mut vec![Interval::<u32>::default(); devices];

    let (costs, speeds) = (weights::<u32>(items), weights::<u32>(devices));
    time(criterion, &id("stages"), || {
        let stages = Stages::new(black_box(&costs), black_box(&speeds))?;
        black_box(stages.solve()?.write_to(table)?);
        Ok(())
    });

    // A cap is from a half to three and a half times a device's even share of the bytes.
    let (costs, speeds) = (irregular(items, 40), irregular(devices, 30));
    let bytes = irregular(items, 32).into_iter().rev().collect::<Vec<_>>();
    let share = bytes.iter().sum::<u64>() / devices as u64;
    let cap = |permille: u64| share / 2 + 3 * share * permille / 1000;
    let caps: Vec<_> = weights(devices).into_iter().map(cap).collect();
    time(criterion, &id("stages_irregular"), || {
        let stages = Stages::new(black_box(&costs), black_box(&speeds))?;
        black_box(stages.memory(&bytes, &caps)?.solve()?.write_to(table)?);
        Ok(())
    });
}

fn pack(criterion: &mut Criterion, id: &str, loads: &[u64], parts: usize) {
    let mut arena = vec![Word::ZERO; Pack::arena_bound(loads.len(), parts)];
    let id = format!("unequal/{id}/{}x{parts}", loads.len());
    time(criterion, &id, || {
        let pack = Pack::new(black_box(loads), parts)?.max_items(loads.len().div_ceil(parts))?;
        black_box(pack.solve(&mut arena[..])?.heaviest());
        Ok(())
    });
}

pub fn cases(criterion: &mut Criterion) {
    stages(criterion, 100_000, 64);
    stages(criterion, 1_000_000, 64);
    stages(criterion, 1_000_000, 640);
    for scale in [1, 10] {
        let (items, parts) = (1024 * scale, 64 * scale);
        pack(criterion, "pack", &weights(items), parts);
        pack(criterion, "pack_irregular", &irregular(items, 40), parts);

        let (shares, earlier) = (weights::<u32>(parts), irregular(parts, 24));
        time_table(criterion, &format!("unequal/carried/{parts}"), || {
            let split = Proportional::new(opaque::<u32>(1_000_000_007), black_box(&shares))?;
            split.grain(opaque(128))?.after(black_box(&earlier))
        });
    }
}
