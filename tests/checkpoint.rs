mod model;
mod support;

use std::ops::Range;

use model::checkpoint::{all_scores, greedy, score};
use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::checkpoint::*;
use tileplan::prelude::*;
use tileplan::{Argument, Error, Int, Interval, Quantity, Word};

/// The plan's peak, its recompute and its claim, once the model has agreed on its score.
fn checked(plan: Optimum<&mut [Word]>, bytes: &[u64], costs: &[u64]) -> (u64, u64, bool) {
    assert_eq!(ranges::<u16>(entries(&plan)), ranges(&plan));
    let segments: Vec<_> = plan.iter().map(Range::from).collect();
    assert_eq!(
        score(&segments, bytes, costs),
        (plan.peak(), plan.recompute())
    );
    (plan.peak(), plan.recompute(), plan.is_optimal())
}

fn least_peak(bytes: &[u64]) -> u64 {
    let planner = LeastPeak::new(Chain::new(bytes).unwrap());
    let unit_costs = vec![1; bytes.len()];
    let (peak, _, is_optimal) = in_exact_arena(planner.arena_len(), |arena| {
        Ok(checked(planner.solve(arena)?, bytes, &unit_costs))
    })
    .unwrap();
    assert!(is_optimal);
    peak
}

fn within_budget(
    bytes: &[u64],
    costs: &[u64],
    budget: u64,
    trade_offs: usize,
) -> Result<(u64, u64, bool), Error> {
    let planner =
        WithinBudget::new(Chain::new(bytes)?.costs(costs)?, budget).trade_offs(trade_offs)?;
    in_exact_arena(planner.arena_len(), |arena| {
        Ok(checked(planner.solve(arena)?, bytes, costs))
    })
}

/// The recompute of a plan that fits, and its lower bound.
fn bounded(bytes: &[u64], costs: &[u64], budget: u64, trade_offs: usize) -> (u64, u64) {
    let chain = Chain::new(bytes).unwrap().costs(costs).unwrap();
    let planner = WithinBudget::new(chain, budget)
        .trade_offs(trade_offs)
        .unwrap();
    let mut arena = dirty_arena(planner.arena_len());
    let plan = planner.solve(&mut arena[..]).unwrap();
    assert_eq!(chain.score(&plan), Ok(plan.score()));
    assert!(plan.peak() <= budget);
    assert_eq!(plan.is_optimal(), plan.recompute() == plan.lower_bound());
    (plan.recompute(), plan.lower_bound())
}

#[test]
fn every_u8_and_i8_chain_at_every_taper_in_eighths() {
    fn check<T: Int>(steps: u64, eighths: u32) -> Option<()> {
        let plan = Decreasing::<T>::new(narrow(steps)?)
            .unwrap()
            .taper(eighths, 8)
            .unwrap();
        let expected = model::checkpoint::decreasing(steps, eighths.into(), 8);
        assert_eq!(
            (&ranges(plan), &ranges(entries(&plan))),
            (&expected, &expected)
        );
        Some(())
    }
    for steps in 0..=255 {
        for eighths in 0..=8 {
            for_each_int!(check(steps, eighths): u8, i8);
        }
    }
}

fn value() -> impl Strategy<Value = u64> {
    prop_oneof![3 => Just(0), 20 => 0..30u64, 1 => 0..=u64::MAX / 11]
}

