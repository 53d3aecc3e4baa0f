//! A network as tensors and layers, for the planners of its memory.
//!
//! A [`Tensor`] is some rows of bytes, and a [`Layer`] says which rows of which tensors each of its
//! steps reads. What a layer computes does not matter here, and weights and other constants are left
//! out. A [`Graph`] borrows the lists and checks them once. Give it to
//! [`Stream`](crate::stream::Stream) to run the layers row by row, or give its
//! [`lifetimes`](Graph::lifetimes) to [`Placement`](crate::placement::Placement) to run them whole.
//!
//! # Example
//! A residual block over 32 rows of 256 bytes.
//!
//! ```
//! use tileplan::graph::{Graph, Layer, Read, Slide, Tensor};
//! use tileplan::placement::Placement;
//! use tileplan::{Word, prelude::*};
//!
//! const SAME_3: Slide = Slide::new(3).before(1);
//! static TENSORS: [Tensor<u32>; 4] = [Tensor::new(32, 256); 4];
//! static LAYERS: [Layer<u32>; 3] = [
//!     Layer::rows(&[Read::rows(0, SAME_3)], &[1]),
//!     Layer::rows(&[Read::rows(1, SAME_3)], &[2]),
//!     Layer::rows(&[Read::each_row(0), Read::each_row(2)], &[3]),
//! ];
//! let graph = Graph::new(&TENSORS, &LAYERS, &[0], &[3])?;
//!
//! let buffers = graph.lifetimes().to_heapless::<_, 7>()?;
//! assert_eq!(buffers[0].lifetime(), 0..3);
//! let placed = Placement::new(&buffers)?.solve([Word::ZERO; Placement::arena_bound(7)])?;
//! assert_eq!(placed.peak(), 3 * 32 * 256);
//! # Ok::<(), tileplan::Error>(())
//! ```

mod check;
mod layer;
mod lifetimes;
mod network;
mod read;
mod tensor;

pub use crate::error::{LayerFault, TensorFault};
pub use layer::{Layer, LayerKind};
pub use lifetimes::Lifetimes;
pub use network::Graph;
pub use read::{Read, Slide};
pub use tensor::Tensor;
