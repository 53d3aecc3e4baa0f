use tileplan::placement::{Buffer, FirstFit, Placement, PlacementCheck};
use tileplan::prelude::*;
use tileplan::{Error, Word};

#[path = "../../digest/wake_words.rs"]
mod wake_words;

use wake_words::BUFFERS;

pub struct Input<'a> {
    network: &'a [Buffer<u32>],
    offsets: &'a [u32],
    /// A list that first fit does not settle.
    tangled: &'a [Buffer<u32>],
    effort: u64,
}

pub struct Buffers<'a> {
    offsets: &'a mut [u32],
    arena: &'a mut [Word],
}

probes! { |input, out|
    first_fit "FirstFit" ("{} buffers", input.network.len()) =>
        FirstFit::new(input.network)?.solve(&mut *out.arena)?.offsets().write_to(out.offsets)?.len();
    placement "Placement" ("{} buffers, effort {}", input.tangled.len(), input.effort) =>
        Placement::new(input.tangled)?.effort(input.effort).solve(&mut *out.arena)?
            .offsets().write_to(out.offsets)?.len();
    placement_check "PlacementCheck" ("{} buffers", input.network.len()) =>
        PlacementCheck::new(input.network, input.offsets)?.solve(&mut *out.arena)? as usize;
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let mut arena = [[Word::ZERO; Placement::arena_bound(BUFFERS)]; SCALE];
    let arena = arena.as_flattened_mut();
    let (mut network, mut tangled) = (
        [wake_words::buffers(); SCALE],
        [wake_words::buffers(); SCALE],
    );
    let (network, tangled) = (network.as_flattened_mut(), tangled.as_flattened_mut());
    for (step, (layer, tangle)) in network.iter_mut().zip(&mut *tangled).enumerate() {
        *layer = Buffer::new(layer.size(), step..step + 2).align(layer.alignment());
        *tangle = Buffer::new(1 + step as u32 * 7919 % 1000, step..step + 1 + step * 5 % 7);
    }
    let mut offsets = [[0; BUFFERS]; SCALE];
    let placed = FirstFit::new(network)?.solve(&mut *arena)?;
    let offsets = placed.offsets().write_to(offsets.as_flattened_mut())?;
    measure(
        &Input {
            network,
            offsets,
            tangled,
            effort: 100_000 * SCALE as u64,
        },
        &mut Buffers {
            offsets: [[0; BUFFERS]; SCALE].as_flattened_mut(),
            arena,
        },
    );
    Ok(())
}
