//! The search for the least recompute, in both memory models. Each case also prints how far its
//! plan is above the lower bound.

use std::hint::black_box;

use criterion::Criterion;
use tileplan::checkpoint::{
    Chain, LeastPeak, TrainingChain, TrainingLeastPeak, TrainingStep, TrainingWithinBudget,
    Weighted, WithinBudget,
};
use tileplan::rand_core::Rng;
use tileplan::{Error, Interval, Word};

use crate::inputs::{rng, time_table};

const LONG: usize = 5000;

pub fn cases(criterion: &mut Criterion) {
    all_cases(criterion).expect("the inputs are valid");
}

fn all_cases(criterion: &mut Criterion) -> Result<(), Error> {
    let mut rng = rng();
    let mut below = |end: u64| rng.next_u64() % end;

    for name in ["resnet50", "mobilenet_v2", "gpt2", "llama_1b"] {
        training(criterion, name, &profile(name))?;
        let repeated = Vec::from_iter(profile(name).into_iter().cycle().take(LONG));
        training(criterion, &format!("{name}_{LONG}"), &repeated)?;
        outputs_only(criterion, &format!("{name}_{LONG}"), &repeated)?;
    }
    let random = Vec::from_iter((0..LONG).map(|_| {
        let (output, inner) = (1 + below(3000), below(10_000));
        TrainingStep::new(output, inner, output + inner + below(5000), 1 + below(1000))
            .saves_input(below(4) > 0)
            .saves_output(below(2) > 0)
    }));
    training(criterion, "random_5000", &random)?;
    outputs_only(criterion, "random_5000", &random)?;

    // When costs follow bytes, almost nothing is pruned, and only the limits on work end the search.
    let even = Vec::from_iter(random.iter().cycle().take(6 * LONG).map(|&step| {
        let mut step = step;
        step.cost = step.output + step.inner;
        step
    }));
    training(criterion, "cost_as_bytes_30000", &even)?;

    let weights = Vec::from_iter((0..10_000).map(|_| below(1 << 16) >> below(16)));
    time_table::<Interval<u32>, _>(criterion, "training/weighted_irregular", || {
        Weighted::new(black_box(&weights))
    });
    Ok(())
}

fn profile(name: &str) -> Vec<TrainingStep<u64>> {
    let path = format!("{}/examples/models/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let mut reader = csv::Reader::from_path(path).expect("the profile exists");
    let rows = reader.deserialize::<(String, [u64; 6])>().map(|row| {
        let (_, [output, inner, peak, input_saved, output_saved, cost]) = row.expect("it is valid");
        TrainingStep::new(output, inner, peak, cost)
            .saves_input(input_saved == 1)
            .saves_output(output_saved == 1)
    });
    rows.collect()
}

fn training(
    criterion: &mut Criterion,
    name: &str,
    steps: &[TrainingStep<u64>],
) -> Result<(), Error> {
    let chain = TrainingChain::new(steps)?;
    let least = TrainingLeastPeak::new(chain).solve(Vec::new())?.peak();
    let peaks = (least, chain.score_stored().peak);
    time_budgets(
        criterion,
        &format!("pytorch/{name}"),
        peaks,
        |budget, arena| {
            let plan = TrainingWithinBudget::new(black_box(chain), budget).solve(arena)?;
            Ok((plan.recompute(), plan.lower_bound()))
        },
    );
    Ok(())
}

fn outputs_only(
    criterion: &mut Criterion,
    name: &str,
    steps: &[TrainingStep<u64>],
) -> Result<(), Error> {
    let (bytes, costs): (Vec<_>, Vec<_>) =
        steps.iter().map(|step| (step.output, step.cost)).unzip();
    let chain = Chain::new(&bytes)?.costs(&costs)?;
    let least = LeastPeak::new(chain).solve(Vec::new())?.peak();
    let peaks = (least, bytes.iter().sum());
    time_budgets(
        criterion,
        &format!("outputs/{name}"),
        peaks,
        |budget, arena| {
            let plan = WithinBudget::new(black_box(chain), budget).solve(arena)?;
            Ok((plan.recompute(), plan.lower_bound()))
        },
    );
    Ok(())
}

/// The budgets lie these shares of the way from the least peak to the greatest. The arena is reused.
fn time_budgets(
    criterion: &mut Criterion,
    name: &str,
    (least, greatest): (u64, u64),
    solve: impl Fn(u64, &mut Vec<Word>) -> Result<(u64, u64), Error>,
) {
    let mut group = criterion.benchmark_group("training");
    group.sample_size(10);
    let mut arena = Vec::new();
    for percent in [0, 1, 10, 50, 90] {
        let budget = least + (greatest - least) * percent / 100;
        let mut found = None;
        group.bench_function(format!("{name}/{percent}%"), |bencher| {
            bencher.iter(|| found = Some(solve(budget, &mut arena).expect("a plan fits")))
        });
        if let Some((recompute, bound)) = found {
            let gap = 100.0 * (recompute - bound) as f64 / bound.max(1) as f64;
            println!("recompute {recompute}, lower bound {bound}: {gap:.3}% apart\n");
        }
    }
}
