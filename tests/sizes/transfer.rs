//! The sizes in `tileplan::transfer`.
