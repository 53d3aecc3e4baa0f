//! Tensors on a mesh of devices, and the moves from one sharding to another.
//!
//! A [`Mesh`] arranges the devices. A [`Sharding`] gives each a [`Block`](crate::layout::Block) of
//! a tensor, by a list of [`Cut`]s. [`Reshard`] lists what each device must send and receive to go
//! from one sharding to another. Nothing here needs an arena or a table.
//!
//! ```
//! use tileplan::shard::{Cut, Mesh, MeshAxis, Reshard, Sharding, TensorAxis};
//!
//! let (shape, mesh) = ([6, 8], Mesh::new(&[2])?);
//! let rows = Sharding::<u32, 2>::new(&shape, mesh, &[Cut::chunk(TensorAxis(0), MeshAxis(0))])?;
//! let columns = Sharding::new(&shape, mesh, &[Cut::chunk(TensorAxis(1), MeshAxis(0))])?;
//! assert_eq!(columns.block(1)?.intervals(), [0..6, 4..8]);
//!
//! for step in Reshard::new(&rows, &columns)?.incoming(1)? {
//!     let from = rows.local_view(step.sender)?.block(&step.source)?;
//!     let to = columns.local_view(step.receiver)?.block(&step.destination)?;
//!     assert_eq!([from.shape(), to.shape()], [[3, 4]; 2]);
//! }
//! # Ok::<(), tileplan::Error>(())
//! ```

mod best_mesh;
mod cut;
mod fused;
mod incoming;
mod level;
mod mesh;
mod moves;
mod outgoing;
mod owners;
mod reshard;
mod sharding;
mod walk;

pub use cut::{Cut, MeshAxis, Rule, TensorAxis};
pub use fused::{fused_len, fused_views};
pub use incoming::Incoming;
pub use mesh::Mesh;
pub use moves::{Involving, Moves};
pub use outgoing::Outgoing;
pub use owners::Owners;
pub use reshard::{Move, Reshard};
pub use sharding::Sharding;

use crate::num::Num;

/// A device's number, or a count of devices or pieces. All are at most a mesh's size.
type Count = Num<usize>;
