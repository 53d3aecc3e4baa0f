//! An interval of elements as a few boxes, whose address runs can be counted without listing them.

use super::slab::{Axis, Cursor, Slab, Slabs};
use crate::Int;
use crate::num::Num;

/// What a run must keep consecutive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) enum Order {
    /// Addresses and element numbers.
    Elements,
    /// Addresses only, so a transposed box is still one run.
    Addresses,
}

/// A box of elements, as `runs` address runs of one length. Broadcast axes count once.
pub(crate) struct Block<'a, T: Int> {
    slab: &'a Slab<'a, T>,
    row_len: Num<T>,
    column: Num<T>,
    /// The box's elements, in the slab's own numbering.
    start: Num<T>,
    size: Num<T>,
    /// A bit for each axis that is inside a run, or broadcast.
    folded: Num<T>,
    pub(crate) address: Num<T>,
    pub(crate) run_len: Num<T>,
    pub(crate) runs: Num<T>,
}

impl<T: Int> Block<'_, T> {
    pub(crate) fn buffer(&self) -> Num<T> {
        Num::of(self.slab.buffer)
    }

    /// The elements in the box, those that repeat an address included.
    pub(crate) fn size(&self) -> Num<T> {
        self.size
    }

    fn fold(&mut self, order: Order) {
        loop {
            let (before, mut bit) = (self.folded, Num::one());
            for axis in self.slab.axes(self.size) {
                let backwards = Num::zero() - self.run_len;
                let extends_run = bit == Num::one()
                    || order == Order::Addresses
                        && (axis.stride == self.run_len || axis.stride == backwards);
                if (self.folded & bit).is_zero() && (extends_run || axis.stride.is_zero()) {
                    self.folded += bit;
                    self.runs = self.runs.over(axis.len);
                    if axis.stride == backwards && bit != Num::one() {
                        self.address += (axis.len - Num::one()) * backwards;
                    }
                    if extends_run {
                        self.run_len = self.run_len * axis.len;
                    }
                }
                bit += bit;
            }
            // A longer run may be what an axis that was passed over strides by.
            if order == Order::Elements || self.folded == before {
                return;
            }
        }
    }

    /// Calls `visit` with each run's address and, in element order, its first element.
    #[inline]
    pub(crate) fn visit_runs(&self, mut visit: impl FnMut(Num<T>, Num<T>)) {
        let mut number = Num::zero();
        while number < self.runs {
            let (mut address, mut element, inner) = self.locate_run(number);
            for _ in 0..inner.len.index() {
                visit(address, self.layout_element(element));
                address += inner.stride;
                element += inner.step;
            }
            number += inner.len;
        }
    }

    /// A run's address and first element, and the innermost axis that is not folded.
    fn locate_run(&self, mut number: Num<T>) -> (Num<T>, Num<T>, Axis<T>) {
        let (mut address, mut element, mut inner, mut bit) =
            (self.address, self.start, None, Num::one());
        for axis in self.slab.axes(self.size) {
            if (self.folded & bit).is_zero() {
                let (outer, position) = number.div_rem(axis.len);
                address += position * axis.stride;
                element += position * axis.step;
                (number, inner) = (outer, inner.or(Some(axis)));
            }
            bit += bit;
        }
        let one = Num::one();
        (
            address,
            element,
            inner.unwrap_or(Axis {
                len: one,
                stride: one,
                step: one,
            }),
        )
    }

    #[inline]
    fn layout_element(&self, own: Num<T>) -> Num<T> {
        if self.slab.width == self.row_len {
            return own;
        }
        let (row, column) = own.div_rem(self.slab.width);
        row * self.row_len + self.column + column
    }
}

/// Cuts `start..end`, which is within the layout, into at most `2 × rank` blocks for each view.
pub(crate) fn visit_blocks<T: Int>(
    layout: &dyn Slabs<T>,
    cursor: &mut Cursor<T>,
    (start, end): (Num<T>, Num<T>),
    order: Order,
    visit: &mut dyn FnMut(&Block<'_, T>),
) {
    let row_len = layout.row_len();
    let (first, last) = (start.div_rem(row_len), end.div_rem(row_len));
    // The slabs that the interval touches follow each other, around the end of the row if need be.
    let (mut column, mut columns_left) = (first.1, (end - start).min(row_len));
    let mut first_slab = None;
    while !columns_left.is_zero() {
        let slab = cursor.seek(layout, column);
        if *first_slab.get_or_insert(cursor.position) == cursor.position && column != first.1 {
            return;
        }
        let own = |(row, column): (Num<T>, Num<T>)| {
            row * slab.width + column.saturating_sub(cursor.column).min(slab.width)
        };
        let (mut start, end) = (own(first), own(last));
        while start < end {
            let found = slab.locate(start, end - start);
            let mut block = Block {
                slab: &slab,
                row_len,
                column: cursor.column,
                start,
                size: found.size,
                folded: Num::zero(),
                address: found.address,
                run_len: Num::one(),
                runs: found.size,
            };
            block.fold(order);
            visit(&block);
            start += found.size;
        }
        let next_column = cursor.column + slab.width;
        columns_left = columns_left.saturating_sub(next_column - column);
        column = if next_column == row_len {
            Num::zero()
        } else {
            next_column
        };
    }
}
