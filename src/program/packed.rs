//! What the compiler and this crate's kernels must agree on about packed weights.
//!
//! Stored programs rely on these, so they are part of the format.

use super::Filter;

/// The output channels of a full block.
pub(crate) const LANES: usize = 4;

/// A block starts with four biases, four mantissas, and a word of four shifts.
pub(crate) const HEAD_WORDS: usize = 9;

/// The most rows of taps that the depthwise kernel takes.
pub(crate) const DEPTHWISE_ROWS: usize = 16;

/// The bytes of stack in which a convolution gathers taps, so that a small one needs no scratch.
pub(crate) const PATCH_STACK: usize = 128;

/// Whether each output of a convolution reads whole words that lie side by side in its input.
pub(crate) const fn lies_together(filter: &Filter, group_inputs: usize) -> bool {
    matches!((filter.size, filter.padding), ([1, 1], [0, 0])) && group_inputs.is_multiple_of(4)
}

/// The scratch of any other convolution, whose outputs read `depth` words each: room for the taps
/// of two pixels, since two share each load of a weight.
pub(crate) const fn patch_scratch(depth: usize, columns: usize) -> usize {
    let bytes = depth.saturating_mul(if columns == 1 { 4 } else { 8 });
    if bytes > PATCH_STACK { bytes } else { 0 }
}
