//! The `tileplan` command, run as a user runs it.
#![cfg(feature = "cli")]

mod checkpoint;
#[path = "../support/examples.rs"]
mod examples;
mod files;
#[path = "../model/mod.rs"]
mod model;
mod place;
mod shard;
mod stored;
mod tables;
