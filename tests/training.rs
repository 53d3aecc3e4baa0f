#[path = "training/limits.rs"]
mod limits;
mod model;
mod support;

use std::ops::Range;

use model::training::{Step, all_plans, greedy, profile, score, step};
use proptest::collection::vec;
use proptest::prelude::*;
use serde::Deserialize;
use support::*;
use tileplan::checkpoint::*;
use tileplan::prelude::*;
use tileplan::{Argument, Error, Interval, Quantity, Word, heapless};

const NETWORKS: [&str; 4] = ["gpt2", "llama_1b", "mobilenet_v2", "resnet50"];

/// The plan's peak, recompute and lower bound, once the model has agreed on its score.
fn checked(plan: TrainingOptimum<&mut [Word]>, steps: &[Step]) -> (u64, u64, u64) {
    assert_eq!(ranges::<u16>(entries(&plan)), ranges(&plan));
    let intervals = Vec::from_iter(plan.iter().map(Range::from));
    assert_eq!(score(&intervals, steps), (plan.peak(), plan.recompute()));
    (plan.peak(), plan.recompute(), plan.lower_bound())
}

fn least_peak(steps: &[Step]) -> u64 {
    let planner = TrainingLeastPeak::new(TrainingChain::new(steps).unwrap());
    let (peak, _, bound) = in_exact_arena(planner.arena_len(), |arena| {
        let plan = planner.solve(arena)?;
        assert!(plan.is_optimal());
        Ok(checked(plan, steps))
    })
    .unwrap();
    assert_eq!(peak, bound);
    peak
}

fn within_budget(steps: &[Step], budget: u64, trade_offs: usize) -> Result<(u64, u64, u64), Error> {
    let planner =
        TrainingWithinBudget::new(TrainingChain::new(steps)?, budget).trade_offs(trade_offs)?;
    let needed = planner.arena_len();
    let mut arena = dirty_arena(needed);
    let plan = planner.solve(&mut arena[..])?;
    assert_eq!(plan.is_optimal(), plan.recompute() == plan.lower_bound());
    let found = checked(plan, steps);
    if let Some(short) = needed.checked_sub(1) {
        let refused = planner.solve(&mut arena[..short]).err();
        assert_eq!(refused, Some(Error::ArenaTooShort { needed }));
    }
    Ok(found)
}

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    let value = |most: u64| prop_oneof![12 => Just(0), 80 => 0..most, 1 => 0..=u64::MAX / 100];
    let figures = (
        value(30),
        value(100),
        value(200),
        0..2u64,
        0..2u64,
        value(100),
    );
    vec(figures.prop_map(|figures| step(figures.into())), 0..=most)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn scores_match_the_model(steps in steps(8), pick in any::<prop::sample::Index>()) {
        let chain = TrainingChain::new(&steps).unwrap();
        let pair = |score: Score| (score.peak, score.recompute);
        prop_assert_eq!(pair(chain.score_stored()), score(&[], &steps));

        let plan = pick.get(&all_plans(steps.len())).clone();
        prop_assert_eq!(pair(chain.score(plan.clone()).unwrap()), score(&plan, &steps));

        let mut segments = pick.get(&Vec::from_iter(model::partitions(steps.len()))).clone();
        let found = chain.score_partition(segments.clone()).unwrap();
        segments.pop();
        prop_assert_eq!(pair(found), score(&segments, &steps));
    }

    #[test]
    fn planners_match_exhaustive_search(steps in steps(8), pick in any::<prop::sample::Index>(), under in 0..2u64) {
        let scores = Vec::from_iter(all_plans(steps.len()).iter().map(|plan| score(plan, &steps)));
        let least = scores.iter().map(|score| score.0).min().unwrap();
        prop_assert_eq!(least_peak(&steps), least);

        for budget in [least, pick.get(&scores).0].map(|peak| peak.saturating_sub(under)) {
            let best = scores.iter().filter(|score| score.0 <= budget).map(|score| score.1).min();
            for trade_offs in [1, 2, 5, 128] {
                match (within_budget(&steps, budget, trade_offs), best) {
                    (Ok((peak, recompute, bound)), Some(best)) => {
                        prop_assert!(peak <= budget && bound <= best);
                        prop_assert!(bound == recompute || trade_offs < 128);
                    }
                    (found, best) => prop_assert_eq!((found, best), (Err(Error::OverBudget { least_peak: least }), None)),
                }
            }
        }
    }

    #[test]
    fn a_narrow_search_beats_greedy_and_bounds_a_wide_one(steps in steps(24), sixteenths in 0..16u64) {
        let least = least_peak(&steps);
        let budget = least + score(&[], &steps).0.saturating_sub(least) / 16 * sixteenths;
        let found = [1, 3, 64].map(|trade_offs| within_budget(&steps, budget, trade_offs).unwrap());
        let best = found.iter().map(|found| found.1).min().unwrap();
        let greedy = [false, true].map(|joins| greedy(&steps, budget, joins).unwrap_or(u64::MAX));
        for (peak, recompute, bound) in found {
            prop_assert!(peak <= budget && bound <= best);
            prop_assert!(recompute <= greedy[0].min(greedy[1]));
        }
    }
}

