//! Reading, lowering and planning TensorFlow Lite files.
#![cfg(feature = "tflite")]

mod damage;
mod lowering;
mod offline;
mod reading;
mod rows;
mod sketch;

use tileplan::Word;
use tileplan::stream::Stream;
use tileplan::tflite::{Inputs, Model, ModelError};

const DIGITS: &[u8] = include_bytes!("../data/models/digits.tflite");
const GESTURES: &[u8] = include_bytes!("../data/models/gestures.tflite");
const WRONG_SHAPES: &[u8] = include_bytes!("../data/models/wrong_shapes.tflite");

fn peak(file: &[u8], inputs: Inputs) -> Result<u32, ModelError> {
    let network = Model::read(file)?.lower(inputs)?;
    let layers = network.layers();
    let stream = Stream::new(&network.graph(&layers)?).effort(0);
    Ok(stream.solve(vec![Word::ZERO; stream.arena_len()])?.peak())
}
