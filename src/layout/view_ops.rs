//! New views from old. Each addresses only what the old one did, so its addresses need no check.

use super::view::count_elements;
use super::{Block, View};
use crate::int::{exact_len, positive};
use crate::num::Num;
use crate::storage::{numbered, read, write};
use crate::{Argument, Error, Int, Interval, Quantity};

impl<T: Int, const MAX_RANK: usize> View<T, MAX_RANK> {
    /// Keeps the positions `interval` of `axis`, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// If there is no such axis, or the interval is negative, reversed or past the axis's end.
    pub fn slice(mut self, axis: usize, interval: impl Into<Interval<T>>) -> Result<Self, Error> {
        let (len, stride) = self.axis(axis)?;
        let (start, end) = interval.into().within(len.wide())?;
        self.set_axis(axis, start, end - start, stride)?;
        Ok(self)
    }

    /// Keeps the elements of `block`, in O(rank). [Example](Block#example).
    ///
    /// # Errors
    /// If the block has another rank, or reaches past the end of an axis.
    pub fn block<const BLOCK_RANK: usize>(
        mut self,
        block: &Block<T, BLOCK_RANK>,
    ) -> Result<Self, Error> {
        exact_len(block.rank(), self.rank, Argument::Block)?;
        let (mut offset, mut elements) = (self.offset, Num::one());
        let axes = self.shape.iter_mut().zip(&self.strides);
        for (axis, ((len, &stride), interval)) in numbered(axes.zip(block.intervals())) {
            if interval.end > *len {
                return Err(Error::BlockOutside { axis });
            }
            let (start, end) = interval.ends();
            *len = (end - start).value();
            offset = offset.wrapping_add(start.wrapping_mul(Num::of(stride)));
            elements = elements.wrapping_mul(end - start);
        }
        self.elements = elements;
        if !elements.is_zero() {
            self.offset = offset;
        }
        Ok(self)
    }

