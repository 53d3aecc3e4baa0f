//! DMA descriptors that copy one view to another within a real engine's limits.
//!
//! An [`Engine`] says what the hardware can do in one command. [`Transfers`] takes one and two
//! [views](crate::layout::View) of the same shape, and lists the [`Descriptor`]s for the copy.
//! Views count elements, and descriptors and engines count bytes.

mod axes;
mod copy;
mod descriptor;
mod engine;
mod fitting;
mod iter;
mod pair;
mod pieces;
mod presets;
mod rounds;
mod streak;
mod transfers;

pub use copy::DescriptorRuns;
pub use descriptor::{Descriptor, Loop};
pub use engine::{Engine, LoopLimit, Side};
pub use iter::TransfersIter;
pub use transfers::Transfers;
