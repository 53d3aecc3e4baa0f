//! A view, and the ways to make one. Every view is checked here, once.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::slab::{Slab, Slabs};
use super::{Layout, PerAxis};
use crate::int::{exact_len, fit, non_negative};
use crate::num::Num;
use crate::storage::between;
use crate::{Argument, Error, Int, Quantity};

/// A tensor within one buffer: a shape, signed strides in elements, and an offset. For another
/// library's tensor, use [`from_numpy`](Self::from_numpy) or [`from_dlpack`](Self::from_dlpack).
///
/// `MAX_RANK` is the most axes that the view can have, and its actual rank is known at run time.
/// Rank 0 is one element. Every address, the end address and the number of elements fit `T`.
/// Each operation gives a new view of the same memory, in O(rank).
///
/// # Example
/// ```
/// use tileplan::layout::View;
///
/// let tokens = View::<u32, 4>::new(&[1024, 768])?;
/// let heads = tokens.reshape(&[1024, 12, 64])?.permute(&[1, 0, 2])?;
/// assert_eq!((heads.shape(), heads.strides()), (&[12, 1024, 64][..], &[64, 768, 1][..]));
///
/// let odd_heads_backwards = heads.slice(0, 1..12)?.step(0, 2)?.reverse(0)?;
/// assert_eq!((odd_heads_backwards.strides()[0], odd_heads_backwards.offset()), (-128, 704));
///
/// let bias = View::<u32, 4>::new(&[768])?.in_buffer(1).broadcast(&[1024, 768])?;
/// assert_eq!((bias.rank(), bias.strides(), bias.buffer()), (2, &[0, 1][..], 1));
///
/// let foreign = View::<u32, 4>::from_raw(&[3, 2], &[1, 3], 10)?;
/// assert!(foreign.within(16).is_ok() && foreign.within(15).is_err());
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct View<T: Int, const MAX_RANK: usize> {
    /// Entries from `rank` on mean nothing.
    pub(crate) shape: [T; MAX_RANK],
    pub(crate) strides: [i64; MAX_RANK],
    pub(crate) rank: usize,
    pub(crate) offset: Num<T>,
    pub(crate) elements: Num<T>,
    pub(crate) buffer: u32,
}

impl<T: Int, const MAX_RANK: usize> View<T, MAX_RANK> {
    /// A contiguous row-major tensor at the start of buffer 0, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes, a length is negative, or the number of elements does
    /// not fit `T`.
    pub fn new(shape: &[T]) -> Result<Self, Error> {
        let mut view = Self::scalar();
        view.set_shape(shape)?;
        view.set_contiguous_strides();
        Ok(view)
    }

    /// A tensor in buffer 0 with any strides, in O(rank). The shape can have any integer type.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes or not one stride for each, if a length, the offset
    /// or an address is negative, or if a length, the number of elements or the end address does
    /// not fit `T`.
    pub fn from_raw(shape: &[impl Int], strides: &[i64], offset: T) -> Result<Self, Error> {
        let mut view = Self::scalar();
        view.set_shape(shape)?;
        view.set_strides(strides)?;
        view.at_offset(offset)
    }

    /// The same view, once it is known to lie within a buffer of `buffer_len` elements, in O(rank).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::OutsideBuffer`], or if `buffer_len` is negative.
    pub fn within(self, buffer_len: impl Int) -> Result<Self, Error> {
        let needed = self.end_address()?;
        if needed > non_negative(buffer_len, Argument::BufferLen)? {
            return Err(Error::OutsideBuffer { needed });
        }
        Ok(self)
    }

    /// The same view of the buffer with this id, in constant time. [Example](Self#example).
    pub fn in_buffer(self, buffer: u32) -> Self {
        Self { buffer, ..self }
    }

    /// The same view with element 0 at `offset`, in O(rank). [Example](super::Block#example).
    ///
    /// # Errors
    /// If the offset or an address is negative, or the end address does not fit `T`.
    pub fn at_offset(mut self, offset: T) -> Result<Self, Error> {
        self.offset = Num::new(non_negative(offset, Argument::Offset)?);
        self.end_address()?;
        Ok(self)
    }

