//! The library's public operations, in a file for each area.

mod base;
mod checkpoint;
mod families;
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

use tileplan::Int;

use crate::selection::{selects, selects_any};

const AREA: Option<&str> = option_env!("TILEPLAN_AREA");

macro_rules! areas {
    ($($(#[$gate:meta])? $area:ident),+) => {
        const _: () = assert!(selects_any(AREA, &[$($(#[$gate])? stringify!($area)),+]), "no such TILEPLAN_AREA");

        /// The operations that do not depend on an integer type.
        pub fn link_untyped() {
            $($(#[$gate])? if const { selects(AREA, stringify!($area)) } {
                $area::link_untyped();
            })+
        }

        pub fn link<T: Int>() {
            $($(#[$gate])? if const { selects(AREA, stringify!($area)) } {
                $area::link::<T>();
            })+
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
