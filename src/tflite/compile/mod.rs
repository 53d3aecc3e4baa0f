//! Compiles a model to a program.

#[allow(dead_code)]
mod conv;
#[allow(dead_code)]
mod requantize;
