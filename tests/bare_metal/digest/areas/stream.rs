use core::hint::black_box;

use tileplan::graph::{Graph, Tensor};
use tileplan::stream::{Stream, Streamed};
use tileplan::{Error, Int, Word};

use crate::digest::Digest;
use crate::sweep::Sweep;
use crate::tour::Tour;

#[path = "../residual.rs"]
mod residual;

use residual::{INPUTS, OUTPUTS};

const MOST_ROWS: usize = 6;
const ARENA_LEN: usize = 2000;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let tensors = [
        (MOST_ROWS, 24u32),
        (MOST_ROWS, 128),
        (MOST_ROWS, 128),
        (1, 16),
    ];
    let tensors = black_box(tensors.map(|(rows, bytes)| Tensor::new(rows, bytes)));
    let layers = residual::layers(64);
    let graph = Graph::new(&tensors, &layers, INPUTS, OUTPUTS)?;
    let arena = &mut [Word::ZERO; ARENA_LEN][..];
    let plan = Stream::new(&graph).effort(5000).solve(arena)?;
    tour.value("Stream: peak", plan.peak());
    tour.value("with whole layers", plan.whole_peak());
    add(tour.digest, &plan);
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(40, "Stream", stream);
}

fn add<T: Int>(digest: &mut Digest, plan: &Streamed<T, &mut [Word]>) {
    digest.add((plan.peak(), plan.max_live(), plan.whole_peak()));
    digest.add_all(plan.graph().lifetimes());
    digest.add_all(plan.buffers());
    for step in plan {
        digest.add((step.layer(), step.output(0), step.scratch()));
        digest.add_all(step.rows(0).into_iter().flatten());
    }
}

fn stream<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let small = |value: usize| T::from(value).expect("every type holds 127");
    let unit = (sweep.number() >> 7).max(T::one());
    let tensors = [MOST_ROWS, MOST_ROWS, MOST_ROWS, 1]
        .map(|most| Tensor::new(1 + sweep.below(most), unit * small(1 + sweep.below(12))));
    let layers = residual::layers(unit * small(sweep.below(8)));
    let graph = Graph::new(&tensors, &layers, INPUTS, OUTPUTS)?;
    let planner = Stream::new(&graph).align(1 + sweep.below(4))?;
    let arena = &mut [Word::ZERO; ARENA_LEN][..];
    let plan = planner.effort(sweep.below(3000) as u64).solve(arena)?;
    add(sweep.digest, &plan);
    Ok(())
}
