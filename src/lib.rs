#![doc = include_str!("overview.md")]
#![no_std]
#![cfg_attr(not(feature = "kernels"), forbid(unsafe_code))]
#![deny(unsafe_code)]
#![warn(
    missing_docs,
    missing_debug_implementations,
    clippy::missing_errors_doc,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use
)]
#![cfg_attr(
    not(test),
    deny(
        clippy::arithmetic_side_effects,
        clippy::expect_used,
        clippy::float_arithmetic,
        clippy::indexing_slicing,
        clippy::panic,
        clippy::unreachable,
        clippy::unwrap_used
    )
)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod error;
mod int;
mod interval;
mod num;
mod search;
mod storage;
mod target;
mod text;
mod word;

pub mod checkpoint;
#[doc(hidden)]
pub mod const_table;
pub mod graph;
#[cfg(feature = "kernels")]
pub mod kernels;
pub mod layout;
pub mod matrix;
pub mod placement;
pub mod program;
pub mod regions;
pub mod shard;
pub mod sparse;
pub mod split;
pub mod stream;
#[cfg(feature = "tflite")]
pub mod tflite;
pub mod tiling;
pub mod transfer;

pub use error::{Argument, Error, Quantity};
pub use int::Int;
pub use interval::{Interval, Intervals};
pub use storage::{Arena, Iter, Plan, PlanOf};
pub use word::Word;
pub use {heapless, rand_core};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/bare-metal.md")]
#[doc = include_str!("../docs/migrating.md")]
#[doc = include_str!("../docs/checkpoints.md")]
#[doc = include_str!("../docs/placement.md")]
#[doc = include_str!("../docs/sharding.md")]
#[doc = include_str!("../docs/tiling.md")]
#[doc = include_str!("../docs/transfers.md")]
struct ManualExamples;

#[cfg(all(doctest, feature = "tflite"))]
#[doc = include_str!("../docs/firmware.md")]
#[doc = include_str!("../docs/program.md")]
#[doc = include_str!("../docs/streaming.md")]
struct ModelExamples;

/// The traits whose methods most programs call: `use tileplan::prelude::*`.
pub mod prelude {
    pub use crate::Plan;
    pub use crate::layout::Layout;
    pub use crate::split::Split;
}
