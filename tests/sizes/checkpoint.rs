use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::{Error, Plan, Word};

const BYTES: [u32; 7] = [24, 10, 8, 12, 10, 6, 18];

#[test]
fn arena_bounds() {
    pinned! {
        LeastPeak::arena_bound(0) => 6,
        LeastPeak::arena_bound(1) => 13,
        LeastPeak::arena_bound(1001) => 7013,
        LeastPeak::arena_bound(usize::MAX) => usize::MAX,
        // The room for `LeastPeak` decides these two.
        WithinBudget::arena_bound(0, 0) => 6,
        WithinBudget::arena_bound(1001, 0) => 7013,
        // A short chain has fewer plans than the trade-offs asked for.
        WithinBudget::arena_bound(1, 4096) => 13,
        WithinBudget::arena_bound(7, 4096) => 2524,
        WithinBudget::arena_bound(7, 63) => 2485,
        WithinBudget::arena_bound(1001, 1) => 9013,
        WithinBudget::arena_bound(1001, 17) => 89_157,
        WithinBudget::arena_bound(usize::MAX, 2) => usize::MAX,
    }
}

#[test]
fn arenas() -> Result<(), Error> {
    let (short, long) = (Chain::new(&BYTES)?, Chain::new(&[3u64; 101])?);
    pinned! {
        LeastPeak::new(short).arena_len() => 55,
        LeastPeak::new(long).arena_len() => 713,
        WithinBudget::new(short, 87).arena_len() => 2524,
        WithinBudget::new(long, 200).arena_len() => 2_085_268,
        WithinBudget::new(long, 200).trade_offs(17)?.arena_len() => 9057,
        // Everything fits, so nothing is searched.
        WithinBudget::new(short, 88).arena_len() => 7,
        WithinBudget::new(long, u64::MAX).arena_len() => 101,
    }
    Ok(())
}

#[test]
fn tables() -> Result<(), Error> {
    let (chain, arena) = (Chain::new(&[3u32, 1, 3])?, [Word::ZERO; 128]);
    pinned! {
        Decreasing::new(1u8)?.table_len() => 1,
        Decreasing::new(1001u32)?.table_len() => 505,
        Decreasing::new(1001u64)?.taper(1, 2)?.table_len() => 791,
        Weighted::new(&BYTES)?.table_len() => 7,
        Weighted::new(&[3u64; 101])?.table_len() => 65,
        LeastPeak::new(chain).solve(arena)?.table_len() => 2,
        WithinBudget::new(chain, 4).solve(arena)?.table_len() => 2,
    }
    Ok(())
}