    /// The number of axes, in constant time. [Example](Self#example).
    #[must_use]
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The length of each axis, in constant time. [Example](Self#example).
    #[must_use]
    pub fn shape(&self) -> &[T] {
        between(&self.shape, 0, self.rank)
    }

    /// The stride of each axis in elements, in constant time. [Example](Self#example).
    ///
    /// A stride that no two elements are apart by, as on an axis of length 1, can be anything.
    #[must_use]
    pub fn strides(&self) -> &[i64] {
        between(&self.strides, 0, self.rank)
    }

    /// The offset of element 0, in constant time. [Example](Self#example).
    #[must_use]
    pub fn offset(&self) -> T {
        self.offset.value()
    }

    /// The id of the buffer, in constant time. [Example](Self#example).
    #[must_use]
    pub fn buffer(&self) -> u32 {
        self.buffer
    }

    pub(super) fn scalar() -> Self {
        Self {
            shape: [T::zero(); MAX_RANK],
            strides: [0; MAX_RANK],
            rank: 0,
            offset: Num::zero(),
            elements: Num::one(),
            buffer: 0,
        }
    }

    /// [`new`](Self::new) for a shape that has been checked.
    #[inline]
    pub(crate) fn contiguous(shape: PerAxis<T, MAX_RANK>) -> Self {
        let mut view = Self {
            shape: shape.values,
            rank: shape.rank,
            ..Self::scalar()
        };
        view.elements = view.set_contiguous_strides();
        view
    }

    #[inline]
    pub(super) fn set_strides(&mut self, strides: &[i64]) -> Result<(), Error> {
        exact_len(strides.len(), self.rank, Argument::Strides)?;
        for (slot, &stride) in self.strides.iter_mut().zip(strides) {
            *slot = stride;
        }
        Ok(())
    }

    /// Returns the number of elements.
    #[inline]
    pub(super) fn set_contiguous_strides(&mut self) -> Num<T> {
        let mut stride = Num::<T>::one();
        for (slot, &len) in self
            .strides
            .iter_mut()
            .zip(between(&self.shape, 0, self.rank))
            .rev()
        {
            // Only a stride that is never used can be out of range.
            *slot = stride.wide().try_into().unwrap_or(0);
            stride = stride.wrapping_mul(Num::of(len));
        }
        stride
    }

    /// Sets the shape, the rank and the number of elements.
    pub(super) fn set_shape(&mut self, shape: &[impl Int]) -> Result<(), Error> {
        self.rank = shape.len();
        let slots = self
            .shape
            .get_mut(..self.rank)
            .ok_or(Error::RankTooHigh { rank: shape.len() })?;
        for (slot, &len) in slots.iter_mut().zip(shape) {
            *slot = fit(non_negative(len, Argument::Shape)?, Quantity::AxisLen)?;
        }
        self.elements = count_elements(slots)?;
        Ok(())
    }

    /// One past the highest address, or 0 if there are no elements.
    pub(crate) fn end_address(&self) -> Result<u64, Error> {
        if self.elements.is_zero() {
            return Ok(0);
        }
        let (mut lowest, mut highest) = (self.offset.wide(), self.offset.wide());
        for (&len, &stride) in self.shape().iter().zip(self.strides()) {
            let reach = stride
                .unsigned_abs()
                .checked_mul((Num::<T>::of(len) - Num::one()).wide());
            if stride < 0 {
                lowest = reach
                    .and_then(|reach| lowest.checked_sub(reach))
                    .ok_or(Error::NegativeAddress)?;
            } else {
                highest = highest.saturating_add(reach.unwrap_or(u64::MAX));
            }
        }
        if highest >= T::PLAN_MAX {
            return Err(Error::Overflow(Quantity::Address));
        }
        Ok(highest.wrapping_add(1))
    }

    pub(super) fn as_slab(&self, width: Num<T>) -> Slab<'_, T> {
        Slab::new(
            self.shape(),
            self.strides(),
            self.offset,
            self.buffer,
            width,
        )
    }

    fn key(&self) -> (&[T], &[i64], T, u32) {
        (self.shape(), self.strides(), self.offset(), self.buffer())
    }
}

pub(crate) fn count_elements<T: Int>(shape: &[T]) -> Result<Num<T>, Error> {
    let mut product = Some(Num::one());
    for &len in shape {
        if len.is_zero() {
            return Ok(Num::zero());
        }
        product = product.and_then(|product| product.checked_mul(Num::of(len)));
    }
    product.ok_or(Error::Overflow(Quantity::Elements))
}

impl<T: Int, const MAX_RANK: usize> Layout<T> for View<T, MAX_RANK> {}

impl<T: Int, const MAX_RANK: usize> Slabs<T> for View<T, MAX_RANK> {
    fn element_count(&self) -> Num<T> {
        self.elements
    }

    fn row_len(&self) -> Num<T> {
        self.elements
    }

    fn layout_shape(&self) -> &[T] {
        self.shape()
    }

    fn slab(&self, _position: usize) -> Slab<'_, T> {
        self.as_slab(self.elements)
    }
}

impl<T: Int, const MAX_RANK: usize> PartialEq for View<T, MAX_RANK> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T: Int, const MAX_RANK: usize> Eq for View<T, MAX_RANK> {}

impl<T: Int, const MAX_RANK: usize> Hash for View<T, MAX_RANK> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<T: Int, const MAX_RANK: usize> fmt::Debug for View<T, MAX_RANK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("shape", &self.shape())
            .field("strides", &self.strides())
            .field("offset", &self.offset)
            .field("buffer", &self.buffer)
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl<T: Int + defmt::Format, const MAX_RANK: usize> defmt::Format for View<T, MAX_RANK> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let (shape, strides, offset, buffer) = self.key();
        defmt::write!(
            f,
            "View {{ shape: {}, strides: {}, offset: {}, buffer: {} }}",
            shape,
            strides,
            offset,
            buffer
        );
    }
}
