use core::array::from_fn;

use tileplan::checkpoint::{
    Chain, Decreasing, LeastPeak, TrainingChain, TrainingLeastPeak, TrainingStep,
    TrainingWithinBudget, Weighted, WithinBudget,
};
use tileplan::prelude::*;
use tileplan::{Error, Interval, Word};

use crate::inputs::{even_parts, weights};

pub struct Input<'a> {
    weights: &'a [u32],
    segments: &'a [Interval<u32>],
    budget: u64,
    trade_offs: usize,
    steps: &'a [TrainingStep<u32>],
    training_budget: u64,
}

pub struct Buffers<'a> {
    intervals: &'a mut [Interval<u32>],
    arena: &'a mut [Word],
}

probes! { |input, out|
    decreasing "Decreasing" ("{} steps", input.weights.len()) =>
        Decreasing::new(input.weights.len() as u32)?.write_to(out.intervals)?.len();
    weighted "Weighted" ("{} steps", input.weights.len()) =>
        Weighted::new(input.weights)?.write_to(out.intervals)?.len();
    score "Chain::score" ("{} steps, {} segments", input.weights.len(), input.segments.len()) => {
        let score = Chain::new(input.weights)?.score(input.segments)?;
        (score.peak ^ score.recompute) as usize
    };
    least_peak "LeastPeak" ("{} steps", input.weights.len()) =>
        LeastPeak::new(Chain::new(input.weights)?).solve(&mut *out.arena)?.write_to(out.intervals)?.len();
    within_budget "WithinBudget" ("{} steps, {} trade-offs", input.weights.len(), input.trade_offs) =>
        WithinBudget::new(Chain::new(input.weights)?, input.budget).trade_offs(input.trade_offs)?
            .solve(&mut *out.arena)?.write_to(out.intervals)?.len();
    training_score "TrainingChain::score_partition" ("{} steps, {} segments", input.steps.len(), input.segments.len()) => {
        let score = TrainingChain::new(input.steps)?.score_partition(input.segments)?;
        (score.peak ^ score.recompute) as usize
    };
    training_least_peak "TrainingLeastPeak" ("{} steps", input.steps.len()) =>
        TrainingLeastPeak::new(TrainingChain::new(input.steps)?).solve(&mut *out.arena)?.write_to(out.intervals)?.len();
    training_within_budget "TrainingWithinBudget" ("{} steps, {} trade-offs", input.steps.len(), input.trade_offs) =>
        TrainingWithinBudget::new(TrainingChain::new(input.steps)?, input.training_budget).trade_offs(input.trade_offs)?
            .solve(&mut *out.arena)?.write_to(out.intervals)?.len();
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let mut arena = [[Word::ZERO; 4096]; SCALE];
    let arena = arena.as_flattened_mut();
    let weights = weights::<SCALE>();
    let weights = weights.as_flattened();
    let least_peak = LeastPeak::new(Chain::new(weights)?)
        .solve(&mut *arena)?
        .peak();
    let step = |position: usize| {
        let (output, inner) = (weights[position], 3 * weights[position / 2]);
        TrainingStep::new(output, inner, 2 * output + inner, weights[position / 3])
            .saves_input(!position.is_multiple_of(4))
            .saves_output(position.is_multiple_of(3))
    };
    let steps: [[_; 32]; SCALE] = from_fn(|block| from_fn(|at| step(32 * block + at)));
    let steps = steps.as_flattened();
    let training_budget = TrainingChain::new(steps)?.score_stored().peak / 2;
    measure(
        &Input {
            weights,
            segments: even_parts::<6, SCALE>(weights.len() as u32)?.as_flattened(),
            budget: least_peak + least_peak / 4,
            trade_offs: 16,
            steps,
            training_budget,
        },
        &mut Buffers {
            intervals: [[Interval::default(); 256]; SCALE].as_flattened_mut(),
            arena,
        },
    );
    Ok(())
}
