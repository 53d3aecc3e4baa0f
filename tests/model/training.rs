//! The training model as a set of live tensors, and every plan of a chain.

use std::collections::BTreeSet;
use std::ops::Range;

use tileplan::checkpoint::TrainingStep;

pub type Step = TrainingStep<u64>;
pub type Plan = Vec<Range<usize>>;

pub fn step([output, inner, peak, saves_input, saves_output, cost]: [u64; 6]) -> Step {
    TrainingStep::new(output, inner, peak, cost)
        .saves_input(saves_input == 1)
        .saves_output(saves_output == 1)
}

/// The steps of one of the networks in `examples/models`.
pub fn profile(name: &str) -> Vec<Step> {
    let path = format!("{}/examples/models/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let mut reader = csv::Reader::from_path(path).unwrap();
    let rows = reader.deserialize::<(String, [u64; 6])>();
    rows.map(|row| step(row.unwrap().1)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tensor {
    InputOf(usize),
    Inside(usize),
}

/// The peak and recompute of a plan, which must be valid.
pub fn score(plan: &[Range<usize>], steps: &[Step]) -> (u64, u64) {
    assert!(
        plan.iter()
            .all(|own| !own.is_empty() && own.end < steps.len())
    );
    assert!(plan.is_sorted_by(|one, next| one.end <= next.start));
    let bytes = |tensor: &Tensor| match *tensor {
        Tensor::InputOf(0) => 0,
        Tensor::InputOf(step) => steps[step - 1].output,
        Tensor::Inside(step) => steps[step].inner,
    };
    let (mut live, mut before_interval, mut peak) = (BTreeSet::new(), BTreeSet::new(), 0);
    for (position, step) in steps.iter().enumerate() {
        if plan.iter().any(|interval| interval.start == position) {
            live.insert(Tensor::InputOf(position));
            before_interval = live.clone();
        }
        live.extend(step.saves_input.then_some(Tensor::InputOf(position)));
        let held: u64 = live.iter().map(bytes).sum();
        peak = peak.max(held + step.peak.max(step.inner + step.output));
        live.insert(Tensor::Inside(position));
        live.extend(step.saves_output.then_some(Tensor::InputOf(position + 1)));
        if plan.iter().any(|interval| interval.end == position + 1) {
            live = before_interval.clone();
        }
    }
    let recomputed = plan.iter().cloned().flatten();
    (peak, recomputed.map(|step| steps[step].cost).sum())
}

pub fn all_plans(steps: usize) -> Vec<Plan> {
    let mut plans = vec![Plan::new()];
    for step in 0..steps.saturating_sub(1) {
        for plan in plans.clone() {
            if let Some((last, earlier)) = plan.split_last().filter(|(last, _)| last.end == step) {
                plans.push(
                    earlier
                        .iter()
                        .cloned()
                        .chain(Some(last.start..step + 1))
                        .collect(),
                );
            }
            plans.push(plan.into_iter().chain(Some(step..step + 1)).collect());
        }
    }
    plans
}

/// Recomputes steps in order of cost per byte freed, each alone or joined to its neighbours, until
/// the peak fits. Returns the recompute, if it ever does.
pub fn greedy(steps: &[Step], budget: u64, joins: bool) -> Option<u64> {
    let freed = |step: usize| {
        let frees_output = steps[step].saves_output && !steps[step + 1].saves_input;
        steps[step].inner + u64::from(frees_output) * steps[step].output
    };
    let order = super::checkpoint::by_cost_per_byte(
        (1..steps.len()).map(|next| (steps[next - 1].cost, freed(next - 1))),
    );
    let mut scores = (0..=order.len()).map(|taken| {
        let mut plan = Plan::new();
        for &step in BTreeSet::from_iter(&order[..taken]) {
            match plan.last_mut() {
                Some(last) if joins && last.end == step => last.end += 1,
                _ => plan.push(step..step + 1),
            }
        }
        score(&plan, steps)
    });
    scores.find(|score| score.0 <= budget).map(|score| score.1)
}
