//! Regions as they lie in an arena, and the lists that read them.

mod lists;
mod records;
mod solved;
mod table;
mod work;

pub use lists::{Region, RegionList, SpanList};
pub(super) use records::{Origin, Tile};
pub use solved::{SolvedRegions, SolvedSpans, SolvedTiles};
pub(super) use table::{Link, Table, Writer};
pub use work::{Work, Workload};
