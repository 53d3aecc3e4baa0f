//! Offsets for buffers that share one block of memory.
//!
//! A network's tensors are not all needed at once. Give each a [`Buffer`], which says when it is
//! alive, and a planner gives each an offset. Buffers that are alive together share no byte, and
//! the highest end, the *peak*, is as low as the planner can make it.
//!
//! | Planner | Does | Suits |
//! | --- | --- | --- |
//! | [`Placement`] | searches for the least peak, or for one within a capacity | a host, a build script or a larger chip |
//! | [`FirstFit`] | the same at its lowest effort, without the search's code or memory | a small chip at start-up, or a very long list |
//!
//! Neither ends above [the greedy rule](Placed::greedy_peak) of TensorFlow Lite Micro.
//! [`PlacementCheck`] checks offsets that come from elsewhere.
//!
//! # Example
//! A residual block, whose input is read again by the last step.
//!
//! ```
//! use tileplan::Word;
//! use tileplan::placement::{Buffer, Placement};
//!
//! let mut buffers = [64u32, 96, 64, 64].map(Buffer::unused);
//! // The tensors that each step reads or writes.
//! let steps: [&[usize]; 3] = [&[0, 1], &[1, 2], &[0, 2, 3]];
//! for (step, tensors) in steps.into_iter().enumerate() {
//!     for &tensor in tensors {
//!         buffers[tensor].use_at(step);
//!     }
//! }
//!
//! let mut arena = [Word::ZERO; Placement::arena_bound(4)];
//! let placed = Placement::new(&buffers)?.solve(&mut arena)?;
//! assert_eq!((placed.peak(), placed.is_optimal()), (224, true));
//!
//! let mut memory = [0u8; 224];
//! for bytes in &placed {
//!     bytes.slice_mut(&mut memory)?.fill(0);
//! }
//! # Ok::<(), tileplan::Error>(())
//! ```

mod budget;
mod buffer;
mod bytes;
mod check;
mod first_fit;
mod items;
mod passes;
mod placed;
mod planner;
mod search;

pub use budget::Progress;
pub use buffer::Buffer;
pub use check::PlacementCheck;
pub use first_fit::FirstFit;
pub use placed::{Offsets, Placed};
pub use planner::Placement;
pub(crate) use {buffer::BufferList, planner::place_list};
