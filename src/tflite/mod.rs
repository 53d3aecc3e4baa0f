//! Reads a TensorFlow Lite model on a host, and plans its memory.
//!
//! [`Model::read`] checks a file and works out every shape. From there:
//!
//! | To | Call |
//! | --- | --- |
//! | run it in firmware, with this crate's kernels | [`Model::compile`] |
//! | learn how little memory it can run in, or plan it for kernels of your own | [`Model::lower`], then [`Stream`](crate::stream::Stream) |
//! | keep TensorFlow Lite Micro, and give it better offsets | [`Model::buffers`], then [`Model::with_offline_plan`] |
//!
//! Planning works for every operator, and for every element type that has a fixed size. Constants
//! and variables are not in a plan. `docs/streaming.md` says how each operator is lowered.
//!
//! # Example
//! ```
//! use tileplan::tflite::{Inputs, Model};
//! use tileplan::stream::Stream;
//!
//! let model = Model::read(include_bytes!("../../examples/models/mnist.tflite"))?;
//! let input = &model.tensors()[model.inputs()[0]];
//! assert_eq!((input.element_type(), input.shape()), ("INT8", &[1, 28, 28, 1][..]));
//!
//! let network = model.lower(Inputs::Whole)?;
//! assert_eq!(network.name(0), Some("CONV_2D #0"));
//! let layers = network.layers();
//! let stream = Stream::new(&network.graph(&layers)?);
//! # let stream = stream.effort(0);
//! let plan = stream.solve(Vec::new())?;
//! assert!(u64::from(plan.peak()) < plan.whole_peak() / 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// This module runs on a host. Reading checks every index and bounds every length.
#![allow(
    clippy::arithmetic_side_effects,
    clippy::float_arithmetic,
    clippy::indexing_slicing
)]

mod compile;
mod error;
mod extend;
mod families;
mod lower;
mod model;
mod offline;
mod operator;
mod read;
#[allow(unsafe_code, warnings, clippy::all, clippy::pedantic, clippy::restriction)]
#[rustfmt::skip]
mod schema;
mod shapes;
mod tensor;

pub use compile::*;
pub use error::ModelError;
pub use lower::{Inputs, Network, Source};
pub use model::Model;
pub use tensor::Tensor;
