use tileplan::Word;
use tileplan::checkpoint::{TrainingChain, TrainingLeastPeak, TrainingStep, TrainingWithinBudget};

use super::*;

vectors!(training(steps: Vec<[u64; 6]>, budget: u64, least_peak_and_recompute: (u64, Option<u64>)) {
    let (least_peak, recompute) = least_peak_and_recompute;
    let steps = Vec::from_iter(steps.into_iter().map(model::training::step));
    let own_steps = steps.iter().map(|step| {
        let own = TrainingStep::<T>::new(narrow(step.output)?, narrow(step.inner)?, narrow(step.peak)?, narrow(step.cost)?);
        Some(own.saves_input(step.saves_input).saves_output(step.saves_output))
    });
    let own_steps = own_steps.collect::<Option<Vec<_>>>()?;
    let chain = TrainingChain::new(&own_steps).unwrap();
    let score = |plan: Vec<Interval>| model::training::score(&positions(plan), &steps);

    let planner = TrainingLeastPeak::new(chain);
    let found = in_exact_arena(planner.arena_len(), |arena| {
        let plan = planner.solve(arena)?;
        Ok([plan.peak(), score(entries(&plan)).0])
    });
    assert_eq!(found, Ok([least_peak; 2]));

    let planner = TrainingWithinBudget::new(chain, budget).trade_offs(4096).unwrap();
    let mut arena = vec![Word::ZERO; planner.arena_len()];
    match (planner.solve(&mut arena[..]), recompute) {
        (Ok(plan), Some(recompute)) => {
            assert_eq!(score(entries(&plan)), (plan.peak(), recompute));
            assert!(plan.peak() <= budget && plan.is_optimal());
            assert_eq!([plan.recompute(), plan.lower_bound()], [recompute; 2]);
        }
        (Err(error), None) => assert_eq!(error, Error::OverBudget { least_peak }),
        (found, _) => panic!("{found:?}"),
    }
});
