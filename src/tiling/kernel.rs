//! What slides along an axis, before the axis is known.

use super::long::Long;
use crate::int::{non_negative, positive};
use crate::num::Num;
use crate::{Argument, Error, Int, Quantity};

/// The size, stride, dilation and padding of a convolution or a pooling along one axis.
///
/// Every method is `const` and takes constant time, so a network can be described in flash. The
/// values are checked when the kernel meets an input, in [`Window::new`](super::Window::new).
///
/// # Example
/// ```
/// use tileplan::tiling::{Kernel, Window};
///
/// let outputs = |kernel| Window::new(96u32, kernel).map(|window| window.outputs());
/// assert_eq!(outputs(Kernel::new(3))?, 94);
/// assert_eq!(outputs(Kernel::new(3).padding(1, 1))?, 96);
/// assert_eq!(outputs(Kernel::new(3).dilation(8).causal())?, 96);
/// assert_eq!(outputs(Kernel::new(3).stride(2))?, 47);
/// assert_eq!(outputs(Kernel::new(3).stride(2).same())?, 48);
/// assert_eq!(outputs(Kernel::new(3).stride(2).ceil_mode())?, 48);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Kernel<T> {
    pub(super) size: T,
    // A `const fn` cannot write the number 1 in any `T`, so `None` stands for it.
    stride: Option<T>,
    dilation: Option<T>,
    padding: Padding<T>,
    pub(super) rounds_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Padding<T> {
    None,
    Given(T, T),
    Same,
    Causal,
}

impl<T: Int> Kernel<T> {
    /// A kernel of `size` adjacent taps, with stride 1 and no padding.
    pub const fn new(size: T) -> Self {
        Self {
            size,
            stride: None,
            dilation: None,
            padding: Padding::None,
            rounds_up: false,
        }
    }

    /// Moves `stride` inputs from one output to the next.
    pub const fn stride(mut self, stride: T) -> Self {
        self.stride = Some(stride);
        self
    }

    /// Puts the taps `dilation` inputs apart.
    pub const fn dilation(mut self, dilation: T) -> Self {
        self.dilation = Some(dilation);
        self
    }

    /// Pads the input with this many positions before it and after it.
    pub const fn padding(mut self, before: T, after: T) -> Self {
        self.padding = Padding::Given(before, after);
        self
    }

    /// Pads as TensorFlow's `SAME` does: just enough for `⌈len / stride⌉` outputs, with an odd
    /// position after the input.
    pub const fn same(mut self) -> Self {
        self.padding = Padding::Same;
        self
    }

    /// Pads only before the input, so that the last tap of output 0 is input 0.
    pub const fn causal(mut self) -> Self {
        self.padding = Padding::Causal;
        self
    }

    /// Counts outputs as PyTorch's `ceil_mode` does. The last window may reach past the padding,
    /// which then grows to cover it, but is dropped if it starts past the input.
    pub const fn ceil_mode(mut self) -> Self {
        self.rounds_up = true;
        self
    }

    /// The size, the stride and the dilation.
    pub(super) fn checked(&self) -> Result<[Num<T>; 3], Error> {
        let check = |value: Option<T>, argument| {
            positive(value.unwrap_or(T::one()), argument).map(Num::new)
        };
        Ok([
            check(Some(self.size), Argument::Kernel)?,
            check(self.stride, Argument::Stride)?,
            check(self.dilation, Argument::Dilation)?,
        ])
    }

    /// The padding before and after an input of `len`.
    pub(super) fn padding_for(
        &self,
        len: Num<T>,
        stride: Num<T>,
        span: Long<T>,
    ) -> Result<(Num<T>, Num<T>), Error> {
        let (before, after) = match self.padding {
            Padding::None => (Long::ZERO, Long::ZERO),
            Padding::Given(before, after) => {
                non_negative(before | after, Argument::Padding)?;
                (Long::of(Num::of(before)), Long::of(Num::of(after)))
            }
            Padding::Same => {
                let rest = len.div_rem(stride).1;
                let from_last_start = if rest.is_zero() { stride } else { rest };
                let total = span.saturating_sub(Long::of(from_last_start));
                (total.halved(), total.minus(total.halved()))
            }
            Padding::Causal => (span.minus(Long::ONE), Long::ZERO),
        };
        Ok((
            before.fit(Quantity::Padding)?,
            after.fit(Quantity::Padding)?,
        ))
    }
}
