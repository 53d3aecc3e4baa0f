//! The sizes in `tileplan::placement`.
