//! Finding the slabs that hold a layout's elements.

use super::Span;
use super::slab::{Slab, Slabs};
use crate::Int;
use crate::num::Num;

/// One slab of a layout. Keeping it between calls makes a sweep cost one step per slab.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Cursor<'a, T: Int> {
    pub(super) layout: &'a dyn Slabs<T>,
    row_len: Num<T>,
    pub(super) slab: Slab<'a, T>,
    next_position: usize,
    /// The slab's first column.
    column: Num<T>,
}

/// Progress through the slabs that an interval touches. They follow each other, around the end of
/// the row if need be.
pub(super) struct Tour<T: Int> {
    start: Num<T>,
    end: Num<T>,
    columns_done: Num<T>,
}

impl<T: Int> Tour<T> {
    /// The elements must be within the layout.
    #[inline]
    pub(super) fn new(start: Num<T>, end: Num<T>) -> Self {
        Self {
            start,
            end,
            columns_done: Num::zero(),
        }
    }
}

impl<'a, T: Int> Cursor<'a, T> {
    #[inline]
    pub(super) fn new(layout: &'a dyn Slabs<T>) -> Self {
        Self {
            layout,
            row_len: layout.row_len(),
            slab: Slab::default(),
            next_position: 0,
            column: Num::zero(),
        }
    }

    /// Moves to the slab that holds `column`, which must be within a row.
    #[inline]
    fn seek(&mut self, column: Num<T>) {
        if column.wrapping_sub(self.column) >= self.slab.width {
            self.leave_for(column);
        }
    }

    #[inline(never)]
    fn leave_for(&mut self, column: Num<T>) {
        if column < self.column {
            (self.next_position, self.column, self.slab.width) = (0, Num::zero(), Num::zero());
        }
        while column - self.column >= self.slab.width {
            self.column += self.slab.width;
            self.slab = self.layout.slab(self.next_position);
            self.next_position = if self.slab.width.is_zero() {
                self.layout.slab_after_gap(self.next_position)
            } else {
                self.next_position.wrapping_add(1)
            };
        }
    }

    #[inline]
    fn row_and_column(&self, element: Num<T>) -> (Num<T>, Num<T>) {
        if element < self.row_len {
            (Num::zero(), element)
        } else {
            element.div_rem(self.row_len)
        }
    }

    /// How many of the slab's elements come before the layout's `element`.
    #[inline]
    fn own_element(&self, element: Num<T>) -> Num<T> {
        let (row, column) = self.row_and_column(element);
        row * self.slab.width + column.saturating_sub(self.column).min(self.slab.width)
    }

    /// The layout's number for one of the slab's elements.
    #[inline]
    pub(super) fn layout_element(&self, own: Num<T>) -> Num<T> {
        if self.slab.width == self.row_len {
            return own;
        }
        let (row, column) = own.div_rem(self.slab.width);
        row * self.row_len + self.column + column
    }

    /// Moves to the tour's next slab, and returns the slab's own elements in it.
    #[inline]
    pub(super) fn advance(&mut self, tour: &mut Tour<T>) -> Option<(Num<T>, Num<T>)> {
        if tour.columns_done >= (tour.end - tour.start).min(self.row_len) {
            return None;
        }
        let column = self.row_and_column(tour.start + tour.columns_done).1;
        self.seek(column);
        let columns = self.column + self.slab.width - column;
        // A slab that ends past a whole row is the first one, met again.
        if columns > self.row_len - tour.columns_done {
            return None;
        }
        tour.columns_done += columns;
        Some((self.own_element(tour.start), self.own_element(tour.end)))
    }

    /// The first element of the line that holds `element`.
    pub(super) fn line_start(&mut self, element: Num<T>) -> Num<T> {
        self.seek(self.row_and_column(element).1);
        element - self.own_element(element).div_rem(self.slab.line_len).1
    }

    /// The leading elements of `start..end`, which is not empty, that are in one line.
    #[inline]
    pub(super) fn line(&mut self, start: Num<T>, end: Num<T>) -> Span<T> {
        self.seek(self.row_and_column(start).1);
        let (address, len) = self.slab.locate(self.own_element(start));
        Span {
            buffer: self.slab.buffer,
            offset: address.value(),
            len: len.min(end - start).value(),
        }
    }
}
