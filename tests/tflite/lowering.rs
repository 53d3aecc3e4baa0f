use tileplan::graph::LayerKind::{Fold, Rows, Whole};
use tileplan::stream::Stream;
use tileplan::tflite::{Inputs, Model, ModelError, Network, Source};

use crate::sketch::{Sketch, code, element};
use crate::{DIGITS, GESTURES, WRONG_SHAPES, peak};

fn lower(sketch: &Sketch, inputs: Inputs) -> Result<Network, ModelError> {
    Model::read(&sketch.file())?.lower(inputs)
}

fn tensors(network: &Network) -> Vec<(usize, u32)> {
    let layers = network.layers();
    let tensors = network.graph(&layers).unwrap().tensors().iter();
    tensors.map(|t| (t.rows(), t.row_bytes())).collect()
}

fn reshape(sketch: &mut Sketch, x: i32, shape: &[i32]) -> i32 {
    let target = sketch.integers(shape);
    sketch.apply(code::RESHAPE, &[x, target], shape)
}

#[test]
fn keras_models_stream() {
    let max_live = |file, inputs| {
        let network = Model::read(file).unwrap().lower(inputs).unwrap();
        let layers = network.layers();
        let stream = Stream::new(&network.graph(&layers).unwrap());
        let stream = stream.effort(0).without_tail();
        let plan = stream.solve(Vec::new());
        plan.unwrap().max_live()
    };
    for (file, whole, arriving) in [(DIGITS, 3304, 2784), (GESTURES, 6152, 480)] {
        assert!(max_live(file, Inputs::Whole) <= whole);
        assert!(max_live(file, Inputs::Arriving) <= arriving);
    }
    let both_sides_of_the_dilated_convolution = 4 * (14 * 17 + 12 * 15) * 16;
    assert!(peak(WRONG_SHAPES, Inputs::Arriving).unwrap() >= both_sides_of_the_dilated_convolution);
}

#[test]
fn layers_and_tensors_lead_back_to_the_model() {
    let model = Model::read(DIGITS).unwrap();
    let network = model.lower(Inputs::Arriving).unwrap();
    let layers = network.layers();
    let kinds: Vec<_> = layers.iter().map(|layer| layer.kind()).collect();
    assert_eq!(
        kinds,
        [Rows, Rows, Rows, Rows, Rows, Rows, Rows, Fold, Whole]
    );
    let about = |layer| (network.source(layer), network.name(layer));
    assert_eq!(about(0), (Some(Source::Arrival(0)), Some("input 0")));
    assert_eq!(
        about(7),
        (Some(Source::Operator(10)), Some("FULLY_CONNECTED #10"))
    );
    assert_eq!(about(9), (None, None));
    assert_eq!(
        (layers[7].scratch_bytes(), layers[7].whole_scratch_bytes()),
        (40, 0)
    );

    let (convolved, shape, flattened) = (18, 19, 22);
    let read = layers[7].reads()[0].tensor();
    assert_eq!(network.model_tensor(read), Some(convolved));
    assert_eq!(network.graph_tensor(flattened), Some(read));
    assert_eq!(network.graph_tensor(shape), None);
}

#[test]
fn a_flat_input_takes_the_rows_of_its_reshape() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1, 60]);
    let x = sketch.apply(code::RELU, &[x], &[1, 60]);
    let x = reshape(&mut sketch, x, &[1, 10, 6, 1]);
    sketch.apply(code::SOFTMAX, &[x], &[1, 10, 6, 1]);
    assert_eq!(
        tensors(&lower(&sketch, Inputs::Whole).unwrap()),
        [(10, 6); 3]
    );
}

#[test]
fn an_output_may_be_an_input_or_its_reshape() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1, 4, 6]);
    let y = reshape(&mut sketch, x, &[1, 24]);
    sketch.outputs = vec![x, y, y, sketch.weights(&[3])];
    for inputs in [Inputs::Whole, Inputs::Arriving] {
        assert_eq!(tensors(&lower(&sketch, inputs).unwrap()), [(4, 6)]);
        assert_eq!(peak(&sketch.file(), inputs), Ok(24));
    }
}

#[test]
fn packed_elements_have_one_row() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1, 5, 3]);
    sketch.at(x).element = element::INT4;
    sketch.apply(code::RELU, &[x], &[1, 5, 3]);
    let network = lower(&sketch, Inputs::Whole).unwrap();
    assert_eq!(tensors(&network), [(1, 8), (5, 3)]);
    assert_eq!(network.layers()[0].kind(), Whole);
}

#[test]
fn a_custom_operator_gets_its_workspace() {
    let mut sketch = Sketch::default();
    let (x, workspace) = (sketch.input(&[1, 4, 4]), sketch.tensor(&[100]));
    sketch.apply(code::CUSTOM, &[workspace, workspace, x], &[1, 4, 4]);
    sketch.last().custom.0 = "npu";
    assert_eq!(
        lower(&sketch, Inputs::Whole).unwrap().name(0),
        Some("npu #0")
    );
    assert_eq!(peak(&sketch.file(), Inputs::Whole), Ok(132));
}

#[test]
fn variables_are_left_out() {
    let mut sketch = Sketch::default();
    let (x, state) = (sketch.input(&[1, 8]), sketch.tensor(&[1, 1000]));
    sketch.at(state).variable = true;
    sketch.apply(code::SVDF, &[x, state], &[1, 4]);
    assert_eq!(peak(&sketch.file(), Inputs::Whole), Ok(12));
}

#[test]
fn layers_that_share_state_keep_their_order() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1, 8]);
    let handle = sketch.apply(code::VAR_HANDLE, &[], &[]);
    sketch.at(handle).element = element::RESOURCE;
    let old = sketch.apply(code::READ_VARIABLE, &[handle], &[1, 8]);
    sketch.apply(code::ASSIGN_VARIABLE, &[handle, x], &[]);
    sketch.last().outputs.clear();
    sketch.apply(code::ADD, &[old, x], &[1, 8]);

    let network = lower(&sketch, Inputs::Whole).unwrap();
    let [_, read, assign, _] = network.layers()[..] else {
        panic!("a layer is missing");
    };
    assert!((assign.reads().iter()).any(|r| read.writes().contains(&r.tensor())));
}

#[test]
fn a_call_has_room_for_the_other_subgraphs() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1, 8]);
    sketch.apply(code::RELU, &[x], &[1, 8]);
    sketch.subgraphs.push(sketch.clone());
    let refusal = |sketch: &Sketch| lower(sketch, Inputs::Whole).unwrap_err().to_string();
    assert!(refusal(&sketch).contains("one signature"));

    sketch.apply(code::CALL_ONCE, &[], &[]);
    sketch.last().outputs.clear();
    sketch.outputs = vec![1];
    let network = lower(&sketch, Inputs::Whole).unwrap();
    assert_eq!(network.layers()[1].whole_scratch_bytes(), 32);

    sketch.subgraphs[0].at(1).signature = vec![-1, 8];
    assert!(refusal(&sketch).contains("in subgraph 1"));
}
