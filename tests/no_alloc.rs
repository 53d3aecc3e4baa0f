//! The slice and const-generic forms never touch the heap, even where `alloc` is on.

use std::alloc::{GlobalAlloc, Layout as Request, System};
use std::cell::Cell;
use std::hint::black_box;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::checkpoint::*;
use tileplan::layout::*;
use tileplan::matrix::*;
use tileplan::rand_core::SeedableRng;
use tileplan::regions::*;
use tileplan::sparse::*;
use tileplan::split::*;
use tileplan::{Error, Interval, PlanOf, Word, heapless};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, request: Request) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(request) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, request: Request) {
        unsafe { System.dealloc(pointer, request) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn write<E: Copy + Default>(plan: impl PlanOf<E>) -> Result<(), Error> {
    black_box(plan.write_to(&mut [E::default(); 64])?);
    plan.write_into(black_box(&mut heapless::Vec::<E, 64>::new()))?;
    black_box(plan.to_heapless::<E, 64>()?);
    Ok(())
}

fn run_every_planner() -> Result<(), Error> {
    let weights = black_box([5u32, 1, 8, 3, 3, 9, 2]);
    let arena = &mut heapless::Vec::<Word, 2000>::new();
    write(Balanced::new(100u32, 7)?.grain(4)?)?;
    write(Spread::new(100u32, 50)?)?;
    write(Workers::new(100u32, 6)?.inner_size(3)?)?;
    write(Tiles::new(96u32, Topology::new(2, 5)?)?.group(8)?)?;
    write(Deal::new(100u32, 7)?.min_per_part(20)?)?;
    write(Proportional::new(100u32, &weights)?)?;
    write::<Interval>(Bottleneck::new(&weights, 3)?)?;
    write::<Interval>(Bottleneck::from_totals(&[0, 5, 6, 14], 2)?)?;

    write(Rows::new(3u32..50, 8)?)?;
    write(Grid::new(&[Row::new(9u32..11, 8)?.columns], 8)?)?;

    let chain = Chain::new(&weights)?.costs(&weights)?;
    write(Decreasing::new(30u32)?)?;
    write::<Interval>(Weighted::new(&weights)?)?;
    write::<Interval>(LeastPeak::new(chain).solve(&mut *arena)?)?;
    write::<Interval>(
        WithinBudget::new(chain, 20)
            .trade_offs(2)?
            .solve(&mut *arena)?,
    )?;
    black_box(chain.score(Decreasing::new(7)?)?);

    let views = [
        View::<u32, 3>::new(&[4, 3])?.permute(&[1, 0])?,
        View::new(&[2])?.in_buffer(1).broadcast(&[3, 2])?,
    ];
    let (joined, all) = (Concat::new(&views, 1)?, Interval::new(0, 18));
    let mapping = linear_mapping(&joined, 3)?;
    write(Runs::new(&joined, all)?)?;
    write(
        Spans::new(&joined, all)?
            .aliases(Aliases::KeepLowest)
            .solve(&mut *arena)?,
    )?;
    let regions = Regions::new(&joined, all)?
        .aliases(Aliases::KeepLowest)
        .solve(&mut *arena)?;
    Work::new(regions.list(), 2)?
        .iter()
        .flatten()
        .try_for_each(write)?;
    RegionsByTile::new(&joined, &mapping)?
        .solve(&mut *arena)?
        .iter()
        .flatten()
        .try_for_each(write)?;
    RegionsFromSorted::new(&[all], &mapping)?
        .solve(&mut *arena)?
        .iter()
        .flatten()
        .try_for_each(write)?;
    MappingCheck::new(&mapping, 18)?.solve(&mut *arena)?;

    let rng = &mut Xoshiro128PlusPlus::seed_from_u64(1);
    write(Ids::new(8, 0..=u64::MAX)?.solve(rng, &mut *arena)?)?;
    let buckets = Buckets::new(100u32, 2)?
        .splits(3)?
        .others(4, 50)?
        .solve(rng, arena)?;
    black_box("grada".parse::<VertexType>()?);
    buckets.iter().try_for_each(|bucket| write(bucket.sizes))
}

#[test]
fn no_planner_allocates() {
    let before = ALLOCATIONS.get();
    assert_eq!(run_every_planner(), Ok(()));
    assert_eq!(ALLOCATIONS.get(), before);

    black_box(Box::new(0));
    assert_eq!(
        ALLOCATIONS.get(),
        before + 1,
        "the counter must see an allocation"
    );
}
