//! The kernels that have weights, where a network spends nearly all its time.
//!
//! Their innermost loops exist twice, with the same signatures and results: in safe Rust, and in
//! Arm's DSP instructions. Functions are kept from inlining where that keeps the loops' values in
//! registers, or a set-up's values off the stack while the loops run.

mod block;
mod conv;
mod dense;
mod depthwise;
#[cfg_attr(tileplan_dsp, path = "dsp.rs")]
mod loops;
mod product;
mod three_by_three;

pub use conv::CONV;
pub use dense::DENSE;
pub use depthwise::DEPTHWISE;

use crate::program::{ElementType, Layer};

#[inline(never)]
fn is_packed_int8(layer: &Layer<'_>) -> bool {
    !layer.is_plain()
        && layer.input_unchecked(0).element_type() == ElementType::Int8
        && layer.output().element_type() == ElementType::Int8
}
