use tileplan::Int;

pub fn link_untyped() {}

#[allow(clippy::extra_unused_type_parameters)]
pub fn link<T: Int>() {}
