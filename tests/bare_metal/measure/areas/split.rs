use tileplan::prelude::*;
use tileplan::split::{
    Balanced, Bottleneck, Chunk, Cyclic, Deal, Pack, Proportional, Spread, Stages, Tiles, Topology,
    WorkerShare, Workers,
};
use tileplan::{Error, Interval, Word};

use crate::inputs::weights;

pub struct Input<'a> {
    items: u32,
    parts: usize,
    grain: u32,
    devices: usize,
    workers: usize,
    width: u32,
    weights: &'a [u32],
    totals: &'a [u32],
    speeds: &'a [u32],
    caps: &'a [u64],
}

pub struct Buffers<'a> {
    intervals: &'a mut [Interval<u32>],
    shares: &'a mut [WorkerShare<u32>],
    owners: &'a mut [usize],
    arena: &'a mut [Word],
}

probes! { |input, out|
    balanced "Balanced" ("{} items, {} parts, grain {}", input.items, input.parts, input.grain) =>
        Balanced::new(input.items, input.parts)?.grain(input.grain)?.write_to(out.intervals)?.len();
    spread "Spread" ("{} items, {} parts", input.items, input.parts) =>
        Spread::new(input.items, input.parts)?.write_to(out.intervals)?.len();
    workers "Workers" ("{} channels, {} workers", input.items, input.parts) =>
        Workers::new(input.items, input.parts)?.inner_size(input.width)?.write_to(out.shares)?.len();
    tiles "Tiles" ("{} channels, {} × {} tiles, group {}", input.items, input.devices, input.parts, input.grain) =>
        Tiles::new(input.items, Topology::new(input.devices, input.parts)?)?
            .group(input.grain)?.write_to(out.intervals)?.len();
    deal "Deal" ("{} items, {} parts, grain {}", input.items, input.parts, input.grain) =>
        Deal::new(input.items, input.parts)?.grain(input.grain)?.min_per_part(input.width)?
            .write_to(out.intervals)?.len();
    proportional "Proportional" ("{} items, {} shares", input.items, input.weights.len()) =>
        Proportional::new(input.items, input.weights)?.grain(input.grain)?.write_to(out.intervals)?.len();
    bottleneck "Bottleneck::new" ("{} weights, {} parts", input.weights.len(), input.workers) =>
        Bottleneck::new(input.weights, input.workers)?.write_to(out.intervals)?.len();
    bottleneck_from_totals "Bottleneck::from_totals" ("{} totals, {} parts", input.totals.len(), input.workers) =>
        Bottleneck::from_totals(input.totals, input.workers)?.write_to(out.intervals)?.len();
    chunk "Chunk" ("{} items, {} parts, grain {}", input.items, input.parts, input.grain) =>
        Chunk::new(input.items, input.parts)?.grain(input.grain)?.write_to(out.intervals)?.len();
    cyclic "Cyclic" ("one of {} parts of {} items, grain {}", input.parts, input.items, input.width) =>
        match Cyclic::new(input.items, input.parts)?.grain(input.width)?.get(input.devices) {
            Some(part) => part.intervals()?.write_to(out.intervals)?.len(),
            None => 0,
        };
    carried "Proportional::after" ("{} items, {} shares", input.items, input.weights.len()) =>
        Proportional::new(input.items, input.weights)?.grain(input.grain)?.after(input.totals)?
            .write_to(out.intervals)?.len();
    stages "Stages" ("{} items, {} devices with caps", input.weights.len(), input.speeds.len()) =>
        Stages::new(input.weights, input.speeds)?.memory(input.weights, input.caps)?.solve()?
            .write_to(out.intervals)?.len();
    pack "Pack" ("{} items, {} parts", input.weights.len(), input.workers) =>
        Pack::new(input.weights, input.workers)?.max_items(input.parts)?.solve(&mut *out.arena)?
            .write_to(out.owners)?.len();
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let weights = weights::<SCALE>();
    let weights = weights.as_flattened();
    let mut totals = [[0; 32]; SCALE];
    let totals = totals.as_flattened_mut();
    for step in 1..totals.len() {
        totals[step] = totals[step - 1] + weights[step];
    }
    let third = u64::from(totals[totals.len() - 1]) / 3;
    measure(
        &Input {
            items: 10_000 * SCALE as u32,
            parts: 16 * SCALE,
            grain: 4,
            devices: 4,
            workers: 6,
            width: 8,
            weights,
            totals,
            speeds: &[966, 619, 78, 780],
            caps: &[third, 2 * third, third, third],
        },
        &mut Buffers {
            intervals: [[Interval::default(); 256]; SCALE].as_flattened_mut(),
            shares: [[WorkerShare::default(); 16]; SCALE].as_flattened_mut(),
            owners: [[0; 32]; SCALE].as_flattened_mut(),
            arena: [[Word::ZERO; Pack::arena_bound(32, 6)]; SCALE].as_flattened_mut(),
        },
    );
    Ok(())
}
