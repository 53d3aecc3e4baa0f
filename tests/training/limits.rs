//! Chains with very large figures or very many steps.

use crate::model::training::{Step, all_plans, profile, score, step};
use rand::RngExt;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use tileplan::checkpoint::*;
use tileplan::{Error, Word};

fn random_steps(len: usize, seed: u64) -> Vec<Step> {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(seed);
    let mut random = |_| step([30, 100, 200, 2, 2, 100].map(|end| rng.random_range(0..end)));
    Vec::from_iter((0..len).map(&mut random))
}

fn in_units(steps: &[Step], byte: u64, cost: u64) -> Vec<Step> {
    let convert = |own: &Step| {
        let mut step = *own;
        (step.output, step.inner, step.peak) =
            (own.output * byte, own.inner * byte, own.peak * byte);
        step.cost *= cost;
        step
    };
    steps.iter().map(convert).collect()
}

/// The recompute of a plan that fits, and its lower bound.
fn bounded(steps: &[Step], budget: u64, trade_offs: usize) -> (u64, u64) {
    let planner = TrainingWithinBudget::new(TrainingChain::new(steps).unwrap(), budget);
    let planner = planner.trade_offs(trade_offs).unwrap();
    let mut arena = vec![Word::ZERO; planner.arena_len()];
    let plan = planner.solve(&mut arena[..]).unwrap();
    assert!(plan.peak() <= budget && plan.lower_bound() <= plan.recompute());
    (plan.recompute(), plan.lower_bound())
}

/// The least peak, as the refusal of an empty budget gives it.
fn least_peak(steps: &[Step]) -> u64 {
    let mut arena = vec![Word::ZERO; TrainingLeastPeak::arena_bound(steps.len())];
    match TrainingWithinBudget::new(TrainingChain::new(steps).unwrap(), 0).solve(&mut arena[..]) {
        Err(Error::OverBudget { least_peak }) => least_peak,
        other => panic!("{other:?}"),
    }
}

/// The factors that take a chain's bytes and its costs to the top of `u64`.
fn largest_units(steps: &[Step]) -> (u64, u64) {
    let bytes = steps
        .iter()
        .map(|step| step.output + step.inner)
        .sum::<u64>();
    let peak = steps.iter().map(|step| step.peak).max().unwrap();
    let costs = steps.iter().map(|step| step.cost).sum::<u64>();
    (u64::MAX / (bytes + peak), u64::MAX / costs)
}

#[test]
fn the_bound_is_as_close_in_any_units() {
    let resnet = Vec::from_iter(profile("resnet50").into_iter().cycle().take(200));
    for steps in [random_steps(200, 0), resnet] {
        let (budget, (byte, cost)) = (score(&[], &steps).0 / 2, largest_units(&steps));
        for trade_offs in [1, 64] {
            let (recompute, bound) = bounded(&steps, budget, trade_offs);
            assert!(recompute <= bound + bound / 10);
            for (byte, cost) in [(byte, 1), (1, cost), (byte, cost), (byte >> 12, cost >> 6)] {
                let (_, own) = bounded(&in_units(&steps, byte, cost), budget * byte, trade_offs);
                assert!(
                    (bound - bound / 200..=recompute).contains(&(own / cost)),
                    "{} against {bound}",
                    own / cost
                );
            }
        }
    }
}

#[test]
fn rounding_never_lifts_the_bound_above_the_best_plan() {
    for seed in 0..100 {
        let steps = random_steps(7, seed);
        let (byte, cost) = largest_units(&steps);
        let steps = in_units(&steps, byte, cost);
        let scores = Vec::from_iter(all_plans(7).iter().map(|plan| score(plan, &steps)));
        for &(budget, _) in scores.iter().step_by(60) {
            let fitting = scores.iter().filter(|score| score.0 <= budget);
            let best = fitting.map(|score| score.1).min().unwrap();
            assert!(bounded(&steps, budget, 1).1 <= best);
            assert_eq!(bounded(&steps, budget, 64), (best, best));
        }
    }
}

/// `LeastPeak` has a method of its own, so each checks the other.
#[test]
fn both_ways_to_the_least_peak_agree_on_long_chains() {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(0);
    for _ in 0..100 {
        let bytes =
            Vec::from_iter((0..300).map(|_| 1 + (rng.random::<u16>() >> rng.random_range(1..16))));
        let chain = Chain::new(&bytes).unwrap();
        let mut arena = [Word::ZERO; LeastPeak::arena_bound(300)];
        let least_peak = LeastPeak::new(chain).solve(&mut arena).unwrap().peak();
        let refused = WithinBudget::new(chain, 0).solve(&mut arena).err();
        assert_eq!(refused, Some(Error::OverBudget { least_peak }));
    }
}

#[test]
fn a_stretch_of_any_length_is_found_without_trying_them_all() {
    // The loss needs the most, so it is best to recompute all the other steps at once.
    let mut steps = vec![step([1, 1, 2, 1, 0, 1]); 200_000];
    steps.push(step([0, 0, 1 << 40, 0, 0, 1]));
    assert_eq!(least_peak(&steps), 1 << 40);
}
