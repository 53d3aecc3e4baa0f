//! What a runtime does with the plan: each worker reads its regions, one contiguous piece each.

use std::fmt;

use tileplan::regions::{RegionList, Work};

use crate::Result;
use crate::attention::TileRegions;

/// Gathers `source` into element order. Returns the counts over tiles and over workers.
pub fn through_regions(
    tiles: &TileRegions,
    workers: usize,
    source: &[f32],
    target: &mut [f32],
) -> Result<(Counts, Counts)> {
    let (mut by_tile, mut by_worker) = (Counts::default(), Counts::default());
    for tile in tiles {
        by_tile.add(tile);
        let work = Work::new(tile, workers)?;
        for share in work.iter().take(work.active_workers()) {
            by_worker.add(share);
            gather(share, source, target)?;
        }
    }
    Ok((by_tile, by_worker))
}

fn gather(regions: RegionList<usize>, source: &[f32], target: &mut [f32]) -> Result {
    for (region, span) in regions.iter().zip(regions.spans()?) {
        // A region's intervals lie end to end in its span.
        let mut memory = span.slice(source)?;
        for interval in region {
            let (values, rest) = memory.split_at(interval.len());
            interval.slice_mut(target)?.copy_from_slice(values);
            memory = rest;
        }
    }
    Ok(())
}

/// Totals over tiles, or over workers.
#[derive(Default)]
pub struct Counts {
    busy: usize,
    regions: usize,
    intervals: usize,
    elements: usize,
    heaviest: usize,
}

impl Counts {
    fn add(&mut self, regions: RegionList<usize>) {
        self.busy += usize::from(!regions.is_empty());
        self.regions += regions.len();
        self.intervals += regions.iter().map(|region| region.len()).sum::<usize>();
        self.elements += regions.elements();
        self.heaviest = self.heaviest.max(regions.elements());
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        [
            self.busy,
            self.regions,
            self.intervals,
            self.elements,
            self.heaviest,
        ]
        .iter()
        .try_for_each(|count| write!(f, "{count:10}"))
    }
}
