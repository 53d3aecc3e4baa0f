//! Layers cut into blocks that fit local memory, with the least traffic.
//!
//! Describe a layer as a [`Nest`], and [`fit`](Nest::fit) it into a budget. The [`Tiling`] has a
//! [`Schedule`] that says what to load, wait for, compute and store. Each [`Step`] gives a
//! [`Piece`] of every operand, with its block, its padding and its slot in local memory.
//!
//! [`Window`] does the arithmetic of a kernel along one axis. [`Blocks`] is a plain grid of blocks,
//! and [`Overlapping`] covers an axis with intervals that overlap.
//!
//! # Example
//! ```
//! use tileplan::tiling::{Action, Kernel, Nest, OUTPUT};
//! use tileplan::transfer::Engine;
//!
//! // A 3 × 3 convolution of int8 from 16 channels to 32, with a bias of `i32`, in 16 KiB.
//! let kernels = [Kernel::new(3).stride(2).same(); 2];
//! let nest = Nest::<u32>::convolution(&[48, 48, 16], 32, &kernels, 1)?.bias(4)?.inner_grain(4)?;
//! let tiling = nest.fit(16 << 10)?;
//!
//! let (mut moved, mut computed) = (0, 0);
//! for action in tiling.schedule() {
//!     match action {
//!         Action::Load(piece) | Action::Store(piece) => {
//!             for descriptor in piece.transfers(&Engine::BCM2835)? {
//!                 moved += u64::from(descriptor.bytes());
//!             }
//!         }
//!         Action::Wait(piece) => assert!(piece.tag() < tiling.slot_count()),
//!         Action::Compute(step) => computed += step.operand(OUTPUT)?.bytes().len(),
//!     }
//! }
//! assert_eq!((moved, computed), (tiling.bytes_moved()?, nest.byte_len(OUTPUT)?));
//! # Ok::<(), tileplan::Error>(())
//! ```

mod admit;
mod blocks;
mod checks;
mod cost;
mod footprint;
mod kernel;
mod layers;
mod long;
mod loops;
mod nest;
mod operand;
mod overlapping;
mod piece;
mod schedule;
mod search;
mod set;
mod step;
mod taps;
mod tiled;
mod views;
mod window;

pub use blocks::Blocks;
pub use kernel::Kernel;
pub use layers::{
    ACCUMULATOR, BIAS, INPUT, OUTPUT, SECOND_INPUT, WEIGHTS, image, product, sequence,
};
pub use nest::Nest;
pub use operand::{Dimension, Operand, Role};
pub use overlapping::Overlapping;
pub use piece::Piece;
pub use schedule::{Action, Schedule};
pub use step::{Pieces, Step, Steps};
pub use taps::Taps;
pub use tiled::Tiling;
pub use window::{Reads, Window};
