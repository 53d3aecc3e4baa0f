//! Random test inputs for sparse-dense matrix kernels, laid out as PopLibs' kernels read them.
//!
//! These planners make up inputs for tests and benchmarks. They do not partition a real sparse
//! matrix: to balance its rows, use [`Bottleneck`](crate::split::Bottleneck).
//!
//! A *sub-group* is the non-zeros of one rectangular part of the matrix, and has an id. A *bucket*
//! is the memory on one tile that holds several sub-groups. A kernel processes the sub-group with
//! one id and must skip the others, so a test needs both. [`Ids`] draws the ids, and [`Buckets`]
//! draws how many elements each sub-group has in each bucket, and in which order.
//!
//! The generator is the caller's: any [`rand_core::Rng`]. One stream of random numbers gives one
//! result on every target and in every integer type.

mod buckets;
mod ids;
mod random;
mod values;
mod vertex_type;

pub use buckets::{Bucket, Buckets, SolvedBuckets};
pub use ids::{Ids, SolvedIds};
pub use values::Values;
pub use vertex_type::VertexType;
