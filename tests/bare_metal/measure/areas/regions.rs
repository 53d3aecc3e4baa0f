use tileplan::layout::{Span, View};
use tileplan::prelude::*;
use tileplan::rand_core::Rng;
use tileplan::regions::{
    MappingCheck, Regions, RegionsByTile, RegionsFromSorted, SpanList, Spans, Work,
};
use tileplan::{Error, Interval, Word};

use crate::inputs::{even_parts, rng, third_of, view};

pub struct Input<'a> {
    view: View<u32, 4>,
    tile: Interval<u32>,
    mapping: &'a [Interval<u32>],
    sorted: &'a [Interval<u32>],
    spans: SpanList<'a, u32>,
    workers: usize,
    grain: u32,
}

pub struct Buffers<'a> {
    spans: &'a mut [Span<u32>],
    arena: &'a mut [Word],
}

probes! { |input, out|
    regions "Regions" ("{} elements of that view", input.tile.len()) =>
        Regions::new(&input.view, input.tile)?.solve(&mut *out.arena)?.len();
    spans "Spans" ("{} elements of that view", input.tile.len()) =>
        Spans::new(&input.view, input.tile)?.solve(&mut *out.arena)?.write_to(out.spans)?.len();
    regions_by_tile "RegionsByTile" ("all of that view, {} tiles", input.mapping.len()) =>
        RegionsByTile::new(&input.view, input.mapping)?.solve(&mut *out.arena)?.len();
    regions_from_sorted "RegionsFromSorted" ("{} intervals, {} tiles", input.sorted.len(), input.mapping.len()) =>
        RegionsFromSorted::new(input.sorted, input.mapping)?.solve(&mut *out.arena)?.len();
    mapping_check "MappingCheck" ("{} intervals", input.sorted.len()) => {
        MappingCheck::new(input.sorted, input.view.elements())?.solve(&mut *out.arena)?;
        input.sorted.len()
    };
    work "Work" ("{} spans, {} workers", input.spans.len(), input.workers) => {
        let work = Work::new(input.spans, input.workers)?.grain(input.grain)?;
        for share in &work {
            share.write_to(out.spans)?;
        }
        work.len()
    };
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let view = view::<SCALE>()?;
    let tile = third_of(&view);
    let mut spans_arena = [[Word::ZERO; 1024]; SCALE];
    let spans = Spans::new(&view, tile)?.solve(spans_arena.as_flattened_mut())?;

    let (mut shuffled, mut rng) = (even_parts::<48, SCALE>(view.elements())?, rng());
    let shuffled = shuffled.as_flattened_mut();
    for last in 1..shuffled.len() {
        shuffled.swap(last, rng.next_u32() as usize % (last + 1));
    }

    measure(
        &Input {
            view,
            tile,
            mapping: even_parts::<7, SCALE>(view.elements())?.as_flattened(),
            sorted: shuffled,
            spans: spans.list(),
            workers: 6,
            grain: 4,
        },
        &mut Buffers {
            spans: [[Span::default(); 64]; SCALE].as_flattened_mut(),
            arena: [[Word::ZERO; 4096]; SCALE].as_flattened_mut(),
        },
    );
    Ok(())
}
