//! One call of each planner in `u32`, from plain arguments to a result in the caller's slices.

use core::fmt;

use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::layout::{Runs, Span, View};
use tileplan::matrix::{Grid, Rows};
use tileplan::prelude::*;
use tileplan::regions::{
    MappingCheck, Regions, RegionsByTile, RegionsFromSorted, SpanList, Spans, Work,
};
use tileplan::sparse::{Buckets, Ids};
use tileplan::split::{
    Balanced, Bottleneck, Deal, Proportional, Spread, Tiles, Topology, WorkerShare, Workers,
};
use tileplan::{Error, Interval, Word};

pub struct Input<'a> {
    pub items: u32,
    pub parts: usize,
    pub grain: u32,
    pub devices: usize,
    pub workers: usize,
    pub width: u32,
    pub weights: &'a [u32],
    pub totals: &'a [u32],
    pub segments: &'a [Interval<u32>],
    pub budget: u64,
    pub trade_offs: usize,
    pub shape: &'a [u32],
    pub order: &'a [usize],
    pub view: View<u32, 4>,
    pub tile: Interval<u32>,
    pub mapping: &'a [Interval<u32>],
    pub sorted: &'a [Interval<u32>],
    pub grid: &'a [Interval<u32>],
    pub spans: SpanList<'a, u32>,
}

pub struct Buffers<'a> {
    pub intervals: &'a mut [Interval<u32>],
    pub shares: &'a mut [WorkerShare<u32>],
    pub spans: &'a mut [Span<u32>],
    pub numbers: &'a mut [u32],
    pub arena: &'a mut [Word],
    pub view: View<u32, 4>,
    pub rng: rand_xoshiro::Xoshiro128PlusPlus,
}

/// Returns a figure of the result, such as its length, so that none of the work can be dropped.
pub type Probe = fn(&Input, &mut Buffers) -> Result<usize, Error>;

/// Writes the planner's name, a tab, and what it is given.
pub type Label = fn(&Input, &mut fmt::Formatter) -> fmt::Result;

/// The labels are a list of their own, so that an image can leave them out.
macro_rules! probes {
    (|$input:ident, $out:ident| $($probe:ident $name:literal ($($given:tt)+) => $call:expr;)+) => {
        $(fn $probe($input: &Input, #[allow(unused_variables)] $out: &mut Buffers) -> Result<usize, Error> {
            Ok($call)
        })+

        pub const PROBES: &[Probe] = &[$($probe),+];

        #[allow(dead_code, reason = "the flash image has no text")]
        pub const LABELS: &[Label] = &[$(|$input, f| write!(f, "{}\t{}", $name, format_args!($($given)+))),+];
    };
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
    rows "Rows" ("{} elements, width {}", input.tile.len(), input.width) =>
        Rows::new(input.tile, input.width)?.write_to(out.intervals)?.len();
    grid "Grid" ("{} intervals", input.grid.len()) =>
        Grid::new(input.grid, input.width)?.write_to(out.numbers)?.len();
    decreasing "Decreasing" ("{} steps", input.weights.len()) =>
        Decreasing::new(input.weights.len() as u32)?.write_to(out.intervals)?.len();
    weighted "Weighted" ("{} steps", input.weights.len()) =>
        Weighted::new(input.weights)?.write_to(out.intervals)?.len();
    score "Chain::score" ("{} steps, {} segments", input.weights.len(), input.segments.len()) => {
        let score = Chain::new(input.weights)?.score(input.segments)?;
        (score.peak ^ score.recompute) as usize
    };
    least_peak "LeastPeak" ("{} steps", input.weights.len()) =>
        LeastPeak::new(Chain::new(input.weights)?).solve(&mut *out.arena)?.write_to(out.intervals)?.len();
    within_budget "WithinBudget" ("{} steps, {} trade-offs", input.weights.len(), input.trade_offs) =>
        WithinBudget::new(Chain::new(input.weights)?, input.budget).trade_offs(input.trade_offs)?
            .solve(&mut *out.arena)?.write_to(out.intervals)?.len();
    ids "Ids" ("{} of {} ids", input.parts, input.items) =>
        Ids::new(input.parts, 1..=input.items)?.solve(&mut out.rng, &mut *out.arena)?
            .write_to(out.numbers)?.len();
    buckets "Buckets" ("{} buckets, {} splits, {} others", input.parts, input.devices, input.workers) =>
        Buckets::new(input.items, input.parts)?.splits(input.devices)?.others(input.workers, input.width)?
            .solve(&mut out.rng, &mut *out.arena)?.len();
    view "View::new(..)?.permute" ("shape {:?}, order {:?}", input.shape, input.order) => {
        out.view = View::new(input.shape)?.permute(input.order)?;
        out.view.rank()
    };
    runs "Runs" ("{} elements of that view", input.tile.len()) =>
        Runs::new(&input.view, input.tile)?.write_to(out.spans)?.len();
    regions "Regions" ("{} elements of that view", input.tile.len()) =>
        Regions::new(&input.view, input.tile)?.solve(&mut *out.arena)?.len();
    spans "Spans" ("{} elements of that view", input.tile.len()) =>
        Spans::new(&input.view, input.tile)?.solve(&mut *out.arena)?.write_to(out.spans)?.len();
    regions_by_tile "RegionsByTile" ("all of that view, {} tiles", input.mapping.len()) =>
        RegionsByTile::new(&input.view, input.mapping)?.solve(&mut *out.arena)?.len();
    regions_from_sorted "RegionsFromSorted" ("{} intervals, {} tiles", input.sorted.len(), input.mapping.len()) =>
        RegionsFromSorted::new(input.sorted, input.mapping)?.solve(&mut *out.arena)?.len();
    mapping_check "MappingCheck" ("{} intervals", input.sorted.len()) => {
        MappingCheck::new(input.sorted, input.view.elements())?.solve(&mut *out.arena)?;
        input.sorted.len()
    };
    work "Work" ("{} spans, {} workers", input.spans.len(), input.workers) => {
        let work = Work::new(input.spans, input.workers)?.grain(input.grain)?;
        for share in &work {
            share.write_to(out.spans)?;
        }
        work.len()
    };
}
