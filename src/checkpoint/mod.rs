//! Which activations to keep for the backward pass, and which to compute again.
//!
//! A network is a [`Chain`] of steps, and a plan cuts it into non-empty segments. The forward pass
//! keeps only each segment's last output. The backward pass computes one segment at a time again,
//! and holds all of that segment's outputs at once. [`Chain::score`] gives a plan's peak memory
//! and its recompute.
//!
//! [`LeastPeak`] and [`WithinBudget`] find the optimum. [`Decreasing`] and [`Weighted`] are
//! PopART's rules of thumb, which need no working memory.

mod chain;
mod decreasing;
mod frontiers;
mod least_peak;
mod optimum;
mod weighted;
mod within_budget;

pub use chain::{Chain, Score};
pub(crate) use decreasing::DEFAULT_TAPER;
pub use decreasing::Decreasing;
pub use least_peak::LeastPeak;
pub use optimum::Optimum;
pub use weighted::{Weighted, WeightedSegments};
pub use within_budget::WithinBudget;
