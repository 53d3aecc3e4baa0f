//! Regions from the whole tensor's: each is cut where the mapping's tiles meet.

mod cut;
mod planner;
mod tile_index;

pub use planner::RegionsFromSorted;
