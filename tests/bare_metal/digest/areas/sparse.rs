use core::hint::black_box;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::rand_core::SeedableRng;
use tileplan::sparse::{Buckets, Ids, VertexType};
use tileplan::{Error, Int, Word};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let arena = &mut [Word::ZERO; 1024][..];
    let rng = &mut Xoshiro128PlusPlus::seed_from_u64(black_box(1));
    tour.plan("Ids", Ids::new(6, 1..=1000u32)?.solve(rng, &mut *arena)?)?;
    let planner = Buckets::new(100u32, 2)?.splits(4)?.others(3, 30)?;
    for bucket in &planner.solve(rng, arena)? {
        tour.plan("Buckets: sizes", bucket.sizes)?;
        tour.plan("Buckets: split slots", bucket.split_slots)?;
    }
    tour.value("VertexType", black_box("gradw").parse::<VertexType>()?);
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.case("Ids", ids);
    sweep.case("Buckets", buckets);
}

fn ids<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let (one, other) = (sweep.number(), sweep.number());
    let planner = Ids::new(1 + sweep.below(8), one.min(other)..=one.max(other))?;
    let arena = &mut [Word::ZERO; Ids::<u64>::arena_bound(8)][..];
    sweep.digest.add_all(&planner.solve(&mut sweep.rng, arena)?);
    Ok(())
}

fn buckets<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let planner = Buckets::new(sweep.number(), 3)?
        .splits(2)?
        .others(2, sweep.number())?;
    let arena = &mut [Word::ZERO; Buckets::<u64>::arena_bound(3, 2, 2)][..];
    for bucket in &planner.solve(&mut sweep.rng, arena)? {
        sweep.digest.add_all(bucket.sizes);
        sweep.digest.add_all(bucket.split_slots);
    }
    Ok(())
}