#[test]
fn the_model_is_within_1_1_percent_of_pytorch() {
    #[derive(Deserialize)]
    struct Run {
        recomputed: Vec<(u32, u32)>,
        measured_peak: u64,
    }
    for name in NETWORKS {
        let path = format!(
            "{}/tests/data/training/{name}.jsonl",
            env!("CARGO_MANIFEST_DIR")
        );
        let (runs, steps) = (std::fs::read_to_string(path).unwrap(), profile(name));
        assert_eq!(runs.lines().count(), 20);
        for line in runs.lines() {
            let run: Run = serde_json::from_str(line).unwrap();
            let plan = run.recomputed.iter().map(|&(start, end)| start..end);
            let peak = TrainingChain::new(&steps)
                .unwrap()
                .score(plan)
                .unwrap()
                .peak;
            let allowed = run.measured_peak..=run.measured_peak * 1011 / 1000;
            assert!(allowed.contains(&peak), "{name}: {peak} for {line}");
        }
    }
}

#[test]
fn real_networks_are_proven_optimal_at_every_budget() {
    let mut arena = dirty_arena(TrainingWithinBudget::arena_bound(48, 4096));
    for name in NETWORKS {
        let steps = profile(name);
        let chain = TrainingChain::new(&steps).unwrap();
        let (least, most) = (least_peak(&steps), chain.score_stored().peak);
        for budget in (0..=20).map(|part| least + (most - least) * part / 20) {
            let plan = TrainingWithinBudget::new(chain, budget)
                .solve(&mut arena[..])
                .unwrap();
            assert!(
                plan.is_optimal() && plan.peak() <= budget,
                "{name} in {budget}"
            );
        }
    }
}

#[test]
fn a_long_chain_comes_within_one_percent_of_its_bound() {
    let steps = Vec::from_iter(profile("resnet50").into_iter().cycle().take(400));
    let stored = score(&[], &steps).0;
    for budget in [least_peak(&steps) * 2, stored / 2] {
        let (peak, recompute, bound) = within_budget(&steps, budget, 64).unwrap();
        assert!(
            peak <= budget && recompute <= bound + bound / 100,
            "{recompute} against {bound}"
        );
    }
}

/// Hundreds of like layers tie on cost per byte, and the budget has room for very long stretches.
#[test]
fn like_layers_under_a_loose_budget_come_within_one_percent_of_the_bound() {
    for (name, percent) in [("resnet50", 90), ("llama_1b", 95)] {
        let steps = Vec::from_iter(profile(name).into_iter().cycle().take(5000));
        let budget = score(&[], &steps).0 / 100 * percent;
        let (peak, recompute, bound) = within_budget(&steps, budget, 64).unwrap();
        assert!(
            peak <= budget && (bound..=bound + bound / 100).contains(&recompute),
            "{name}: {recompute} against {bound}"
        );
    }
}

#[test]
fn a_low_budget_is_refused_before_the_arena_grows() {
    let steps = [step([1, 0, 2, 1, 0, 1]); 5000];
    let planner = TrainingWithinBudget::new(TrainingChain::new(&steps).unwrap(), 1);
    let refusal = Some(Error::OverBudget { least_peak: 101 });
    let enough = TrainingLeastPeak::arena_bound(steps.len());
    assert_eq!(planner.solve(&mut dirty_arena(enough)[..]).err(), refusal);
    #[cfg(feature = "alloc")]
    {
        let mut arena = Vec::new();
        assert_eq!(planner.solve(&mut arena).err(), refusal);
        assert!(arena.capacity() <= enough);
    }
}

