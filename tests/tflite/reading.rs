use tileplan::tflite::{Model, ModelError};

use crate::sketch::{Sketch, code, element};
use crate::{DIGITS, GESTURES, WRONG_SHAPES};

fn output_shapes(sketch: &Sketch) -> Result<Vec<Vec<usize>>, ModelError> {
    let file = sketch.file();
    let model = Model::read(&file)?;
    let outputs = model.outputs().iter();
    Ok((outputs.map(|&at| model.tensors()[at].shape().to_vec())).collect())
}

fn refusal(sketch: &Sketch) -> String {
    let message = output_shapes(sketch).unwrap_err().to_string();
    assert!(!message.contains('\n'), "{message}");
    message
}

fn one_operator(code: i32, input: &[i32], output: &[i32]) -> Sketch {
    let mut sketch = Sketch::default();
    let x = sketch.input(&input.iter().map(|len| len.abs()).collect::<Vec<_>>());
    sketch.at(x).signature = input.to_vec();
    sketch.apply(code, &[x], output);
    sketch
}

#[test]
fn describes_the_inputs_and_outputs() {
    let model = Model::read(GESTURES).unwrap();
    let input = &model.tensors()[model.inputs()[0]];
    assert_eq!((input.shape(), input.bytes()), (&[1, 256, 6][..], 6144));
    assert_eq!(
        (input.element_type(), input.quantization()),
        ("FLOAT32", None)
    );

    let model = Model::read(DIGITS).unwrap();
    let scores = &model.tensors()[model.outputs()[0]];
    assert_eq!(scores.quantization(), Some((1.0 / 256.0, -128)));
}

#[test]
fn reads_a_file_at_any_address() {
    let shifted = [&[0], DIGITS].concat();
    assert_eq!(Model::read(&shifted[1..]).unwrap().tensors().len(), 25);
}

#[test]
fn names_a_foreign_or_cut_file() {
    for foreign in [&b""[..], b"PK\x03\x04 an archive", b"\x89HDF\r\n\x1a\n"] {
        assert_eq!(Model::read(foreign).unwrap_err(), ModelError::Foreign);
    }
    for len in (8..DIGITS.len() - 8).step_by(97) {
        let cut = Model::read(&DIGITS[..len]);
        assert!(matches!(cut, Err(ModelError::Damaged(_))), "{len}");
    }
}

#[test]
fn works_out_the_batch_inside_a_dilated_convolution() {
    let model = Model::read(WRONG_SHAPES).unwrap();
    let shapes = [25, 26, 27].map(|at| model.tensors()[at].shape());
    assert_eq!(shapes, [[4, 14, 17, 16], [4, 12, 15, 16], [1, 23, 30, 16]]);
}

#[test]
fn works_out_a_size_that_is_computed_from_a_shape() {
    let mut sketch = Sketch::default();
    let x = sketch.input(&[1, 6, 5, 3]);
    let shape = sketch.apply(code::SHAPE, &[x], &[4]);
    let [begin, end, step] = [1, -1, 1].map(|value| sketch.integers(&[value]));
    let size = sketch.apply(code::STRIDED_SLICE, &[shape, begin, end, step], &[2]);
    let doubled = sketch.apply(code::ADD, &[size, size], &[2]);
    for tensor in [shape, size, doubled] {
        sketch.at(tensor).element = element::INT32;
    }
    let y = sketch.apply(
        code::RESIZE_NEAREST_NEIGHBOR,
        &[x, doubled],
        &[-1, -1, -1, 3],
    );
    sketch.apply(code::RELU, &[y], &[-1, -1, -1, 3]);
    assert_eq!(output_shapes(&sketch).unwrap(), [[1, 12, 10, 3]]);

    sketch.last().code = code::CUSTOM;
    assert!(refusal(&sketch).contains("batch_size=1"));
}

#[test]
fn works_out_the_steps_of_an_unrolled_sequence() {
    for (shape, axis) in [([2, 3, 5], 0), ([3, 2, 5], -2)] {
        let mut sketch = one_operator(code::UNPACK, &shape, &[-1, 5]);
        sketch.tensors.push(sketch.tensors[1].clone());
        sketch.outputs.push(2);
        sketch.last().outputs.push(2);
        sketch.last().options = (64, vec![2, axis]);
        assert_eq!(output_shapes(&sketch).unwrap(), [[3, 5]; 2]);
    }
}

#[test]
fn trusts_an_open_batch_and_no_other_guess() {
    let custom = one_operator(code::CUSTOM, &[-1, 8], &[-1, 4]);
    assert_eq!(output_shapes(&custom).unwrap(), [[1, 4]]);
    for sketch in [
        one_operator(code::RELU, &[1, -1, 3], &[1, -1, 3]),
        one_operator(code::CUSTOM, &[-1, 8], &[-1, -1]),
        one_operator(code::CUSTOM, &[1, 8], &[-1, 4]),
        one_operator(code::CUSTOM, &[], &[1, 8]),
        one_operator(code::SVDF, &[1, 8], &[]),
        one_operator(code::WHERE, &[-1, 8], &[-1, 2]),
        one_operator(code::RESHAPE, &[-1, 8], &[-1, 4]),
    ] {
        assert!(refusal(&sketch).contains("batch_size=1"), "{sketch:?}");
    }
}

#[test]
fn sizes_a_detectors_outputs_from_its_options() {
    let mut sketch = one_operator(code::CUSTOM, &[1, 100, 4], &[]);
    assert!(refusal(&sketch).contains("without that operator"));
    let outputs = [
        sketch.outputs[0],
        sketch.tensor(&[]),
        sketch.tensor(&[]),
        sketch.tensor(&[]),
    ];
    // Python's flexbuffers.Dumps({"max_classes_per_detection": 2, "max_detections": 300}).
    let options = b"max_classes_per_detection\x00max_detections\x00\
        \x02\x2a\x11\x02\x00\x01\x00\x02\x00\x02\x00\x2c\x01\x05\x05\x06\x25\x01";
    sketch.last().custom = ("TFLite_Detection_PostProcess", options.to_vec());
    (sketch.last().outputs, sketch.outputs) = (outputs.to_vec(), outputs.to_vec());
    let expected = [&[1, 600, 4][..], &[1, 600], &[1, 600], &[1]];
    assert_eq!(output_shapes(&sketch).unwrap(), expected);
}

#[test]
fn names_what_is_wrong_with_a_model() {
    let check = |change: fn(&mut Sketch), expected: &str| {
        let mut sketch = one_operator(code::RELU, &[1, 8], &[1, 8]);
        change(&mut sketch);
        assert!(refusal(&sketch).contains(expected), "{}", refusal(&sketch));
    };
    check(
        |s| s.at(1).shape[1] = 4,
        "[1, 4], but its RELU gives [1, 8]",
    );
    check(|s| s.at(0).shape = vec![1 << 16; 2], "smaller input");
    check(|s| s.at(0).shape = vec![1, -8], "negative length");
    check(|s| s.at(1).element = element::STRING, "STRING");
    check(|s| s.last().inputs[0] = 2, "tensor 2 does not exist");
    check(|s| s.last().outputs[0] = 0, "after its first use");
    check(|s| s.inputs.clear(), "has no data");
    check(|s| s.at(0).outside = Some((1 << 20, 8)), "cut short");
}
