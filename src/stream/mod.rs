//! Runs a network row by row, in less memory than its layers need whole.
//!
//! A runtime that finishes each layer before the next holds whole tensors. But a convolution needs
//! only a few rows of its input for each row of its output. If layers take turns, and each row is a
//! buffer of its own, most tensors never exist whole. Nothing is computed twice, so the results are
//! the same to the bit.
//!
//! [`Stream`] takes a [`Graph`](crate::graph::Graph), and gives the order of its steps and the place
//! of every row. Buffers that are alive together share no byte, so a step's output never overlaps
//! what it reads.
//!
//! A tensor is *solid*, which means one buffer with its rows packed, if it is an output of the graph,
//! if a step reads all of it, or if a fold or a whole layer writes it. An input's rows are always
//! packed, so one copy fills it, but they are reused as they die unless it is solid.
//!
//! # Example
//! ```
//! use tileplan::Word;
//! use tileplan::graph::{Graph, Layer, Read, Slide, Tensor};
//! use tileplan::stream::Stream;
//!
//! // A picture of 32 × 32 bytes, two convolutions to 8 channels, and their mean.
//! const SAME_3: Slide = Slide::new(3).before(1);
//! let tensors = [(32, 32u32), (32, 256), (32, 256), (1, 8)].map(|(rows, bytes)| Tensor::new(rows, bytes));
//! static LAYERS: [Layer<u32>; 3] = [
//!     Layer::rows(&[Read::rows(0, SAME_3)], &[1]),
//!     Layer::rows(&[Read::rows(1, SAME_3)], &[2]),
//!     Layer::fold(&[Read::each_row(2)], &[3]).scratch(32).whole_scratch(0),
//! ];
//! let graph = Graph::new(&tensors, &LAYERS, &[0], &[3])?;
//!
//! let mut arena = vec![Word::ZERO; Stream::arena_bound(97, 96)];
//! let plan = Stream::new(&graph).capacity(2560).solve(&mut arena[..])?;
//! assert!(plan.peak() <= 2560 && plan.whole_peak() == 16_384);
//!
//! let mut memory = [0u8; 2560];
//! plan.input(0).unwrap().slice_mut(&mut memory)?.fill(1);
//! for step in &plan {
//!     let rows = step.rows(0).unwrap();
//!     println!("layer {} reads {rows:?} and writes {:?}", step.layer(), step.output(0));
//! }
//! assert_eq!(plan.output(0).unwrap().len(), 8);
//! # Ok::<(), tileplan::Error>(())
//! ```

mod buffers;
mod cuts;
mod planner;
mod search;
mod step;
mod streamed;
mod tables;
mod walk;

pub use planner::Stream;
pub use step::{StepRows, StreamStep};
pub use streamed::{StreamBuffer, StreamBuffers, Streamed};
