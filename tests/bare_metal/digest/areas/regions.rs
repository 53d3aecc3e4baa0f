use core::hint::black_box;

use tileplan::layout::{Block, Concat, View};
use tileplan::regions::{
    Aliases, MappingCheck, RegionList, Regions, RegionsByTile, RegionsFromSorted, Spans, Work,
    linear_mapping,
};
use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
use tileplan::split::Cyclic;
use tileplan::{Error, Int, Interval, Word};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let arena = &mut [Word::ZERO; 1024][..];
    let matrix = View::<u32, 4>::new(black_box(&[4, 6]))?;
    let view = matrix
        .reshape(&[4, 2, 3])?
        .permute(&[1, 0, 2])?
        .reverse(1)?;
    let mine = Interval::new(2, 17);
    tour.plan("Spans", Spans::new(&view, mine)?.solve(&mut *arena)?)?;

    let regions = Regions::new(&view, mine)?.solve(&mut *arena)?;
    region_lists(tour, "Regions", [regions.list()]);
    region_lists(tour, "Work", Work::new(regions.list(), 3)?.grain(2)?);

    let bias = View::new(&[3])?.in_buffer(1).broadcast(&[2, 3])?;
    let views = [matrix.slice(0, 1..3)?.step(1, 2)?, bias];
    let joined = Concat::new(&views, 0)?;
    let mapping = linear_mapping(&joined, 2)?;
    let planner = RegionsByTile::new(&joined, &mapping)?.aliases(Aliases::KeepLowest);
    region_lists(tour, "RegionsByTile", &planner.solve(&mut *arena)?);

    let sorted = [[0..2, 6..9, 2..6, 9..12].map(Interval::from)];
    let planner = RegionsFromSorted::new(&sorted, &mapping)?;
    region_lists(tour, "RegionsFromSorted", &planner.solve(&mut *arena)?);
    tour.value(
        "MappingCheck",
        MappingCheck::new(&sorted, 13)?.solve(&mut *arena),
    );
    computed_intervals(tour, &view, arena)
}

fn computed_intervals(
    tour: &mut Tour,
    view: &View<u32, 4>,
    arena: &mut [Word],
) -> Result<(), Error> {
    let block = Block::<u32, 4>::new([0..2, 1..3, 1..3])?;
    let regions = Regions::new(view, &block)?.solve(&mut *arena)?;
    region_lists(tour, "Regions of a block", [regions.list()]);

    let cyclic = Cyclic::new(24, 2)?.grain(5)?;
    let tiles = RegionsByTile::new(view, &cyclic)?.solve(&mut *arena)?;
    region_lists(tour, "Regions of a cyclic split", &tiles);

    let cuts = [Cut::chunk(TensorAxis(1), MeshAxis(0))];
    let sharding = Sharding::<u32, 3>::new(view.shape(), Mesh::new(&[2])?, &cuts)?;
    let tiles = RegionsByTile::new(view, &sharding)?.solve(arena)?;
    region_lists(tour, "Regions of a sharding", &tiles);
    Ok(())
}

fn region_lists<'a>(
    tour: &mut Tour,
    name: &str,
    lists: impl IntoIterator<Item = RegionList<'a, u32>>,
) {
    for regions in lists {
        tour.log(name, &regions);
        tour.digest.add(regions.len());
        for region in regions {
            tour.digest.add(region.span());
            tour.digest.add_all(region);
        }
    }
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(200, "RegionsFromSorted", |sweep| {
        let (regions, mapping) = (partition(sweep), partition(sweep));
        let mut arena = [Word::ZERO; 160];
        let tiles = RegionsFromSorted::new(&[regions], &mapping)?.solve(&mut arena)?;
        for region in tiles.iter().flatten() {
            sweep.digest.add_all(region);
        }
        Ok(())
    });
}

/// Five intervals in any order that cover the type's range, and one time in eight have a fault.
fn partition<T: Int>(sweep: &mut Sweep<T>) -> [Interval<T>; 5] {
    let mut intervals = [Interval::new(T::zero(), T::max_value()); 5];
    for made in 1..intervals.len() {
        let halved = &mut intervals[sweep.below(made)];
        let middle = halved.start + sweep.number() % halved.len().max(T::one());
        intervals[made] = Interval::new(middle, core::mem::replace(&mut halved.end, middle));
    }
    if sweep.below(8) == 0 {
        intervals[1].start = intervals[1].start >> 1;
    }
    intervals
}
