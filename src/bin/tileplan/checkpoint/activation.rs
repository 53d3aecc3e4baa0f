//! The report on how the largest activation splits over devices, tiles and workers.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use tileplan::Interval;
use tileplan::prelude::*;
use tileplan::split::{Tiles, Topology, Workers};

use super::model::{BYTES_PER_ELEMENT, Profile};
use crate::Result;
use crate::text::{bar, commas};

pub fn split(
    out: &mut String,
    profile: &Profile,
    machine: Topology,
    workers: usize,
    group: usize,
) -> Result {
    let (layer, bytes) = (profile.layers.iter().zip(&profile.outputs))
        .min_by_key(|&(_, bytes)| Reverse(bytes))
        .ok_or("the profile has no steps")?;
    let elements = bytes.div_ceil(BYTES_PER_ELEMENT);
    if elements == 0 {
        return Ok(writeln!(
            out,
            "\nLARGEST ACTIVATION: no step has an output to split."
        )?);
    }
    let tiles = Tiles::new(elements, machine)?.group(group as u64)?;
    let group_used = tiles.group_used();

    writeln!(
        out,
        "\nLARGEST ACTIVATION ({layer}: {} float32 elements, in groups of {group_used})\n  \
         The profile gives bytes and not channel counts, so this splits elements.",
        commas(elements),
    )?;
    if group_used != group as u64 {
        writeln!(
            out,
            "  Groups of {group} do not divide the elements, so the split uses groups of 1."
        )?;
    }

    // The first device and tile are the busiest. Lookups reach them with no table of the machine.
    let per_device = machine.tiles_per_device();
    let devices = (0..).map_while(|device| tiles.device(device));
    tally(out, "devices", devices.map(Interval::len))?;

    let tile_loads = tiles.iter().take(per_device).map(|tile| tile.len());
    let busiest_tile = tally(out, "tiles of device 0", tile_loads)?;

    let groups = Workers::new(busiest_tile / group_used, workers)?;
    let worker_loads = groups.iter().map(|groups| groups.len() * group_used);
    let busiest_worker = tally(out, "workers of tile 0", worker_loads)?;

    let all_workers = machine.tiles() as u64 * workers as u64;
    writeln!(
        out,
        "  Load balance over all {} workers: {:.1}% (mean load over the heaviest)",
        commas(all_workers),
        balance(elements, all_workers, busiest_worker),
    )?;
    Ok(())
}

/// Charts how many parts have each load, and returns the heaviest load.
fn tally(out: &mut String, title: &str, loads: impl Iterator<Item = u64>) -> Result<u64> {
    let mut parts_by_load = BTreeMap::new();
    let (mut parts, mut total, mut heaviest) = (0, 0, 0);
    for load in loads {
        *parts_by_load.entry(load).or_insert(0) += 1;
        parts += 1;
        total += load;
        heaviest = load.max(heaviest);
    }
    writeln!(
        out,
        "  {title}: balance {:.1}%",
        balance(total, parts, heaviest)
    )?;
    for (&load, &count) in parts_by_load.iter().rev() {
        writeln!(
            out,
            "  {:>9} with {:>10} elements {}",
            commas(count),
            commas(load),
            bar(load, heaviest)
        )?;
    }
    Ok(heaviest)
}

fn balance(total: u64, parts: u64, heaviest: u64) -> f64 {
    100.0 * total as f64 / parts as f64 / heaviest as f64
}