#[test]
fn every_kind_of_arena_gives_the_same_plan() {
    const WORDS: usize = TrainingWithinBudget::arena_bound(4, 2);
    let steps =
        [9u16, 2, 5, 7].map(|cost| TrainingStep::new(10u8, 100, 120, cost).saves_input(true));
    let planner = TrainingWithinBudget::new(TrainingChain::new(&steps).unwrap(), 250);
    let (planner, expected) = (planner.trade_offs(2).unwrap(), [1..2, 2..3]);
    assert_eq!(
        ranges(&planner.solve([Word::ZERO; WORDS]).unwrap()),
        expected
    );
    assert_eq!(
        ranges(&planner.solve(heapless::Vec::<Word, WORDS>::new()).unwrap()),
        expected
    );
    #[cfg(feature = "alloc")]
    assert_eq!(ranges(&planner.solve(Vec::new()).unwrap()), expected);
}

#[test]
fn sums_reach_the_top_of_u64() {
    let half = u64::MAX / 2;
    let steps = [[0, half, 0, 0, 0, u64::MAX], [0, half + 1, 0, 0, 0, 0]].map(step);
    assert_eq!(least_peak(&steps), half + 1);
    assert_eq!(within_budget(&steps, u64::MAX, 1), Ok((u64::MAX, 0, 0)));
    assert_eq!(
        within_budget(&steps, u64::MAX - 1, 1),
        Ok((half + 1, u64::MAX, u64::MAX))
    );
}

#[test]
fn bad_arguments_are_named() {
    use Error::{BadRecomputedInterval, Negative, NotAPartition, Reversed, TotalTooLarge};
    let good = TrainingStep::new(1i64, 2, 3, 4i64);
    let steps = [good; 130];
    let chain = TrainingChain::new(&steps[..4]).unwrap();
    let intervals =
        |plan: &[(i32, i32)]| Vec::from_iter(plan.iter().map(|&(start, end)| start..end));
    let score = |plan: &[(i32, i32)]| chain.score(intervals(plan)).err();
    let partition = |plan: &[(i32, i32)]| chain.score_partition(intervals(plan)).err();
    let after_good = |output, inner, peak, cost| {
        TrainingChain::new(&[good, TrainingStep::new(output, inner, peak, cost)]).err()
    };
    let too_large = |figures| TrainingChain::new(&[step(figures); 2]).err();
    let negative = Error::NegativeAt {
        argument: Argument::Steps,
        position: 1,
    };
    let long = TrainingChain::new(&steps).unwrap();
    let long_plan = TrainingLeastPeak::new(long)
        .solve([Word::ZERO; TrainingLeastPeak::arena_bound(130)])
        .unwrap();
    let unbounded = TrainingWithinBudget::new(long, 100)
        .trade_offs(usize::MAX)
        .unwrap();
    for (found, expected) in [
        (after_good(-1, 0, 0, 0), negative),
        (after_good(0, -1, 0, 0), negative),
        (after_good(0, 0, -1, 0), negative),
        (after_good(0, 0, 0, -1), negative),
        (
            too_large([1 << 63, 0, 0, 0, 0, 0]),
            TotalTooLarge(Argument::Bytes),
        ),
        (
            too_large([0, 1, u64::MAX, 0, 0, 0]),
            TotalTooLarge(Argument::Bytes),
        ),
        (
            too_large([0, 0, 0, 0, 0, 1 << 63]),
            TotalTooLarge(Argument::Costs),
        ),
        (score(&[(1, 1)]), BadRecomputedInterval { interval: 0 }),
        (score(&[(2, 4)]), BadRecomputedInterval { interval: 0 }),
        (
            score(&[(0, 2), (1, 3)]),
            BadRecomputedInterval { interval: 1 },
        ),
        (
            score(&[(2, 3), (0, 1)]),
            BadRecomputedInterval { interval: 1 },
        ),
        (
            score(&[(0, 3), (9, 10)]),
            BadRecomputedInterval { interval: 1 },
        ),
        (score(&[(-1, 1)]), Negative(Argument::Plan)),
        (score(&[(0, 1), (2, 1)]), Reversed(Argument::Plan)),
        (partition(&[]), NotAPartition { segment: 0 }),
        (partition(&[(1, 4)]), NotAPartition { segment: 0 }),
        (partition(&[(0, 5)]), NotAPartition { segment: 0 }),
        (partition(&[(0, 3)]), NotAPartition { segment: 1 }),
        (
            partition(&[(0, 2), (2, 4), (4, 4)]),
            NotAPartition { segment: 2 },
        ),
        (
            unbounded.trade_offs(0).err(),
            Error::Zero(Argument::TradeOffs),
        ),
        (
            unbounded.solve([Word::ZERO; 9]).err(),
            Error::Overflow(Quantity::ArenaLen),
        ),
        (
            long_plan
                .write_to(&mut [Interval::<i8>::default(); 130])
                .err(),
            Error::Overflow(Quantity::IntervalEnd),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}
