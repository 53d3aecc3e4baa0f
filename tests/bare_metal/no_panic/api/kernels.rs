use tileplan::{Int, kernels};

pub fn link_untyped() {
    // The table holds each kernel's address, so each is compiled for every possible layer.
    core::hint::black_box(kernels::ALL);
}

#[allow(
    clippy::extra_unused_type_parameters,
    reason = "kernels have one integer type"
)]
pub fn link<T: Int>() {}
