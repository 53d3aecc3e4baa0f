//! The sizes in `tileplan::shard`.
