//! A kernel sliding along one axis.

use super::Kernel;
use super::long::Long;
use crate::int::non_negative;
use crate::num::Num;
use crate::{Argument, Error, Int, Interval, Quantity};

/// A [`Kernel`] over an axis of `len` inputs: which inputs each output reads.
///
/// The kernel's *span* is `(size − 1) × dilation + 1`. Output `o` covers that many positions, from
/// `o × stride − padding before`. Every method takes constant time.
///
/// # Example
/// ```
/// use tileplan::tiling::{Kernel, Window};
///
/// let window = Window::new(96u32, Kernel::new(3).stride(2).same())?;
/// assert_eq!((window.outputs(), window.padding()), (48, (0, 1)));
/// assert_eq!(window.interior(), 0..47);
/// assert_eq!(window.ready(10)?, 0..4);
///
/// let reads = window.reads(32..48)?;
/// assert_eq!((reads.before, reads.inputs, reads.after), (0, (64..96).into(), 1));
///
/// // The last output has two taps on the input and one in the padding.
/// assert_eq!((window.input(47, 1), window.input(47, 2)), (Some(95), None));
/// assert!(window.taps(47)?.iter().eq([(0, 94), (1, 95)]));
///
/// // Fused with the layer before, the same outputs need a wider halo.
/// let earlier = Window::new(96u32, Kernel::new(5).same())?;
/// assert_eq!(earlier.reads(reads.inputs)?.inputs, 62..96);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Window<T: Int> {
    pub(super) len: Num<T>,
    pub(super) size: Num<T>,
    pub(super) stride: Num<T>,
    pub(super) dilation: Num<T>,
    pub(super) before: Num<T>,
    after: Num<T>,
    pub(super) outputs: Num<T>,
    /// The span, or 0 if positions in the padded input may not fit `T`.
    short_span: Num<T>,
}

/// The stretch of a padded input that some outputs read. [Example](Window#example).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Reads<T> {
    /// The number of positions that fall before the input.
    pub before: T,
    /// The positions within the input. If there are none, it is empty at 0 or at the input's end.
    pub inputs: Interval<T>,
    /// The number of positions that fall after the input.
    pub after: T,
}

/// Each method is in the [example](Self#example).
impl<T: Int> Window<T> {
    /// Slides `kernel` along `len` inputs.
    ///
    /// # Errors
    /// [`Error::WindowTooLong`] if there would be no output. Also if a value is negative, the
    /// kernel's size, stride or dilation is 0, or the outputs or the padding do not fit `T`.
    pub fn new(len: T, kernel: Kernel<T>) -> Result<Self, Error> {
        let mut window = Self::identity(Num::new(non_negative(len, Argument::Len)?));
        [window.size, window.stride, window.dilation] = kernel.checked()?;
        let (span, stride) = (window.span(), Long::of(window.stride));
        (window.before, window.after) = kernel.padding_for(window.len, window.stride, span)?;

        let input_end = window.input_end();
        let mut room = input_end.plus(Long::of(window.after));
        if kernel.rounds_up {
            room = room.plus(stride).minus(Long::ONE);
        }
        if room < span {
            return Err(Error::WindowTooLong);
        }
        let mut last = room.minus(span).div_rem(stride).0;
        if kernel.rounds_up && last.times(stride) >= input_end {
            if last == Long::ZERO {
                return Err(Error::WindowTooLong);
            }
            last = last.minus(Long::ONE);
        }
        window.outputs = last.plus(Long::ONE).fit(Quantity::Outputs)?;
        let overhang = last.times(stride).plus(span).saturating_sub(input_end);
        window.after = window.after.max(overhang.fit(Quantity::Padding)?);
        let padded_len = input_end.plus(Long::of(window.after));
        window.short_span = padded_len
            .fit(Quantity::Padding)
            .map_or(Num::zero(), |_| span.num());
        Ok(window)
    }

    /// The number of inputs.
    #[inline]
    #[must_use]
    pub fn inputs(&self) -> T {
        self.len.value()
    }

    /// The number of outputs.
    #[inline]
    #[must_use]
    pub fn outputs(&self) -> T {
        self.outputs.value()
    }

    /// The kernel's number of taps.
    #[inline]
    #[must_use]
    pub fn size(&self) -> T {
        self.size.value()
    }

    /// The distance from one output's first tap to the next one's.
    #[inline]
    #[must_use]
    pub fn stride(&self) -> T {
        self.stride.value()
    }

    /// The distance from one tap to the next.
    #[inline]
    #[must_use]
    pub fn dilation(&self) -> T {
        self.dilation.value()
    }

    /// The padding before and after the input.
    #[inline]
    #[must_use]
    pub fn padding(&self) -> (T, T) {
        (self.before.value(), self.after.value())
    }

