//! The probes' inputs and buffers. They lie in this frame, above the stack that is measured.

use core::array::from_fn;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::checkpoint::{Chain, LeastPeak};
use tileplan::layout::{Span, View};
use tileplan::prelude::*;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::regions::Spans;
use tileplan::split::{Balanced, WorkerShare};
use tileplan::{Error, Interval, Word};

use crate::probes::{Buffers, Input};

/// Calls `probe` with inputs whose lengths are in proportion to `SCALE`.
pub fn with_input<const SCALE: usize>(probe: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(1);
    let mut arena = [[Word::ZERO; 4096]; SCALE];
    let arena = arena.as_flattened_mut();

    let weights: [[u32; 32]; SCALE] = from_fn(|_| from_fn(|_| 1 + rng.next_u32() % 1000));
    let weights = weights.as_flattened();
    let mut totals = [[0; 32]; SCALE];
    let totals = totals.as_flattened_mut();
    for step in 1..totals.len() {
        totals[step] = totals[step - 1] + weights[step];
    }
    let least_peak = LeastPeak::new(Chain::new(weights)?)
        .solve(&mut *arena)?
        .peak();

    let (shape, order) = ([2 * SCALE as u32, 3, 4, 8], [2, 0, 3, 1]);
    let view = View::new(&shape)?.permute(&order)?;
    let tile = Interval::new(5, 5 + view.elements() / 3);
    let mut spans_arena = [[Word::ZERO; 1024]; SCALE];
    let spans = Spans::new(&view, tile)?.solve(spans_arena.as_flattened_mut())?;

    let mut shuffled = even_parts::<48, SCALE>(view.elements())?;
    let shuffled = shuffled.as_flattened_mut();
    for last in 1..shuffled.len() {
        shuffled.swap(last, rng.next_u32() as usize % (last + 1));
    }

    let width = 8;
    let grid: [[[_; 8]; SCALE]; 2] = from_fn(|column| {
        from_fn(|block| {
            from_fn(|row| {
                let start = (block * 8 + row) as u32 * width + column as u32 * 4;
                Interval::new(start, start + 4)
            })
        })
    });

    probe(
        &Input {
            items: 10_000 * SCALE as u32,
            parts: 16 * SCALE,
            grain: 4,
            devices: 4,
            workers: 6,
            width,
            weights,
            totals,
            segments: even_parts::<6, SCALE>(weights.len() as u32)?.as_flattened(),
            budget: least_peak + least_peak / 4,
            trade_offs: 16,
            shape: &shape,
            order: &order,
            view,
            tile,
            mapping: even_parts::<7, SCALE>(view.elements())?.as_flattened(),
            sorted: shuffled,
            grid: grid.as_flattened().as_flattened(),
            spans: spans.list(),
        },
        &mut Buffers {
            intervals: [[Interval::default(); 256]; SCALE].as_flattened_mut(),
            shares: [[WorkerShare::default(); 16]; SCALE].as_flattened_mut(),
            spans: [[Span::default(); 64]; SCALE].as_flattened_mut(),
            numbers: [[0; 16]; SCALE].as_flattened_mut(),
            arena,
            view,
            rng,
        },
    );
    Ok(())
}

fn even_parts<const PARTS: usize, const SCALE: usize>(
    items: u32,
) -> Result<[[Interval<u32>; PARTS]; SCALE], Error> {
    let mut table = [[Interval::default(); PARTS]; SCALE];
    Balanced::new(items, PARTS * SCALE)?.write_to(table.as_flattened_mut())?;
    Ok(table)
}
