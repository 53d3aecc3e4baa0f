//! The `tileplan` command.

fn main() {}