    /// The stretch from the first position of the first of `outputs` to the last of the last. No
    /// outputs read nothing.
    ///
    /// # Errors
    /// If the interval is negative or reversed, or ends past the last output.
    #[inline]
    pub fn reads(&self, outputs: impl Into<Interval<T>>) -> Result<Reads<T>, Error> {
        let (first, end) = outputs.into().within(self.outputs.wide())?;
        if first == end {
            return Ok(Reads::default());
        }
        Ok(self.read(Interval::between(first, end)))
    }

    /// The outputs whose spans touch no padding.
    #[must_use]
    pub fn interior(&self) -> Interval<T> {
        let first = Long::of(self.before).over_rounding_up(Long::of(self.stride));
        let first = first.at_most(self.outputs);
        Interval::between(first, self.ended_by(self.len).max(first))
    }

    /// The outputs that can be computed once the first `arrived` inputs of a stream are there.
    ///
    /// # Errors
    /// If `arrived` is negative.
    pub fn ready(&self, arrived: T) -> Result<Interval<T>, Error> {
        let arrived = Num::new(non_negative(arrived, Argument::Count)?);
        let end = if arrived >= self.len {
            self.outputs
        } else {
            self.ended_by(arrived)
        };
        Ok(Interval::between(Num::zero(), end))
    }

    /// The window through which each output reads the input of its own number.
    #[inline]
    pub(super) fn identity(len: Num<T>) -> Self {
        Self {
            len,
            size: Num::one(),
            stride: Num::one(),
            dilation: Num::one(),
            before: Num::zero(),
            after: Num::zero(),
            outputs: len,
            short_span: Num::one(),
        }
    }

    /// The same window over only what `outputs` read, with both counted from 0.
    #[inline]
    pub(super) fn localised(&self, outputs: Interval<T>) -> Self {
        let reads = self.read(outputs);
        Self {
            len: Num::of(reads.inputs.len()),
            before: Num::of(reads.before),
            after: Num::of(reads.after),
            outputs: Num::of(outputs.len()),
            ..*self
        }
    }

    #[inline(always)]
    pub(super) fn span(&self) -> Long<T> {
        Long::product(self.size - Num::one(), self.dilation).plus(Long::ONE)
    }

    /// The positions that `outputs` adjacent outputs cover. There is at least one.
    #[inline(always)]
    pub(super) fn stretch(&self, outputs: Num<T>) -> Long<T> {
        Long::product(outputs - Num::one(), self.stride).plus(self.span())
    }

    /// [`reads`](Self::reads) for at least one output, and only those that exist.
    #[inline(never)]
    pub(super) fn read(&self, outputs: Interval<T>) -> Reads<T> {
        let (first, end) = outputs.ends();
        if self.short_span.is_zero() {
            return self.read_long(first, end);
        }
        let below = |position: Num<T>| {
            let padding = position.min(self.before);
            [position, padding, self.len.min(position - padding)]
        };
        let end = (end - Num::one()) * self.stride + self.short_span;
        between(below(first * self.stride), below(end))
    }

    /// What lies below `tap` of `output`, or below the position after it, in a long input.
    #[cold]
    #[inline(never)]
    fn below_long(&self, output: Num<T>, tap: Num<T>, is_after: bool) -> [Num<T>; 3] {
        let position = Long::product(output, self.stride)
            .plus(Long::product(tap, self.dilation))
            .plus(Long::new(is_after.into()));
        let padding = position.at_most(self.before);
        let inputs = position.minus(Long::of(padding)).at_most(self.len);
        [position.num(), padding, inputs]
    }

    #[cold]
    #[inline(never)]
    fn read_long(&self, first: Num<T>, end: Num<T>) -> Reads<T> {
        let high = self.below_long(end - Num::one(), self.size - Num::one(), true);
        between(self.below_long(first, Num::zero(), false), high)
    }

    #[inline(always)]
    pub(super) fn input_end(&self) -> Long<T> {
        Long::of(self.before).plus(Long::of(self.len))
    }

    /// The number of outputs whose spans end within the first `inputs` inputs, or before them.
    fn ended_by(&self, inputs: Num<T>) -> Num<T> {
        let end = Long::of(self.before).plus(Long::of(inputs));
        let starts = end.plus(Long::ONE).saturating_sub(self.span());
        let outputs = starts.over_rounding_up(Long::of(self.stride));
        outputs.at_most(self.outputs)
    }
}

/// What lies between two places in a padded input. Each is given as the numbers of positions, of
/// positions of leading padding, and of inputs that lie below it. The first may have wrapped.
#[inline(always)]
fn between<T: Int>(
    [start, skipped, low]: [Num<T>; 3],
    [end, padded, high]: [Num<T>; 3],
) -> Reads<T> {
    let before = padded - skipped;
    Reads {
        before: before.value(),
        inputs: Interval::between(low, high),
        after: (end
            .wrapping_sub(start)
            .wrapping_sub(before)
            .wrapping_sub(high - low))
        .value(),
    }
}
