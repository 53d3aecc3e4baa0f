//! Which elements each tile holds, and the check that each is held once.

mod check;
mod computed;
mod lists;
mod one_length;
mod one_tile;
mod pairing;
mod stored;
mod survey;
mod tally;
mod verdict;

pub use check::MappingCheck;
pub use computed::linear_mapping;
pub use lists::Mapping;
pub(super) use lists::{
    IntervalLists, Place, copy_whatever_is_borrowed, visit_batches, visit_intervals,
};
pub(super) use one_tile::OneTile;
pub use one_tile::TileElements;
pub(super) use survey::{Entry, Survey};
