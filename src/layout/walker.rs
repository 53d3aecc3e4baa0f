//! Intervals of elements as address runs, which can be counted without being listed.
//!
//! An interval is at most `2 × rank` *bricks* of each slab: whole inner axes, and part of one more.
//! A brick's runs all have one length, and their number is a product.

use super::cursor::{Cursor, Tour};
use super::slab::{Slab, Slabs};
use crate::Int;
use crate::num::Num;
use crate::storage::{RecordsMut, record};

record! {
    /// A run of addresses, and the element at its start.
    pub(crate) struct Piece<T> { buffer, start, end, first_element }
}

/// A buffer, and an address in it that two elements have.
pub(crate) type Alias<T> = (u32, Num<T>);

/// What a run must keep consecutive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) enum Order {
    /// Addresses and element numbers.
    Elements,
    /// Addresses only, so a transposed brick is still one run.
    Addresses,
}

pub(crate) struct Walker<'a, T: Int> {
    cursor: Cursor<'a, T>,
    order: Order,
    /// How many pieces it has met. A broadcast axis counts once.
    pub(crate) pieces: usize,
    /// The first alias that a broadcast axis made.
    pub(crate) broadcast: Option<Alias<T>>,
}

impl<'a, T: Int> Walker<'a, T> {
    #[inline]
    pub(crate) fn new(layout: &'a dyn Slabs<T>, order: Order) -> Self {
        Self {
            cursor: Cursor::new(layout),
            order,
            pieces: 0,
            broadcast: None,
        }
    }

    /// Counts the pieces of `start..end`, which must be within the layout. Unless `pieces` is empty,
    /// it also lists them there, after those already counted.
    #[inline]
    pub(crate) fn walk(
        &mut self,
        start: Num<T>,
        end: Num<T>,
        mut pieces: RecordsMut<'_, Piece<T>>,
    ) {
        let mut tour = Tour::new(start, end);
        while let Some((mut start, end)) = self.cursor.advance(&mut tour) {
            while start < end {
                let mut brick = Brick::new(&self.cursor.slab, start, end - start);
                if brick.runs > Num::one() && brick.fold(&self.cursor.slab, self.order) {
                    self.broadcast = self
                        .broadcast
                        .or(Some((self.cursor.slab.buffer, brick.address)));
                }
                if pieces.len() > 0 {
                    self.list(&brick, start, pieces.reborrow());
                }
                self.pieces = self.pieces.saturating_add(brick.runs.saturating_index());
                start += brick.size;
            }
        }
    }

    #[inline(never)]
    fn list(&self, brick: &Brick<T>, start: Num<T>, mut pieces: RecordsMut<'_, Piece<T>>) {
        let (slab, mut run) = (&self.cursor.slab, Num::zero());
        while run < brick.runs {
            let (addresses, elements) = slab.distance_to(run, brick.folded);
            let (mut address, mut element) =
                (brick.address.wrapping_add(addresses), start + elements);
            for _ in 0..brick.inner.len.index() {
                let piece = Piece {
                    buffer: Num::of(slab.buffer),
                    start: address,
                    end: address + brick.run_len,
                    first_element: self.cursor.layout_element(element),
                };
                pieces.write(self.pieces.wrapping_add(run.index()), piece);
                (address, element, run) = (
                    address.wrapping_add(brick.inner.stride),
                    element.wrapping_add(brick.inner.step),
                    run + Num::one(),
                );
            }
        }
    }
}

struct Brick<T: Int> {
    /// Its elements, those that repeat an address included.
    size: Num<T>,
    address: Num<T>,
    run_len: Num<T>,
    runs: Num<T>,
    /// A bit for each axis that is inside a run, or broadcast.
    folded: Num<T>,
    /// The innermost axis that is not folded, along which runs are listed without dividing.
    inner: Axis<T>,
}

struct Axis<T: Int> {
    len: Num<T>,
    stride: Num<T>,
    /// The elements in one position of the axis.
    step: Num<T>,
}

// These stay out of line, so that their stack frames do not add up.
impl<T: Int> Brick<T> {
    /// The largest brick at the front of the slab's `start..start + len`, with a run for each line.
    #[inline(never)]
    fn new(slab: &Slab<'_, T>, start: Num<T>, len: Num<T>) -> Self {
        let (address, rest_of_line) = slab.locate(start);
        let (run_len, one) = (rest_of_line.min(len), Num::one());
        let mut runs = one;
        if run_len == slab.line_len {
            let (mut line, lines) = (start.over(run_len), len.over(run_len));
            for (axis_len, _) in slab.axes() {
                let (outer, position) = line.div_rem(axis_len);
                let count = (axis_len - position).min(lines.over(runs));
                (line, runs) = (outer, runs * count);
                if count < axis_len {
                    break;
                }
            }
        }
        let inner = Axis {
            len: one,
            stride: one,
            step: one,
        };
        Self {
            size: runs * run_len,
            address,
            run_len,
            runs,
            folded: Num::zero(),
            inner,
        }
    }

    /// Folds the axes that `order` lets a run span, and broadcast ones. Says whether it met those.
    #[inline(never)]
    fn fold(&mut self, slab: &Slab<'_, T>, order: Order) -> bool {
        let mut is_broadcast = false;
        // A longer run may be what an axis that was passed over strides by, so each fold starts
        // over.
        'passes: loop {
            let (mut step, mut bit) = (slab.line_len, Num::one());
            self.inner.len = Num::one();
            for (len, stride) in slab.axes() {
                if step == self.size {
                    break;
                }
                let len = len.min(self.size.over(step));
                if (self.folded & bit).is_zero() {
                    let is_backwards = stride.wrapping_add(self.run_len).is_zero();
                    let extends_run =
                        order == Order::Addresses && (stride == self.run_len || is_backwards);
                    if extends_run {
                        if is_backwards {
                            self.address -= (len - Num::one()) * self.run_len;
                        }
                        self.run_len = self.run_len * len;
                    }
                    if extends_run || stride.is_zero() {
                        is_broadcast |= !extends_run;
                        (self.folded, self.runs) = (self.folded + bit, self.runs.over(len));
                        continue 'passes;
                    }
                    if self.inner.len == Num::one() {
                        self.inner = Axis { len, stride, step };
                    }
                }
                (step, bit) = (step * len, bit + bit);
            }
            return is_broadcast;
        }
    }
}