fn steps() -> impl Strategy<Value = (Vec<u64>, Vec<u64>)> {
    vec((value(), value()), 0..=11).prop_map(|steps| steps.into_iter().unzip())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn decreasing_is_exact_for_any_count(steps in prop_oneof![any::<u64>(), u64::MAX - 9..=u64::MAX], shift in 0..60) {
        let steps: u64 = steps >> shift;
        let plan = Decreasing::new(steps).unwrap().taper(u32::MAX, u32::MAX).unwrap();
        prop_assert_eq!(u128::from(plan.get(0).unwrap().end), (2 * u128::from(steps)).isqrt().max(2) - 1);
        prop_assert_eq!(plan.iter().next_back().unwrap(), steps - 1..steps);
    }

    #[test]
    fn weighted_matches_the_model(weights in vec(prop_oneof![Just(0), 0..3u64, 0..999u64], 0..120), shift in 0..47, spike in 0..99_999u64) {
        for scale in [0, shift] {
            let mut weights: Vec<_> = weights.iter().map(|weight| weight << scale).collect();
            for _ in 0..2 {
                let plan = Weighted::new(&weights).unwrap();
                prop_assert_eq!(ranges::<i8>(entries(&plan)), model::checkpoint::weighted(&weights));
                prop_assert_eq!(ranges(plan), model::checkpoint::weighted(&weights));
                weights.insert(spike as usize % (weights.len() + 1), spike);
            }
        }
    }

    #[test]
    fn score_matches_the_model((bytes, costs) in steps(), pick in any::<prop::sample::Index>()) {
        let plans: Vec<_> = model::partitions(bytes.len()).collect();
        let plan = pick.get(&plans);
        let found = Chain::new(&bytes).unwrap().costs(&costs).unwrap().score(plan.clone()).unwrap();
        prop_assert_eq!((found.peak, found.recompute), score(plan, &bytes, &costs));
    }

    #[test]
    fn optimisers_match_exhaustive_search((bytes, costs) in steps(), pick in any::<prop::sample::Index>(), under in 0..2u64) {
        let scores = all_scores(&bytes, &costs);
        let least = scores.iter().map(|score| score.0).min().unwrap();
        prop_assert_eq!(least_peak(&bytes), least);

        for budget in [least, pick.get(&scores).0].map(|peak| peak.saturating_sub(under)) {
            let best = scores.iter().filter(|score| score.0 <= budget).map(|score| score.1).min();
            for trade_offs in [1, 2, 3, 5, 1024] {
                match (within_budget(&bytes, &costs, budget, trade_offs), best) {
                    (Ok((peak, recompute, is_optimal)), Some(best)) => {
                        prop_assert!(peak <= budget && bounded(&bytes, &costs, budget, trade_offs).1 <= best);
                        prop_assert!(!is_optimal || recompute == best);
                        prop_assert!(is_optimal || trade_offs < 1024);
                    }
                    (found, best) => prop_assert_eq!((found, best), (Err(Error::OverBudget { least_peak: least }), None)),
                }
            }
        }
    }

    #[test]
    fn a_narrow_search_beats_greedy_and_bounds_a_wide_one(steps in vec((0..99u64, 0..99u64), 0..28), sixteenths in 0..16u64) {
        let (bytes, costs): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let least = least_peak(&bytes);
        let budget = least + (bytes.iter().sum::<u64>() - least) * sixteenths / 16;
        let found = [1, 3, 64].map(|trade_offs| bounded(&bytes, &costs, budget, trade_offs));
        let best = found.iter().map(|found| found.0).min().unwrap();
        let greedy = greedy(&bytes, &costs, budget).unwrap_or(u64::MAX);
        prop_assert!(found.iter().all(|&(recompute, bound)| bound <= best && recompute <= greedy));
    }

    #[test]
    fn one_trade_off_still_fits_the_least_peak_of_a_long_chain(bytes in vec(0..999u64, 1..80)) {
        let least = least_peak(&bytes);
        prop_assert_eq!(within_budget(&bytes, &bytes, least, 1).unwrap().0, least);
        if least > 0 {
            prop_assert_eq!(within_budget(&bytes, &bytes, least - 1, 1), Err(Error::OverBudget { least_peak: least }));
        }
    }
}

#[test]
fn a_tight_bound_does_not_claim_what_it_missed() {
    let bytes: Vec<u64> = (0..40).map(|step| 10 + step * 37 % 91).collect();
    let costs: Vec<u64> = (0..40).map(|step| 10 + step * 53 % 97).collect();
    for budget in (500..=1500).step_by(100) {
        let [(one, bound), (few, near), (best, proven)] =
            [1, 16, 1024].map(|trade_offs| bounded(&bytes, &costs, budget, trade_offs));
        assert!(
            bound.max(near) <= best && best <= one.min(few) && best == proven,
            "{budget}"
        );
        assert!(few * 100 <= best * 105, "{few} against {best} in {budget}");
    }
}

