use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::rand_core::SeedableRng;
use tileplan::sparse::{Buckets, Ids};
use tileplan::{Error, Plan, Word};

#[test]
fn arenas() -> Result<(), Error> {
    pinned! {
        Ids::<u8>::arena_bound(1) => 9,
        Ids::<u32>::arena_bound(1001) => 9009,
        Ids::<u64>::arena_bound(1001) => 18_018,
        Ids::<u32>::arena_bound(usize::MAX) => usize::MAX,
        Ids::new(7, 0..=100u32)?.arena_len() => 63,
        Ids::new(7, 0..=6i64)?.arena_len() => 126,
        Buckets::<u8>::arena_bound(1, 1, 0) => 4,
        Buckets::<u32>::arena_bound(101, 7, 13) => 2767,
        Buckets::<u64>::arena_bound(101, 7, 13) => 4807,
        Buckets::<u32>::arena_bound(usize::MAX, 2, 2) => usize::MAX,
        Buckets::new(100u32, 5)?.arena_len() => 12,
        Buckets::new(100u32, 5)?.splits(3)?.others(4, 50)?.arena_len() => 64,
        Buckets::new(100u64, 5)?.splits(3)?.others(4, 50)?.arena_len() => 106,
    }
    Ok(())
}

#[test]
fn tables() -> Result<(), Error> {
    let rng = &mut Xoshiro128PlusPlus::seed_from_u64(1);
    let ids = Ids::new(7, 0..=100u32)?.solve(rng, [Word::ZERO; 63])?;
    let planner = Buckets::new(100u32, 5)?.splits(3)?.others(4, 50)?;
    let buckets = planner.solve(rng, [Word::ZERO; 64])?;
    let bucket = buckets.get(4).unwrap();
    pinned! {
        ids.table_len() => 7,
        ids.others().table_len() => 6,
        bucket.sizes.table_len() => 7,
        bucket.split_slots.table_len() => 3,
    }
    Ok(())
}
