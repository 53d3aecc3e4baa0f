//! Regions from a layout: each tile's lines are listed, sorted by address and joined.

mod aliases;
mod job;
mod planners;
mod sweep;

pub use aliases::Aliases;
pub use planners::{Regions, RegionsByTile, Spans};
