//! The kernels that have weights, where a network spends nearly all its time.
//!
//! Their innermost loops exist twice, with the same signatures and results: in safe Rust, and in
//! Arm's DSP instructions.

mod block;
mod conv;
mod dense;
mod depthwise;
#[cfg_attr(all(tileplan_dsp, not(tileplan_plain)), path = "dsp.rs")]
mod loops;
mod product;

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
