//! What a graph refuses, and the lifetimes of its whole layers.

mod support;

use support::entries;
use tileplan::Error;
use tileplan::graph::{Graph, Layer, LayerFault, Read, Slide, Tensor, TensorFault};
use tileplan::placement::Buffer;

const TENSOR: Tensor<i32> = Tensor::new(4, 10);

#[test]
fn a_bad_layer_is_named() {
    use LayerFault::*;
    let slide = |slide| [Read::rows(1, slide)];
    let (each, three) = (slide(Slide::new(1)), slide(Slide::new(3)));
    let zeros = [
        Slide::new(0),
        Slide::new(1).stride(0),
        Slide::new(1).repeat(0),
    ]
    .map(slide);
    let huge = slide(Slide::new(1).before(usize::MAX));
    let cases = [
        (Layer::rows(&zeros[0], &[2]), BadSlide),
        (Layer::rows(&zeros[1], &[2]), BadSlide),
        (Layer::rows(&zeros[2], &[2]), BadSlide),
        (Layer::rows(&huge, &[2]), BadSlide),
        (
            Layer::rows(&each, &[2]).scratch(-1).whole_scratch(0),
            NegativeScratch,
        ),
        (Layer::rows(&each, &[2]).whole_scratch(-1), NegativeScratch),
        (Layer::rows(&each, &[3]), NoSuchTensor),
        (Layer::whole(const { &[Read::all(3)] }, &[2]), NoSuchTensor),
        (Layer::rows(&each, &[]), NotOneOutput),
        (Layer::rows(&each, &[2, 2]), NotOneOutput),
        (Layer::fold(&three, &[2]), NotRowForRow),
        (Layer::fold(&[], &[2]), NotRowForRow),
        (Layer::fold(const { &[Read::all(1)] }, &[2]), NotRowForRow),
        (
            Layer::fold(const { &[Read::each_row(1); 2] }, &[2]),
            NotRowForRow,
        ),
        (Layer::whole(&each, &[2]), SlideOnWhole),
        (Layer::whole(const { &[Read::all(2)] }, &[2]), ReadsTooEarly),
    ];
    for (bad, fault) in cases {
        let layers = [Layer::rows(&[], &[1]), bad];
        let refused = Graph::new(&[TENSOR; 3], &layers, &[0], &[2]);
        assert_eq!(refused, Err(Error::BadLayer { layer: 1, fault }), "{bad:?}");
    }
}

#[test]
fn a_bad_tensor_is_named() {
    use TensorFault::*;
    let layers = [Layer::whole(&[], &[0])];
    let cases: [(_, &[usize], &[usize], _, _); 10] = [
        (Tensor::new(0, 10), &[1], &[], 1, Empty),
        (Tensor::new(4, 0), &[1], &[], 1, Empty),
        (Tensor::new(4, -1), &[1], &[], 1, Empty),
        (Tensor::new(2, 1 << 30), &[1], &[], 1, TooLarge),
        (
            Tensor::new(Graph::MAX_ROWS as usize - 3, 1),
            &[1],
            &[],
            1,
            TooManyRows,
        ),
        (TENSOR, &[1, 2], &[], 2, Missing),
        (TENSOR, &[1], &[2], 2, Missing),
        (TENSOR, &[], &[1], 1, NeverWritten),
        (TENSOR, &[1, 1], &[], 1, WrittenTwice),
        (TENSOR, &[0, 1], &[], 0, WrittenTwice),
    ];
    for (second, inputs, outputs, tensor, fault) in cases {
        let refused = Graph::new(&[TENSOR, second], &layers, inputs, outputs).map(drop);
        assert_eq!(refused, Err(Error::BadTensor { tensor, fault }));
    }
}

#[test]
fn steps_have_a_limit_of_their_own() {
    let tensors = [Tensor::new(Graph::MAX_ROWS as usize / 2, 1u32)];
    let layers = [Layer::fold(const { &[Read::each_row(0)] }, &[]); 3];
    assert!(Graph::new(&tensors, &layers[..2], &[0], &[]).is_ok());
    let refused = Graph::new(&tensors, &layers, &[0], &[]).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "layer 2 takes the graph past its limit of 1,048,576 steps"
    );
}

#[test]
fn a_fault_is_found_anywhere_in_a_long_graph() {
    let (tensors, numbers) = (vec![TENSOR; 600], Vec::from_iter(0..600));
    let reads = Vec::from_iter(numbers.iter().map(|&tensor| [Read::all(tensor)]));
    let chain = Vec::from_iter(
        (1..600).map(|tensor| Layer::whole(&reads[tensor - 1], &numbers[tensor..=tensor])),
    );
    assert!(Graph::new(&tensors, &chain, &[0], &[599]).is_ok());
    for layer in [0, 254, 255, 511, 597] {
        let mut swapped = chain.clone();
        swapped.swap(layer, layer + 1);
        let fault = LayerFault::ReadsTooEarly;
        assert_eq!(
            Graph::new(&tensors, &swapped, &[0], &[599]),
            Err(Error::BadLayer { layer, fault })
        );
    }
    let refused = Graph::new(&tensors, &chain[..598], &[0], &[]).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "tensor 599 is neither an input nor written by a layer"
    );
}

#[test]
fn lifetimes_keep_inputs_from_the_start_and_outputs_to_the_end() {
    static LAYERS: [Layer<i32>; 3] = [
        Layer::rows(&[], &[1]).scratch(5),
        Layer::whole(&[Read::all(0)], &[2, 3]),
        Layer::fold(&[Read::each_row(2)], &[4])
            .scratch(7)
            .whole_scratch(0),
    ];
    let graph = Graph::new(&[TENSOR; 5], &LAYERS, &[0], &[1, 4]).unwrap();
    let tensors = [0..2, 0..3, 1..3, 1..2, 2..3].map(|steps| Buffer::new(40, steps));
    let scratch = [
        Buffer::new(5, 0..1),
        Buffer::new(0, 1..2),
        Buffer::new(0, 2..3),
    ];
    assert_eq!(
        entries(&graph.lifetimes()),
        [&tensors[..], &scratch].concat()
    );
}
