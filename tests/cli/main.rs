//! The `tileplan` command, run as a user runs it.
#![cfg(feature = "cli")]

#[allow(dead_code, reason = "the kernels' tests use the rest")]
#[path = "../kernels/cases.rs"]
mod cases;
mod checkpoint;
mod compile;
#[path = "../support/examples.rs"]
mod examples;
mod files;
#[path = "../model/mod.rs"]
mod model;
mod place;
mod run;
mod shard;
mod stored;
mod stream;
mod tables;
