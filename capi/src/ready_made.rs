//! The usual layers of a network as nests.

use tileplan::Error;
use tileplan::tiling::{Kernel, Nest};

use crate::layout::{TILEPLAN_MAX_RANK, axes};
use crate::nest::{RustNest, start, tileplan_nest};
use crate::pointer::{list, used};
use crate::status::{Fault, Outcome, status, tileplan_status};
use crate::window::tileplan_window;

/// Starts a nest from the shape and the kernels of `windows`, with `channels` innermost.
unsafe fn slide(
    nest: *mut tileplan_nest,
    windows: &[tileplan_window],
    channels: usize,
    make: impl FnOnce(&[usize], &[Kernel<usize>]) -> Result<RustNest, Error>,
) -> Outcome {
    // A convolution has two axes more than it has windows.
    const MOST: usize = TILEPLAN_MAX_RANK - 2;
    if windows.len() > MOST {
        return Err(Fault::Above("window_count", MOST));
    }
    let (mut shape, mut kernels) = ([channels; MOST + 1], [Kernel::new(1); MOST]);
    for ((len, kernel), window) in shape.iter_mut().zip(&mut kernels).zip(windows) {
        (*len, *kernel) = (window.len, window.kernel()?);
    }
    let kernels = used(&kernels, windows.len(), "window_count")?;
    let shape = used(&shape, windows.len().wrapping_add(1), "window_count")?;
    start(nest, make(shape, kernels))
}

/// Sets up `nest` as a convolution, with channels innermost and weights `[channels, taps..,
/// input_channels]`. Its axes are one for each window, the channels, and the input channels.
///
/// Keeps no pointer. `windows` may be null if empty. Threads may share `windows`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_convolution(
    nest: *mut tileplan_nest,
    windows: *const tileplan_window,
    window_count: usize,
    input_channels: usize,
    channels: usize,
    element_bytes: usize,
) -> tileplan_status {
    status(|| {
        slide(
            nest,
            list!(windows, window_count),
            input_channels,
            |shape, kernels| Nest::convolution(shape, channels, kernels, element_bytes),
        )
    })
}

/// Sets up `nest` as a convolution of each channel by itself, with weights `[taps.., channels]`.
/// Its axes are one for each window, and the channels.
///
/// Keeps no pointer. `windows` may be null if empty. Threads may share `windows`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_depthwise(
    nest: *mut tileplan_nest,
    windows: *const tileplan_window,
    window_count: usize,
    channels: usize,
    element_bytes: usize,
) -> tileplan_status {
    status(|| {
        slide(
            nest,
            list!(windows, window_count),
            channels,
            |shape, kernels| Nest::depthwise(shape, kernels, element_bytes),
        )
    })
}

/// The same with `depth` outputs for each channel, which are one more axis and the innermost
/// dimension of the output and the weights.
///
/// Keeps no pointer. `windows` may be null if empty. Threads may share `windows`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_depthwise_multiplied(
    nest: *mut tileplan_nest,
    windows: *const tileplan_window,
    window_count: usize,
    channels: usize,
    depth: usize,
    element_bytes: usize,
) -> tileplan_status {
    status(|| {
        slide(
            nest,
            list!(windows, window_count),
            channels,
            |shape, kernels| Nest::depthwise_multiplied(shape, depth, kernels, element_bytes),
        )
    })
}

/// Sets up `nest` as a pooling. Its axes are one for each window, and the channels.
///
/// Keeps no pointer. `windows` may be null if empty. Threads may share `windows`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_pooling(
    nest: *mut tileplan_nest,
    windows: *const tileplan_window,
    window_count: usize,
    channels: usize,
    element_bytes: usize,
) -> tileplan_status {
    status(|| {
        slide(
            nest,
            list!(windows, window_count),
            channels,
            |shape, kernels| Nest::pooling(shape, kernels, element_bytes),
        )
    })
}

/// Sets up `nest` as an operation on `inputs` tensors of one shape, numbered from `TILEPLAN_INPUT`.
///
/// Keeps no pointer. `shape` may be null if empty. Threads may share `shape`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_elementwise(
    nest: *mut tileplan_nest,
    shape: *const usize,
    rank: usize,
    inputs: usize,
    element_bytes: usize,
) -> tileplan_status {
    status(|| {
        start(
            nest,
            Nest::elementwise(axes!(shape, rank), inputs, element_bytes),
        )
    })
}

/// Sets up `nest` as the product of an `[m, k]` input and `[n, k]` weights, with an accumulator.
/// Its axes are `m`, `n` and `k`.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `nest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_nest_matrix_product(
    nest: *mut tileplan_nest,
    m: usize,
    n: usize,
    k: usize,
    element_bytes: usize,
    accumulator_bytes: usize,
) -> tileplan_status {
    status(|| {
        start(
            nest,
            Nest::matrix_product([m, n, k], element_bytes, accumulator_bytes),
        )
    })
}
