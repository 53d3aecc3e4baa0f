//! Kernels for int8 networks.

#[allow(dead_code)]
mod requantize;
mod weighted;

pub use weighted::{CONV, DENSE, DEPTHWISE};
