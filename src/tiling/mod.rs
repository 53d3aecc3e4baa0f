//! Layers cut into blocks that fit local memory, with little traffic.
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
//! const ENGINE: Engine<1> = Engine::STM32H7_MDMA.align(4);
//!
//! // A 3 × 3 convolution of int8 from 3 channels to 8, with three `i32`s for each, in 4 KiB.
//! let kernels = [Kernel::new(3).stride(2).same(); 2];
//! let nest = Nest::<u32, 4, 7>::convolution(&[96, 96, 3], 8, &kernels, 1)?.quantised()?;
//! let tiling = nest.engine(&ENGINE)?.fit(4 << 10)?;
//!
//! let (mut moved, mut computed) = (0, 0);
//! for action in tiling.schedule() {
//!     match action {
//!         Action::Load(piece) | Action::Store(piece) => {
//!             for descriptor in piece.transfers(&ENGINE)? {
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
mod cuts;
mod extras;
mod fit;
mod footprint;
mod grid;
mod kernel;
mod layers;
mod long;
mod loops;
mod nest;
mod operand;
mod orders;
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
    ACCUMULATOR, BIAS, INPUT, MULTIPLIER, OUTPUT, SECOND_INPUT, SHIFT, WEIGHTS, image, product,
    sequence,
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
