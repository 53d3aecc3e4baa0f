//! TensorFlow Lite models.

// This module runs on a host. Reading checks every index and bounds every length.
#![allow(
    clippy::arithmetic_side_effects,
    clippy::float_arithmetic,
    clippy::indexing_slicing
)]
#![allow(dead_code)]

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

#[allow(unused_imports)]
pub use compile::*;
pub use error::ModelError;
pub use lower::{Inputs, Network, Source};
pub use model::Model;
pub use tensor::Tensor;
