//! Kernels for int8 networks.

#[allow(dead_code)]
mod requantize;
