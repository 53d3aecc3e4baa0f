use core::hint::black_box;

use tileplan::layout::{Concat, View};
use tileplan::regions::{
    Aliases, MappingCheck, RegionList, Regions, RegionsByTile, RegionsFromSorted, Spans, Work,
    linear_mapping,
};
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
    tour.value("MappingCheck", MappingCheck::new(&sorted, 13)?.solve(arena));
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

pub fn sweep<T: Int>(_: &mut Sweep<T>) {}
