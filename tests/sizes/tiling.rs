//! The sizes in `tileplan::tiling`.
