//! Buckets for a sparse-dense matrix product.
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
