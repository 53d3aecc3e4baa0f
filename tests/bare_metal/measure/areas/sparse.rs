use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::prelude::*;
use tileplan::sparse::{Buckets, Ids};
use tileplan::{Error, Word};

use crate::inputs::rng;

pub struct Input {
    items: u32,
    count: usize,
    splits: usize,
    others: usize,
    other_elements: u32,
}

pub struct Buffers<'a> {
    numbers: &'a mut [u32],
    arena: &'a mut [Word],
    rng: Xoshiro128PlusPlus,
}

probes! { |input, out|
    ids "Ids" ("{} of {} ids", input.count, input.items) =>
        Ids::new(input.count, 1..=input.items)?.solve(&mut out.rng, &mut *out.arena)?
            .write_to(out.numbers)?.len();
    buckets "Buckets" ("{} buckets, {} splits, {} others", input.count, input.splits, input.others) =>
        Buckets::new(input.items, input.count)?.splits(input.splits)?.others(input.others, input.other_elements)?
            .solve(&mut out.rng, &mut *out.arena)?.len();
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    measure(
        &Input {
            items: 10_000 * SCALE as u32,
            count: 16 * SCALE,
            splits: 4,
            others: 6,
            other_elements: 8,
        },
        &mut Buffers {
            numbers: [[0; 16]; SCALE].as_flattened_mut(),
            arena: [[Word::ZERO; 4096]; SCALE].as_flattened_mut(),
            rng: rng(),
        },
    );
    Ok(())
}
