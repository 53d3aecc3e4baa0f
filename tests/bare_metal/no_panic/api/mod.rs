//! The library's public operations, a file for each of its modules.

mod base;
mod checkpoint;
mod families;
mod layout;
mod matrix;
mod regions;
mod sparse;
mod split;

use tileplan::Int;

/// The operations that do not depend on an integer type.
pub fn link_untyped() {
    base::link_untyped();
    checkpoint::link_untyped();
    sparse::link_untyped();
    split::link_untyped();
}

pub fn link<T: Int>() {
    base::link::<T>();
    checkpoint::link::<T>();
    layout::link::<T>();
    matrix::link::<T>();
    regions::link::<T>();
    sparse::link::<T>();
    split::link::<T>();
}
