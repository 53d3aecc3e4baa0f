//! A layout with its rank erased, so that planners' code exists once.
//!
//! The elements form rows of equal length, and each row takes a fixed width from each slab in turn.
//! A view is one slab and one row. Addresses are computed with wrapping arithmetic, negative
//! strides included: every true address fits, so the result is exact.

use core::fmt;

use crate::Int;
use crate::num::Num;

pub trait Slabs<T: Int>: Sync {
    #[doc(hidden)]
    fn element_count(&self) -> Num<T>;
    #[doc(hidden)]
    fn row_len(&self) -> Num<T>;
    #[doc(hidden)]
    fn slab(&self, position: usize) -> Slab<'_, T>;
    /// The first slab that has any width, after one at `position` that has none.
    #[doc(hidden)]
    fn slab_after_gap(&self, position: usize) -> usize {
        position
    }
    #[doc(hidden)]
    fn layout_shape(&self) -> &[T]
    where
        Self: Sized;
}

// As a supertrait, `Debug` would put the formatting machinery into every firmware's flash.
impl<T: Int> fmt::Debug for dyn Slabs<T> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Layout {{ elements: {:?} }}", self.element_count())
    }
}

#[cfg(feature = "defmt")]
impl<T: Int> defmt::Format for dyn Slabs<T> + '_ {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Layout {{ elements: {} }}", self.element_count());
    }
}

/// One view of a layout, as lines. Its own elements are numbered from 0.
///
/// A *line* is the innermost axes, merged for as long as they are contiguous and within a row. Its
/// elements are thus consecutive both as addresses and in the layout's numbering.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Slab<'a, T: Int> {
    /// The axes outside a line.
    shape: &'a [T],
    strides: &'a [i64],
    pub(super) line_len: Num<T>,
    pub(super) offset: Num<T>,
    pub(super) buffer: u32,
    pub(super) width: Num<T>,
}

impl<'a, T: Int> Slab<'a, T> {
    pub(super) fn new(
        shape: &'a [T],
        strides: &'a [i64],
        offset: Num<T>,
        buffer: u32,
        width: Num<T>,
    ) -> Self {
        let mut slab = Self {
            shape,
            strides,
            line_len: Num::one(),
            offset,
            buffer,
            width,
        };
        while let (Some((&len, shape)), Some((&stride, strides))) =
            (slab.shape.split_last(), slab.strides.split_last())
        {
            if slab.line_len == width || !len.is_one() && Num::of(stride) != slab.line_len {
                break;
            }
            (slab.shape, slab.strides, slab.line_len) =
                (shape, strides, slab.line_len.wrapping_mul(Num::of(len)));
        }
        slab
    }

    /// The length and stride of each axis outside a line, from the innermost out. Axes of length 1
    /// are left out, so there are fewer than a `Num` has bits.
    #[inline]
    pub(super) fn axes(&self) -> impl Iterator<Item = (Num<T>, Num<T>)> {
        let axes = self.shape.iter().zip(self.strides).rev();
        axes.filter(|(len, _)| !len.is_one())
            .map(|(&len, &stride)| (Num::of(len), Num::of(stride)))
    }

    /// How far line number `line` is from line 0, in addresses and in elements. Lines are counted
    /// without the axes whose bits are set in `skipped`.
    #[inline(always)]
    pub(super) fn distance_to(&self, mut line: Num<T>, mut skipped: Num<T>) -> (Num<T>, Num<T>) {
        let (mut addresses, mut elements, mut step) = (Num::zero(), Num::zero(), self.line_len);
        for (len, stride) in self.axes() {
            if line.is_zero() {
                break;
            }
            if (skipped & Num::one()).is_zero() {
                let (outer, position) = line.div_rem(len);
                (line, addresses, elements) = (
                    outer,
                    addresses.wrapping_add(position.wrapping_mul(stride)),
                    elements + position * step,
                );
            }
            (step, skipped) = (step * len, skipped.shifted_down(1));
        }
        (addresses, elements)
    }

    /// How many runs the slab's own `start..end`, which is not empty, makes if no run spans two rows.
    pub(super) fn count_runs(&self, start: Num<T>, end: Num<T>) -> Num<T> {
        let carries = |step| (end - Num::one()).over(step) - start.over(step);
        // Whether a line meets the one before it depends only on the outermost axis that moves.
        let (mut runs, mut step, mut reach) = (Num::one(), self.line_len, self.line_len);
        for (len, stride) in self.axes() {
            if stride != reach || step >= self.width {
                runs += carries(step) - carries(step * len);
            }
            step = step * len;
            reach = reach.wrapping_add((len - Num::one()).wrapping_mul(stride));
        }
        runs
    }

    /// The address of `element`, and how many elements its line has from there on.
    #[inline]
    pub(super) fn locate(&self, element: Num<T>) -> (Num<T>, Num<T>) {
        let (line, position) = element.div_rem(self.line_len);
        (
            (self.offset + position).wrapping_add(self.distance_to(line, Num::zero()).0),
            self.line_len - position,
        )
    }
}
