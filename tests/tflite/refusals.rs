//! What the compiler refuses, and what it says then.

use tileplan::tflite::{Compiled, Model, ModelError, Options};

use crate::WRONG_SHAPES;
use crate::sketch::{Sketch, code};

fn compile(file: &[u8]) -> Result<Compiled, ModelError> {
    Model::read(file)
        .unwrap()
        .compile(&Options::new().effort(0))
}

fn refusal(sketch: &Sketch) -> String {
    compile(&sketch.file()).unwrap_err().to_string()
}

fn resize(code: i32, batch: i32) -> Sketch {
    let mut sketch = Sketch::default();
    let inputs = [sketch.input(&[batch, 1, 1, 1]), sketch.integers(&[2, 2])];
    sketch.apply(code, &inputs, &[batch, 2, 2, 1]);
    sketch
}

#[test]
fn a_batch_has_at_most_1024_images() {
    let [most, more] = [1024, 1025].map(|batch| resize(code::RESIZE_NEAREST_NEIGHBOR, batch));
    assert_eq!(compile(&most.file()).unwrap().program().layer_count(), 1024);
    assert!(refusal(&more).contains("RESIZE_NEAREST_NEIGHBOR on a batch above 1,024"));
}

#[test]
fn a_keras_remedy_comes_with_its_operator_alone() {
    let remedies = |text: String| ["\"nearest\"", "Conv2DTranspose"].map(|r| text.contains(r));
    let mut sketch = resize(code::RESIZE_BILINEAR, 1);
    assert_eq!(remedies(refusal(&sketch)), [true, false]);
    let shape = [1, 2, 2, 1];
    let (size, filter) = (sketch.integers(&shape), sketch.weights(&[1; 4]));
    sketch.apply(code::TRANSPOSE_CONV, &[size, filter, 2], &shape);
    assert_eq!(remedies(refusal(&sketch)), [true, true]);
}

#[test]
fn a_dilated_convolution_streams_without_a_fixed_batch() {
    let compiled = compile(WRONG_SHAPES).unwrap();
    let mut layers = compiled.program().layers();
    assert!(layers.any(|layer| layer.filter().dilation == [2, 2]));
    assert!(compiled.peak() as u64 * 2 < compiled.whole_peak());
}

#[test]
fn interleaved_images_that_are_no_dilated_convolution_are_refused() {
    let interleaved = |padding: [i32; 4]| {
        let mut sketch = Sketch::default();
        let x = sketch.input(&[1, 6, 6, 1]);
        let [blocks, padding, crops] = [&[2, 2][..], &padding, &[0; 4]].map(|v| sketch.integers(v));
        let filter = sketch.weights(&[1, 2, 2, 1]);
        let batch = sketch.apply(
            code::SPACE_TO_BATCH_ND,
            &[x, blocks, padding],
            &[4, 4, 4, 1],
        );
        let y = sketch.apply(code::CONV_2D, &[batch, filter], &[4, 3, 3, 1]);
        sketch.last().options = (1, vec![1, 1, 1]);
        sketch.apply(code::BATCH_TO_SPACE_ND, &[y, blocks, crops], &[1, 6, 6, 1]);
        (sketch, batch)
    };
    // These sketches have no scales, so the convolution itself is always refused.
    let names_the_batch = |sketch: &Sketch| refusal(sketch).contains("SPACE_TO_BATCH_ND");
    let (same, batch) = interleaved([1; 4]);
    assert!(!names_the_batch(&same));
    assert!(names_the_batch(&interleaved([2, 0, 1, 1]).0));

    let (mut kept, mut read) = (same.clone(), same);
    kept.outputs.push(batch);
    read.apply(code::RELU, &[batch], &[4, 4, 4, 1]);
    assert!(names_the_batch(&kept) && names_the_batch(&read));
}
