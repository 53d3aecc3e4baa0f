//! Compiles a model to a program.
