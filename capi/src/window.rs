//! A kernel that slides along one axis.

use core::mem::MaybeUninit;

use tileplan::tiling::{Kernel, Overlapping, Window};

use crate::choice::choose;
use crate::pointer::{give, input, list_mut, output, write_all};
use crate::split::tileplan_interval;
use crate::status::{Fault, status, tileplan_status};

/// How a window's input is padded.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_padding {
    /// By `before` and `after`.
    TILEPLAN_PADDING_GIVEN,
    /// By those, and then as PyTorch's `ceil_mode` does.
    TILEPLAN_PADDING_CEIL,
    /// As TensorFlow's `SAME` does.
    TILEPLAN_PADDING_SAME,
    /// Only before the input, so that the last tap of output 0 is input 0.
    TILEPLAN_PADDING_CAUSAL,
}

/// A convolution or a pooling along one axis of `len` inputs. Tap `t` of output `o` is on input
/// `o * stride + t * dilation - before`.
#[repr(C)]
pub struct tileplan_window {
    pub len: usize,
    /// The number of taps. It, the stride and the dilation are at least 1.
    pub size: usize,
    pub stride: usize,
    pub dilation: usize,
    pub padding: MaybeUninit<tileplan_padding>,
    pub before: usize,
    pub after: usize,
}

impl tileplan_window {
    pub(crate) unsafe fn kernel(&self) -> Result<Kernel<usize>, Fault> {
        let kernel = Kernel::new(self.size)
            .stride(self.stride)
            .dilation(self.dilation);
        Ok(choose!(self.padding, "padding", tileplan_padding {
            TILEPLAN_PADDING_GIVEN => kernel.padding(self.before, self.after),
            TILEPLAN_PADDING_CEIL => kernel.padding(self.before, self.after).ceil_mode(),
            TILEPLAN_PADDING_SAME => kernel.same(),
            TILEPLAN_PADDING_CAUSAL => kernel.causal(),
        }))
    }

    pub(crate) unsafe fn checked(&self) -> Result<Window<usize>, Fault> {
        Ok(Window::new(self.len, self.kernel()?)?)
    }
}

impl From<Window<usize>> for tileplan_window {
    fn from(window: Window<usize>) -> Self {
        let (before, after) = window.padding();
        Self {
            len: window.inputs(),
            size: window.size(),
            stride: window.stride(),
            dilation: window.dilation(),
            padding: MaybeUninit::new(tileplan_padding::TILEPLAN_PADDING_GIVEN),
            before,
            after,
        }
    }
}

/// Works out the padding, so that it is `TILEPLAN_PADDING_GIVEN`, and counts the outputs in `len`.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `window`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_window_resolve(window: *mut tileplan_window) -> tileplan_status {
    status(|| {
        let window = output!(window);
        let checked = window.checked()?;
        *window = checked.into();
        Ok(checked.outputs())
    })
}

/// The stretch of a padded input that some outputs read.
#[repr(C)]
pub struct tileplan_reads {
    /// The positions that fall before the input.
    pub before: usize,
    pub inputs: tileplan_interval,
    /// The positions that fall after the input.
    pub after: usize,
}

/// Gives what `outputs` read, halo included.
///
/// Keeps no pointer. Nothing may be null. Threads may share `window`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_window_reads(
    window: *const tileplan_window,
    outputs: tileplan_interval,
    reads: *mut tileplan_reads,
) -> tileplan_status {
    status(|| {
        let found = input!(window).checked()?.reads(outputs)?;
        let (before, inputs, after) = (found.before, found.inputs.into(), found.after);
        give(
            output!(reads),
            tileplan_reads {
                before,
                inputs,
                after,
            },
        )
    })
}

/// Gives the outputs that touch no padding.
///
/// Keeps no pointer. Nothing may be null. Threads may share `window`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_window_interior(
    window: *const tileplan_window,
    outputs: *mut tileplan_interval,
) -> tileplan_status {
    status(|| give(output!(outputs), input!(window).checked()?.interior()))
}

/// Gives the outputs that can be computed once the first `arrived` inputs are there.
///
/// Keeps no pointer. Nothing may be null. Threads may share `window`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_window_ready(
    window: *const tileplan_window,
    arrived: usize,
    outputs: *mut tileplan_interval,
) -> tileplan_status {
    status(|| give(output!(outputs), input!(window).checked()?.ready(arrived)?))
}

/// Writes the fewest intervals of one size and overlap that cover `len`, with the last cut short.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_overlapping(
    len: usize,
    size: usize,
    overlap: usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        write_all(
            Overlapping::new(len, size, overlap)?.iter(),
            list_mut!(table, capacity),
        )
    })
}
