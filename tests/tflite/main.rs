//! Reading, lowering and planning TensorFlow Lite files.
#![cfg(feature = "tflite")]

#[allow(dead_code, reason = "only the models are used here")]
#[path = "../kernels/cases.rs"]
mod cases;
mod damage;
mod lowering;
mod offline;
mod reading;
mod refusals;
mod rows;
mod sketch;

use tileplan::stream::Stream;
use tileplan::tflite::{Inputs, Model, ModelError};

const DIGITS: &[u8] = include_bytes!("../data/models/digits.tflite");
const GESTURES: &[u8] = include_bytes!("../data/models/gestures.tflite");
const WRONG_SHAPES: &[u8] = include_bytes!("../data/models/wrong_shapes.tflite");

fn peak(file: &[u8], inputs: Inputs) -> Result<u32, ModelError> {
    let network = Model::read(file)?.lower(inputs)?;
    let layers = network.layers();
    let stream = Stream::new(&network.graph(&layers)?).effort(0);
    Ok(stream.solve(Vec::new())?.peak())
}
