//! Every planner once, in `u32`, on inputs that are small enough to read in the log.

use core::hash::Hash;
use core::hint::black_box;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::layout::{Concat, Runs, View};
use tileplan::matrix::{Grid, Row, Rows};
use tileplan::prelude::*;
use tileplan::rand_core::SeedableRng;
use tileplan::regions::{
    Aliases, MappingCheck, RegionList, Regions, RegionsByTile, RegionsFromSorted, Spans, Work,
    linear_mapping,
};
use tileplan::sparse::{Buckets, Ids, VertexType};
use tileplan::split::{Balanced, Bottleneck, Deal, Proportional, Spread, Tiles, Topology, Workers};
use tileplan::{Error, Interval, PlanOf, Word, const_table};

use crate::digest::Digest;
use crate::{Loggable, log};

/// At 23 KiB it could not be in the micro:bit's RAM.
static CHANNELS_BY_TILE: [Interval<u16>; 4 * 1472] =
    const_table!(u16, Tiles::new(60_000, Topology::new(4, 1472)).group(8));

pub fn run(digest: &mut Digest) -> Result<(), Error> {
    let arena = &mut [Word::ZERO; 1024];
    let mut tour = Tour(digest);
    tour.splits()?;
    tour.table_in_flash()?;
    tour.matrices()?;
    tour.checkpoints(arena)?;
    tour.sparse(arena)?;
    tour.regions(arena)
}

struct Tour<'a>(&'a mut Digest);

impl Tour<'_> {
    fn splits(&mut self) -> Result<(), Error> {
        let items = black_box(80u32);
        let weights = black_box(&[5u32, 1, 1, 3, 4, 1]);
        self.intervals("Balanced", Balanced::new(items, 4)?.grain(16)?)?;
        self.intervals("Spread", Spread::new(items, 7)?)?;
        self.plan("Workers", Workers::new(items, 3)?.inner_size(288)?)?;
        self.intervals("Tiles", Tiles::new(items, Topology::new(2, 4)?)?.group(8)?)?;
        self.intervals("Deal", Deal::new(items, 6)?.grain(4)?.min_per_part(18)?)?;
        self.intervals("Proportional", Proportional::new(items, weights)?)?;
        self.intervals("Bottleneck", Bottleneck::new(weights, 3)?)?;
        let totals = black_box(&[0u32, 5, 6, 7, 10, 14, 15]);
        self.intervals(
            "Bottleneck from totals",
            Bottleneck::from_totals(totals, 4)?,
        )
    }

    fn table_in_flash(&mut self) -> Result<(), Error> {
        let table = black_box(&CHANNELS_BY_TILE);
        let split = Tiles::new(black_box(60_000), Topology::new(4, 1472)?)?.group(8)?;
        assert!(split.iter().eq(table.iter().copied()));
        self.0.add_all(table);
        log("const_table!, first tiles", &&table[..4]);
        Ok(())
    }

    fn matrices(&mut self) -> Result<(), Error> {
        let width = black_box(8u32);
        self.value("Row", Row::new(12..16, width)?);
        self.intervals("Rows", Rows::new(57..76, width)?)?;
        let region = [8..10, 16..18, 10..13, 18..21].map(Interval::from);
        let grid = Grid::new(&region, width)?;
        self.value("Grid's rectangle", grid.rectangle());
        self.plan("Grid", grid)
    }

    fn checkpoints(&mut self, arena: &mut [Word]) -> Result<(), Error> {
        let bytes = black_box(&[24u32, 10, 8, 12, 10, 6, 18]);
        let chain = Chain::new(bytes)?.costs(&[67u32, 49, 26, 98, 74, 55, 99])?;
        self.intervals("Decreasing", Decreasing::new(black_box(12u32))?)?;
        self.intervals("Weighted", Weighted::new(bytes)?)?;
        self.value("its score", chain.score(Weighted::new(bytes)?)?);
        self.intervals("LeastPeak", LeastPeak::new(chain).solve(&mut *arena)?)?;
        let within = |budget| WithinBudget::new(chain, budget).trade_offs(16);
        self.intervals("WithinBudget", within(72)?.solve(&mut *arena)?)?;
        self.value("over budget", within(30)?.solve(arena).err());
        Ok(())
    }

    fn sparse(&mut self, arena: &mut [Word]) -> Result<(), Error> {
        let rng = &mut Xoshiro128PlusPlus::seed_from_u64(black_box(1));
        self.plan("Ids", Ids::new(6, 1..=1000u32)?.solve(rng, &mut *arena)?)?;
        let planner = Buckets::new(100u32, 2)?.splits(4)?.others(3, 30)?;
        for bucket in &planner.solve(rng, arena)? {
            self.plan("Buckets: sizes", bucket.sizes)?;
            self.plan("Buckets: split slots", bucket.split_slots)?;
        }
        self.value("VertexType", black_box("gradw").parse::<VertexType>()?);
        Ok(())
    }

    fn regions(&mut self, arena: &mut [Word]) -> Result<(), Error> {
        let matrix = View::<u32, 4>::new(black_box(&[4, 6]))?;
        let view = matrix
            .reshape(&[4, 2, 3])?
            .permute(&[1, 0, 2])?
            .reverse(1)?;
        let mine = Interval::new(2, 17);
        self.plan("Runs", Runs::new(&view, mine)?)?;
        self.plan("Spans", Spans::new(&view, mine)?.solve(&mut *arena)?)?;

        let regions = Regions::new(&view, mine)?.solve(&mut *arena)?;
        self.region_lists("Regions", [regions.list()]);
        self.region_lists("Work", Work::new(regions.list(), 3)?.grain(2)?);

        let bias = View::new(&[3])?.in_buffer(1).broadcast(&[2, 3])?;
        let views = [matrix.slice(0, 1..3)?.step(1, 2)?, bias];
        let joined = Concat::new(&views, 0)?;
        let mapping = linear_mapping(&joined, 2)?;
        let planner = RegionsByTile::new(&joined, &mapping)?.aliases(Aliases::KeepLowest);
        self.region_lists("RegionsByTile", &planner.solve(&mut *arena)?);

        let sorted = [[0..2, 6..9, 2..6, 9..12].map(Interval::from)];
        let planner = RegionsFromSorted::new(&sorted, &mapping)?;
        self.region_lists("RegionsFromSorted", &planner.solve(&mut *arena)?);
        self.value("MappingCheck", MappingCheck::new(&sorted, 13)?.solve(arena));
        Ok(())
    }

    fn value(&mut self, name: &str, value: impl Hash + Loggable) {
        log(name, &value);
        self.0.add(value);
    }

    fn plan<E>(&mut self, name: &str, plan: impl PlanOf<E>) -> Result<(), Error>
    where
        E: Copy + Default + Hash + Loggable,
    {
        let table = plan.to_heapless::<E, 16>()?;
        log(name, &table.as_slice());
        self.0.add_all(table);
        Ok(())
    }

    fn intervals(&mut self, name: &str, plan: impl PlanOf<Interval<u32>>) -> Result<(), Error> {
        self.plan(name, plan)
    }

    fn region_lists<'a>(
        &mut self,
        name: &str,
        lists: impl IntoIterator<Item = RegionList<'a, u32>>,
    ) {
        for regions in lists {
            log(name, &regions);
            self.0.add(regions.len());
            for region in regions {
                self.0.add(region.span());
                self.0.add_all(region);
            }
        }
    }
}
