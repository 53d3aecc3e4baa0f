use tileplan::graph::{Graph, Layer, Read, Slide, Tensor};
use tileplan::stream::Stream;
use tileplan::{Error, Plan, Word};

static TENSORS: [Tensor<u16>; 3] = [Tensor::new(5, 8), Tensor::new(7, 8), Tensor::new(1, 8)];
static LAYERS: [Layer<u16>; 2] = [
    Layer::rows(&[Read::rows(0, Slide::new(3))], &[1]).scratch(4),
    Layer::fold(&[Read::each_row(1)], &[2]).scratch(4),
];

#[test]
fn arenas_and_tables() -> Result<(), Error> {
    let graph = Graph::new(&TENSORS, &LAYERS, &[0], &[2])?;
    let planner = Stream::new(&graph).without_tail();
    let plan = planner.solve([Word::ZERO; Stream::arena_bound(13, 14)])?;
    pinned! {
        Stream::arena_bound(0, 0) => 198,
        Stream::arena_bound(1001, 703) => 147_170,
        Stream::arena_bound(usize::MAX, 1) => usize::MAX,
        planner.arena_len() => 1796,
        graph.lifetimes().table_len() => 5,
        plan.buffers().table_len() => 21,
        plan.get(0).unwrap().rows(0).unwrap().table_len() => 3,
    }
    Ok(())
}
