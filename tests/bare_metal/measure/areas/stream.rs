use tileplan::graph::{Graph, Layer, Tensor};
use tileplan::stream::Stream;
use tileplan::{Error, Word};

#[path = "../../digest/residual.rs"]
mod residual;

use residual::{INPUTS, OUTPUTS};

const ROWS: usize = 8;

pub struct Input<'a> {
    tensors: &'a [Tensor<u32>],
    layers: &'a [Layer<'a, u32>],
    graph: Graph<'a, u32>,
    effort: u64,
}

pub struct Buffers<'a> {
    arena: &'a mut [Word],
}

probes! { |input, out|
    graph "Graph" ("{} layers", input.layers.len()) =>
        Graph::new(input.tensors, input.layers, INPUTS, OUTPUTS)?.layers().len();
    stream "Stream" ("{} layers of {} rows, effort {}", input.layers.len(), input.tensors[0].rows(), input.effort) =>
        Stream::new(&input.graph).effort(input.effort).solve(&mut *out.arena)?.iter()
            .filter_map(|step| step.rows(0)?.get(0).and(step.output(0))).map(|bytes| bytes.end as usize).max().unwrap_or(0);
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let mut arena = [[Word::ZERO; Stream::arena_bound(3 * ROWS + 1, 3 * ROWS)]; SCALE];
    let rows = ROWS * SCALE;
    let tensors = &[(rows, 24), (rows, 128), (rows, 128), (1, 16)]
        .map(|(rows, bytes)| Tensor::new(rows, bytes));
    let layers = &residual::layers(64);
    measure(
        &Input {
            tensors,
            layers,
            graph: Graph::new(tensors, layers, INPUTS, OUTPUTS)?,
            effort: 100_000 * SCALE as u64,
        },
        &mut Buffers {
            arena: arena.as_flattened_mut(),
        },
    );
    Ok(())
}