#[test]
fn few_trade_offs_do_well_on_long_chains() {
    let costs = [1, 100].repeat(250);
    for trade_offs in [1, 16] {
        assert_eq!(bounded(&[1; 500], &costs, 252, trade_offs), (248, 248));
    }

    let mut resnet =
        csv::Reader::from_reader(&include_bytes!("data/training/resnet50_outputs.csv")[..]);
    let rows = resnet
        .deserialize::<(String, u64, u64, u64)>()
        .map(Result::unwrap);
    let steps = Vec::from_iter(rows.map(|(_, bytes, macs, _)| (bytes, macs + bytes / 4)));
    let (bytes, costs): (Vec<_>, Vec<_>) = steps.into_iter().cycle().take(500).unzip();
    let (all_bytes, all_costs) = (bytes.iter().sum::<u64>(), costs.iter().sum::<u64>());
    let (recompute, _) = bounded(&bytes, &costs, all_bytes / 2, 16);
    assert!(recompute * 10_000 <= all_costs * 17, "{recompute}");

    // A tight budget needs a range of prices: one leaves the bounds several percent apart.
    let (recompute, bound) = bounded(&bytes, &costs, least_peak(&bytes) * 2, 256);
    assert!(
        recompute <= bound + bound / 100,
        "{recompute} against {bound}"
    );
}

#[test]
fn a_low_budget_is_refused_before_the_arena_grows() {
    // Rising sizes are too many for the short queue with which `arena_len` looks for a refusal.
    for bytes in [vec![1; 5000], Vec::from_iter(1..500)] {
        let least_peak = least_peak(&bytes);
        let enough = LeastPeak::arena_bound(bytes.len());
        for budget in [1, least_peak - 1] {
            let planner = WithinBudget::new(Chain::new(&bytes).unwrap(), budget);
            let refusal = Some(Error::OverBudget { least_peak });
            assert_eq!(planner.solve(&mut dirty_arena(enough)[..]).err(), refusal);
            #[cfg(feature = "alloc")]
            {
                let mut arena = Vec::new();
                assert_eq!(planner.solve(&mut arena).err(), refusal);
                assert!(arena.capacity() <= enough);
            }
        }
        let (recompute, bound) = bounded(&bytes, &bytes, least_peak, 1);
        assert!(0 < bound && bound <= recompute);
    }
}

#[test]
fn skipping_segments_is_quick() {
    let plan = Decreasing::new(u64::MAX).unwrap();
    let last = Some(Interval::new(u64::MAX - 1, u64::MAX));
    assert_eq!(
        (plan.iter().last(), plan.iter().count()),
        (last, plan.len())
    );
    assert_eq!(plan.iter().nth(plan.len() - 1), last);
    assert_eq!(plan.iter().nth_back(plan.len() - 1), plan.get(0));
    assert_eq!(plan.iter().rev().nth(plan.len() - 1), plan.get(0));
}

#[test]
fn states_that_save_no_more_do_not_use_up_the_bound() {
    let found = within_budget(&[9, 1, 2, 1, 3, 1, 9], &[5, 0, 0, 0, 0, 0, 0], 17, 1);
    assert!(matches!(found, Ok((_, 5, true))), "{found:?}");
}

#[test]
fn the_arena_follows_what_the_search_can_use() {
    let arena_len =
        |bytes: &[u8], budget| WithinBudget::new(Chain::new(bytes).unwrap(), budget).arena_len();
    assert!(arena_len(&[1; 1000], 1000) <= 1000);
    assert!(arena_len(&[3, 1, 3], 4) <= WithinBudget::arena_bound(3, 4));
    assert_eq!(
        within_budget(&[3, 1, 3], &[5, 6, 7], 4, usize::MAX),
        Ok((4, 5, true))
    );
}

#[test]
fn weighted_corrects_the_original() {
    let plan = |weights: &[u64]| ranges(Weighted::new(weights).unwrap());
    assert_eq!(plan(&[8, 1, 1]), [0..1, 1..3]);
    assert_eq!(plan(&[1, 1, 0, 0]), [0..1, 1..4]);
    assert_eq!(plan(&[1 << 61; 3]), [0..1, 1..2, 2..3]);
    assert_eq!(plan(&[0; 25]), ranges(Decreasing::new(25).unwrap()));
}

