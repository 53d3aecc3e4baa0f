//! A layout with its rank erased, so that planners' code exists once.
//!
//! The elements form rows of equal length, and each row takes a fixed width from each slab in turn.
//! A view is one slab and one row. Addresses are computed with wrapping arithmetic, negative
//! strides included: every true address fits, so the result is exact.

use core::fmt;

use super::Span;
use crate::Int;
use crate::num::Num;

pub trait Slabs<T: Int>: Sync {
    #[doc(hidden)]
    fn element_count(&self) -> Num<T>;
    #[doc(hidden)]
    fn row_len(&self) -> Num<T>;
    #[doc(hidden)]
    fn slab(&self, position: usize) -> Slab<'_, T>;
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

/// One view of a layout. Its own elements are numbered from 0.
#[derive(Debug)]
pub struct Slab<'a, T: Int> {
    pub(super) shape: &'a [T],
    pub(super) strides: &'a [i64],
    pub(super) offset: Num<T>,
    pub(super) buffer: u32,
    pub(super) width: Num<T>,
}

/// Adjacent axes of a slab that step through memory as one.
#[derive(Clone, Copy)]
pub(super) struct Axis<T: Int> {
    pub(super) len: Num<T>,
    pub(super) stride: Num<T>,
    /// The elements in one position of the axis.
    pub(super) step: Num<T>,
}

/// The merged axes of a slab's first `size` elements, from the innermost out.
///
/// The first always has stride 1, and length 1 if need be. It stays within a row, so its positions
/// are consecutive both as addresses and as the layout's elements.
pub(super) struct Axes<'a, T: Int> {
    slab: &'a Slab<'a, T>,
    unmerged: usize,
    step: Num<T>,
    size: Num<T>,
    is_first: bool,
}

impl<T: Int> Iterator for Axes<'_, T> {
    type Item = Axis<T>;

    fn next(&mut self) -> Option<Axis<T>> {
        if self.step >= self.size {
            return None;
        }
        let mut axis = Axis {
            len: Num::one(),
            stride: Num::one(),
            step: self.step,
        };
        let mut has_stride = self.is_first;
        while let Some(raw) = self.unmerged.checked_sub(1) {
            let (len, stride) = (
                Num::of(*self.slab.shape.get(raw)?),
                Num::of(*self.slab.strides.get(raw)?),
            );
            if len != Num::one() {
                if !has_stride {
                    (axis.stride, has_stride) = (stride, true);
                } else if stride != axis.stride * axis.len
                    || self.is_first && axis.len == self.slab.width
                {
                    break;
                }
                axis.len = axis.len * len;
            }
            self.unmerged = raw;
        }
        self.step = self.step * axis.len;
        if self.step > self.size {
            axis.len = self.size.over(axis.step);
        }
        self.is_first = false;
        has_stride.then_some(axis)
    }
}

/// Where an element of a slab is, and how much follows it.
pub(super) struct Located<T: Int> {
    pub(super) address: Num<T>,
    /// The elements from here on that are consecutive along the first axis.
    pub(super) run: Num<T>,
    /// The elements from here on that form a box: whole inner axes, and part of one more.
    pub(super) size: Num<T>,
}

impl<'a, T: Int> Slab<'a, T> {
    pub(super) fn axes(&'a self, size: Num<T>) -> Axes<'a, T> {
        Axes {
            slab: self,
            unmerged: self.shape.len(),
            step: Num::one(),
            size,
            is_first: true,
        }
    }

    /// Looks at `start..start + len`, which is not empty.
    pub(super) fn locate(&self, start: Num<T>, len: Num<T>) -> Located<T> {
        let mut found = Located {
            address: self.offset,
            run: Num::zero(),
            size: Num::one(),
        };
        let (mut rest, mut is_whole) = (start, true);
        for axis in self.axes(Num::new(u64::MAX)) {
            let (outer, position) = rest.div_rem(axis.len);
            found.address += position * axis.stride;
            if is_whole {
                let count = (axis.len - position).min(len.over(axis.step));
                (found.size, is_whole) = (count * axis.step, count == axis.len);
            }
            if found.run.is_zero() {
                found.run = found.size;
            }
            rest = outer;
        }
        found
    }
}

/// A slab and its first column. Keeping it between calls makes a sweep cost one step per slab.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Cursor<T: Int> {
    pub(super) position: usize,
    pub(super) column: Num<T>,
}

impl<T: Int> Cursor<T> {
    /// Moves to the slab that holds `column`, which must be within a row.
    pub(super) fn seek<'a>(&mut self, layout: &'a dyn Slabs<T>, column: Num<T>) -> Slab<'a, T> {
        if column < self.column {
            *self = Self::default();
        }
        loop {
            let slab = layout.slab(self.position);
            if column - self.column < slab.width {
                return slab;
            }
            self.position = self.position.wrapping_add(1);
            self.column += slab.width;
        }
    }

    /// The leading elements of `start..end`, which is not empty, that lie along one first axis.
    pub(super) fn run(&mut self, layout: &dyn Slabs<T>, start: Num<T>, end: Num<T>) -> Span<T> {
        let (row, column) = start.div_rem(layout.row_len());
        let slab = self.seek(layout, column);
        let found = slab.locate(row * slab.width + column - self.column, end - start);
        Span {
            buffer: slab.buffer as usize,
            offset: found.address.value(),
            len: found.run.value(),
        }
    }
}
