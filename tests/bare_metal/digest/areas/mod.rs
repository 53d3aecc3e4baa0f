//! Every planner, in a file for each area. `tests/no_alloc.rs` runs these too. Each file has:
//!
//! - `tour`, which logs one readable example of each planner;
//! - `sweep`, which runs planners on pseudo-random arguments.
//!
//! Both run in the micro:bit's 16 KiB of RAM, so keep a function's buffers under 10 KiB.

mod base;
mod checkpoint;
#[cfg(feature = "kernels")]
mod kernels;
mod layout;
mod matrix;
mod placement;
mod program;
mod regions;
mod shard;
mod sparse;
mod split;
mod stream;
mod tiling;
mod transfer;

use tileplan::{Error, Int};

use crate::sweep::Sweep;
use crate::tour::Tour;

type AreaTour = fn(&mut Tour) -> Result<(), Error>;
type AreaSweep<T> = fn(&mut Sweep<T>);

macro_rules! areas {
    ($($(#[$gate:meta])? $area:ident),+) => {
        pub const TOURS: &[(&str, AreaTour)] = &[$($(#[$gate])? (stringify!($area), $area::tour)),+];

        pub fn sweeps<T: Int>() -> [(&'static str, AreaSweep<T>); TOURS.len()] {
            [$($(#[$gate])? (stringify!($area), $area::sweep::<T>)),+]
        }
    };
}
areas!(
    base,
    split,
    matrix,
    layout,
    regions,
    checkpoint,
    sparse,
    shard,
    transfer,
    tiling,
    placement,
    stream,
    program,
    #[cfg(feature = "kernels")]
    kernels
);