#[test]
fn optimisers_at_the_edges() {
    assert_eq!(least_peak(&[1, 1, 2, 1, 2]), 4);
    assert_eq!(least_peak(&[0; 9]), 0);
    assert_eq!(least_peak(&[u64::MAX]), u64::MAX);
    let bytes = [u64::MAX / 2, 1, u64::MAX / 2];
    assert_eq!(least_peak(&bytes), u64::MAX / 2 + 1);
    assert_eq!(
        within_budget(&bytes, &bytes, u64::MAX, 1),
        Ok((u64::MAX, 0, true))
    );
    assert_eq!(
        within_budget(&bytes, &bytes, u64::MAX - 1, 4),
        Ok((u64::MAX / 2 + 1, u64::MAX / 2, true))
    );
    assert_eq!(
        Chain::new(&[255u8; 3])
            .unwrap()
            .score([0..2, 2..3])
            .unwrap()
            .peak,
        510
    );
}

#[test]
fn bad_arguments_are_named() {
    use Error::{Negative, NotAPartition, Overflow, TotalTooLarge, Zero};
    let chain = Chain::new(&[1, 2, 3]).unwrap();
    let score = |plan: &[(i32, i32)]| {
        chain
            .score(plan.iter().map(|&(start, end)| start..end))
            .err()
    };
    let narrow_table = &mut [Interval::<i8>::default(); 128];
    let long_chain = LeastPeak::new(Chain::new(&[1; 128]).unwrap());
    let long_plan = long_chain
        .solve([Word::ZERO; LeastPeak::arena_bound(128)])
        .unwrap();
    let unbounded = WithinBudget::new(Chain::new(&[1; 64]).unwrap(), 20)
        .trade_offs(usize::MAX)
        .unwrap();
    for (found, expected) in [
        (Decreasing::new(-1).err(), Negative(Argument::Steps)),
        (
            Decreasing::new(9).unwrap().taper(0, 0).err(),
            Zero(Argument::Denominator),
        ),
        (
            Decreasing::new(9).unwrap().taper(4, 3).err(),
            Error::TaperAboveOne,
        ),
        (Weighted::new(&[1, -1]).err(), Negative(Argument::Weights)),
        (
            Weighted::new(&[u64::MAX, 1]).err(),
            TotalTooLarge(Argument::Weights),
        ),
        (
            Weighted::new(&[1; 128])
                .unwrap()
                .write_to(narrow_table)
                .err(),
            Overflow(Quantity::IntervalEnd),
        ),
        (
            long_plan.write_to(narrow_table).err(),
            Overflow(Quantity::IntervalEnd),
        ),
        (Chain::new(&[-1]).err(), Negative(Argument::Bytes)),
        (
            Chain::new(&[i64::MAX; 3]).err(),
            TotalTooLarge(Argument::Bytes),
        ),
        (
            chain.costs(&[1, 2]).err(),
            Error::WrongLen {
                argument: Argument::Costs,
                expected: 3,
            },
        ),
        (chain.costs(&[1, 2, -3]).err(), Negative(Argument::Costs)),
        (
            chain.costs(&[u64::MAX; 3]).err(),
            TotalTooLarge(Argument::Costs),
        ),
        (score(&[]), NotAPartition { segment: 0 }),
        (score(&[(1, 3)]), NotAPartition { segment: 0 }),
        (score(&[(0, 4)]), NotAPartition { segment: 0 }),
        (score(&[(0, 2)]), NotAPartition { segment: 1 }),
        (score(&[(0, 2), (1, 3)]), NotAPartition { segment: 1 }),
        (score(&[(0, 3), (3, 3)]), NotAPartition { segment: 1 }),
        (score(&[(-1, 3)]), Negative(Argument::Plan)),
        (score(&[(0, 2), (2, 1)]), Error::Reversed(Argument::Plan)),
        (
            WithinBudget::new(chain, 9).trade_offs(0).err(),
            Zero(Argument::TradeOffs),
        ),
        (
            unbounded.solve([Word::ZERO; 9]).err(),
            Overflow(Quantity::ArenaLen),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}