    /// The same view in a type with another `MAX_RANK`, in O(rank).
    ///
    /// # Errors
    /// If the view has more than `NEW_RANK` axes.
    ///
    /// # Example
    /// ```
    /// use tileplan::layout::View;
    ///
    /// let matrix: View<u32, 4> = View::<u32, 2>::new(&[3, 5])?.with_max_rank()?;
    /// assert_eq!(matrix.reshape(&[3, 1, 5])?.rank(), 3);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    pub fn with_max_rank<const NEW_RANK: usize>(self) -> Result<View<T, NEW_RANK>, Error> {
        Ok(View::from_raw(self.shape(), self.strides(), self.offset())?.in_buffer(self.buffer))
    }

    /// Keeps every `step`th position of `axis`, from the first, in O(rank).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If there is no such axis, `step` is not positive, or the new stride does not fit `i64`.
    pub fn step(mut self, axis: usize, step: T) -> Result<Self, Error> {
        let (len, stride) = self.axis(axis)?;
        let step = Num::new(positive(step, Argument::Step)?);
        let (whole_steps, rest) = len.div_rem(step);
        let len = whole_steps + rest.min(Num::one());
        self.set_axis(
            axis,
            Num::zero(),
            len,
            self.usable(times(stride, step), len)?,
        )?;
        Ok(self)
    }

    /// Runs `axis` backwards, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// If there is no such axis, or the new stride does not fit `i64`.
    pub fn reverse(mut self, axis: usize) -> Result<Self, Error> {
        let (len, stride) = self.axis(axis)?;
        self.set_axis(
            axis,
            len.saturating_sub(Num::one()),
            len,
            self.usable(stride.checked_neg(), len)?,
        )?;
        Ok(self)
    }

    /// Makes old axis `order[i]` the new axis `i`, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// Unless `order` names each axis once.
    pub fn permute(self, order: &[usize]) -> Result<Self, Error> {
        exact_len(order.len(), self.rank, Argument::Order)?;
        let mut view = self;
        let mut is_taken = [false; MAX_RANK];
        for (position, &axis) in numbered(order) {
            let (len, stride) = self.axis(axis)?;
            if read(&is_taken, axis) {
                return Err(Error::RepeatedAxis { axis });
            }
            write(&mut is_taken, axis, true);
            write(&mut view.shape, position, len.value());
            write(&mut view.strides, position, stride);
        }
        Ok(view)
    }

    /// Repeats the view to fill `shape`, in O(rank). As in NumPy, the last axes line up, and new
    /// axes and those of length 1 stretch. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::CannotBroadcast`], or if `shape` is one that [`new`](Self::new) would refuse.
    pub fn broadcast(self, shape: &[T]) -> Result<Self, Error> {
        let mut view = self;
        view.set_shape(shape)?;
        let added = view
            .rank
            .checked_sub(self.rank)
            .ok_or(Error::CannotBroadcast)?;
        for (axis, (slot, &len)) in numbered(view.strides.iter_mut().zip(shape)) {
            *slot = match self.axis(axis.wrapping_sub(added)) {
                Ok((old_len, stride)) if old_len == Num::of(len) => stride,
                Ok((old_len, _)) if old_len != Num::one() => return Err(Error::CannotBroadcast),
                _ => 0,
            };
        }
        Ok(view)
    }

    /// The same elements in the same order under a new `shape`, in O(rank).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::WrongElementCount`], [`Error::ReshapeNeedsCopy`], if a new stride does not fit
    /// `i64`, or if `shape` is one that [`new`](Self::new) would refuse.
    pub fn reshape(self, shape: &[T]) -> Result<Self, Error> {
        let mut view = self;
        view.set_shape(shape)?;
        if view.elements != self.elements {
            return Err(Error::WrongElementCount {
                expected: self.elements.wide(),
            });
        }
        if view.elements.is_zero() {
            return Ok(view);
        }
        // From the innermost out, old axes join a group until the new axis divides what is left of
        // it.
        let mut old_axes = self.shape().iter().zip(self.strides());
        let (mut group_stride, mut group_len, mut used) = (1, Num::<T>::one(), Num::one());
        for (slot, &len) in view.strides.iter_mut().zip(shape).rev() {
            let len = Num::of(len);
            while !group_len.div_rem(used * len).1.is_zero() {
                let (&old_len, &old_stride) =
                    old_axes.next_back().ok_or(Error::ReshapeNeedsCopy)?;
                if used == group_len {
                    (group_stride, group_len, used) = (old_stride, Num::one(), Num::one());
                } else if !old_len.is_one() && times(group_stride, group_len) != Some(old_stride) {
                    return Err(Error::ReshapeNeedsCopy);
                }
                group_len = group_len * Num::of(old_len);
            }
            *slot = self.usable(times(group_stride, used), len)?;
            used = used * len;
        }
        Ok(view)
    }

    pub(super) fn axis(&self, axis: usize) -> Result<(Num<T>, i64), Error> {
        let &len = self.shape().get(axis).ok_or(Error::NoSuchAxis {
            axis,
            rank: self.rank,
        })?;
        Ok((Num::of(len), read(&self.strides, axis)))
    }

    /// Makes old position `first` of `axis` its new position 0.
    fn set_axis(
        &mut self,
        axis: usize,
        first: Num<T>,
        len: Num<T>,
        stride: i64,
    ) -> Result<(), Error> {
        write(&mut self.shape, axis, len.value());
        self.elements = count_elements(self.shape())?;
        if !self.elements.is_zero() {
            let distance = first.wrapping_mul(Num::of(read(&self.strides, axis)));
            self.offset = self.offset.wrapping_add(distance);
        }
        write(&mut self.strides, axis, stride);
        Ok(())
    }

    /// A stride that overflowed is an error only if two elements are that far apart.
    fn usable(&self, stride: Option<i64>, len: Num<T>) -> Result<i64, Error> {
        let is_unused = len <= Num::one() || self.elements.is_zero();
        stride
            .or(is_unused.then_some(0))
            .ok_or(Error::Overflow(Quantity::Stride))
    }
}

fn times<T: Int>(stride: i64, count: Num<T>) -> Option<i64> {
    let distance = stride.unsigned_abs().checked_mul(count.wide())?;
    if stride < 0 {
        0i64.checked_sub_unsigned(distance)
    } else {
        distance.try_into().ok()
    }
}
