use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::prelude::*;
use tileplan::{Error, Interval, Word};

use crate::inputs::{even_parts, weights};

pub struct Input<'a> {
    weights: &'a [u32],
    segments: &'a [Interval<u32>],
    budget: u64,
    trade_offs: usize,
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
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let mut arena = [[Word::ZERO; 4096]; SCALE];
    let arena = arena.as_flattened_mut();
    let weights = weights::<SCALE>();
    let weights = weights.as_flattened();
    let least_peak = LeastPeak::new(Chain::new(weights)?)
        .solve(&mut *arena)?
        .peak();
    measure(
        &Input {
            weights,
            segments: even_parts::<6, SCALE>(weights.len() as u32)?.as_flattened(),
            budget: least_peak + least_peak / 4,
            trade_offs: 16,
        },
        &mut Buffers {
            intervals: [[Interval::default(); 256]; SCALE].as_flattened_mut(),
            arena,
        },
    );
    Ok(())
}
