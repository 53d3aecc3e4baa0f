//! The inputs under a kernel's taps, for the loops that compute an output.

use super::Window;
use super::long::Long;
use crate::int::{fit, non_negative};
use crate::num::Num;
use crate::storage::{List, list};
use crate::{Argument, Error, Int, Quantity};

/// Both are in the [example](Self#example).
impl<T: Int> Window<T> {
    /// The input under `tap` of `output`. It is `None` in the padding, and if there is no such
    /// output or tap.
    #[inline]
    #[must_use]
    pub fn input(&self, output: T, tap: T) -> Option<T> {
        let exists = |value: T, count: Num<T>| T::zero() <= value && value < count.value();
        let position = Long::product(Num::of(output), self.stride)
            .plus(Long::product(Num::of(tap), self.dilation));
        let is_input = Long::of(self.before) <= position && position < self.input_end();
        (exists(output, self.outputs) && exists(tap, self.size) && is_input)
            .then(|| position.minus(Long::of(self.before)).num().value())
    }

    /// The taps of `output` that are not in the padding, each with the input under it.
    ///
    /// # Errors
    /// If there is no such output, or the number of taps does not fit `usize`.
    #[inline]
    pub fn taps(&self, output: T) -> Result<Taps<T>, Error> {
        let len = self.outputs.wide();
        if non_negative(output, Argument::Outputs)? >= len {
            return Err(Error::PastEnd { len });
        }
        let start = Long::product(Num::of(output), self.stride);
        let taps_below = |position: Long<T>| {
            let distance = position.saturating_sub(start);
            let taps = distance.over_rounding_up(Long::of(self.dilation));
            taps.at_most(self.size)
        };
        let first = taps_below(Long::of(self.before));
        let count = taps_below(self.input_end()) - first;
        Ok(Taps {
            first,
            first_input: start
                .plus(Long::product(first, self.dilation))
                .minus(Long::of(self.before))
                .num(),
            dilation: self.dilation,
            count: fit(count.wide(), Quantity::TableLen)?,
        })
    }
}

/// Pairs of a tap and the input under it, from [`Window::taps`]. [Example](Window#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Taps<T: Int> {
    first: Num<T>,
    first_input: Num<T>,
    dilation: Num<T>,
    count: usize,
}

impl<T: Int> List for Taps<T> {
    type Item = (T, T);

    #[inline]
    fn item_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn item(&self, position: usize) -> (T, T) {
        let position = Num::of(position);
        let input = self.first_input + position * self.dilation;
        ((self.first + position).value(), input.value())
    }
}

list!(view [T: Int] Taps<T>, (T, T), "taps");
