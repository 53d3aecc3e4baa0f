use tileplan::checkpoint::{
    Chain, Decreasing, LeastPeak, TrainingChain, TrainingLeastPeak, TrainingStep,
    TrainingWithinBudget, Weighted, WithinBudget,
};
use tileplan::{Error, Plan, Word};

const BYTES: [u32; 7] = [24, 10, 8, 12, 10, 6, 18];
const STEPS: [TrainingStep<u8>; 9] = [TrainingStep::new(10, 100, 120, 7).saves_input(true); 9];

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
        WithinBudget::arena_bound(7, 4096) => 2201,
        WithinBudget::arena_bound(7, 63) => 1803,
        WithinBudget::arena_bound(1001, 1) => 9013,
        WithinBudget::arena_bound(1001, 17) => 73_077,
        WithinBudget::arena_bound(usize::MAX, 2) => usize::MAX,
        TrainingLeastPeak::arena_bound(0) => 4,
        TrainingLeastPeak::arena_bound(1001) => 9013,
        TrainingLeastPeak::arena_bound(usize::MAX) => usize::MAX,
        TrainingWithinBudget::arena_bound(7, 4096) => 2201,
        TrainingWithinBudget::arena_bound(1001, 63) => 257_261,
        TrainingWithinBudget::arena_bound(1001, 64) => 307_359,
        // The cuts of a long chain share their room.
        TrainingWithinBudget::arena_bound(5000, 4000) => 17_052_268,
        TrainingWithinBudget::arena_bound(5000, 5001) => 20_759_148,
        TrainingWithinBudget::arena_bound(usize::MAX, 2) => usize::MAX,
    }
}

#[test]
fn within_budget_stays_within_five_words_for_each_step_and_trade_off() {
    for steps in 0..100usize {
        for asked in (0..100).chain([4096]) {
            let trade_offs = asked.min(1 << steps.clamp(1, 20) >> 1);
            let most = (4 * steps + (5 * steps + 4) * trade_offs).max(7 * steps + 6);
            assert!(
                WithinBudget::arena_bound(steps, asked) <= most,
                "{steps}, {asked}"
            );
        }
    }
}

#[test]
fn arenas() -> Result<(), Error> {
    let (short, long) = (Chain::new(&BYTES)?, Chain::new(&[3u64; 101])?);
    pinned! {
        LeastPeak::new(short).arena_len() => 55,
        LeastPeak::new(long).arena_len() => 713,
        WithinBudget::new(short, 87).arena_len() => 2201,
        WithinBudget::new(long, 200).arena_len() => 1_659_987,
        WithinBudget::new(long, 200).trade_offs(17)?.arena_len() => 7377,
        // Everything fits, so nothing is searched.
        WithinBudget::new(short, 88).arena_len() => 7,
        WithinBudget::new(long, u64::MAX).arena_len() => 101,
        // No plan fits, and this is enough to say so.
        WithinBudget::new(long, 5).arena_len() => 202,
    }
    let training = TrainingChain::new(&STEPS)?;
    pinned! {
        TrainingLeastPeak::new(training).arena_len() => 85,
        TrainingWithinBudget::new(training, 999).arena_len() => 9727,
        TrainingWithinBudget::new(training, 999).trade_offs(17)?.arena_len() => 661,
        TrainingWithinBudget::new(training, 1000).arena_len() => 0,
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
        TrainingLeastPeak::new(TrainingChain::new(&STEPS[..3])?).solve(arena)?.table_len() => 2,
    }
    Ok(())
}
