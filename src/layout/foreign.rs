//! Views of tensors that NumPy or DLPack describes.

use core::ops::Range;

use super::View;
use crate::int::{exact_len, fit, positive};
use crate::num::Num;
use crate::storage::numbered;
use crate::{Argument, Error, Int, Quantity};

/// Another library's tensor: a [`View`], and where that view's buffer lies.
///
/// NumPy and DLPack count from a data pointer, and with a negative stride some elements lie before
/// it. A view's addresses are never negative, so its buffer starts at the tensor's lowest element.
///
/// An element is whole bytes, so this cannot describe a packed type of under a byte, such as `int4`.
///
/// # Example
/// ```
/// use tileplan::layout::View;
///
/// // `arange(4, dtype=int32)[::-1]`, whose data pointer is at the last number in memory.
/// let tensor = View::<u32, 2>::from_numpy(&[4isize], &[-4], 4)?;
/// assert_eq!(tensor, View::from_dlpack(&[4], Some(&[-1]), 0, 4)?);
/// assert_eq!((tensor.bytes(), tensor.buffer_len()), (-12..4, 4));
/// assert_eq!(tensor.view(), View::new(&[4])?.reverse(0)?);
///
/// // A contiguous matrix, 64 bytes after the data pointer.
/// let tensor = View::<u32, 2>::from_dlpack(&[2, 3], None, 64, 4)?;
/// assert_eq!((tensor.bytes(), tensor.view()), (64..88, View::new(&[2, 3])?));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Foreign<T: Int, const MAX_RANK: usize> {
    view: View<T, MAX_RANK>,
    buffer_len: T,
    start_byte: i64,
    end_byte: i64,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl<T: Int, const MAX_RANK: usize> Foreign<T, MAX_RANK> {
    /// The tensor, with its lowest element at address 0.
    pub const fn view(&self) -> View<T, MAX_RANK> {
        self.view
    }

    /// The view's buffer, in bytes from the data pointer. It is empty if the tensor is.
    #[must_use]
    pub const fn bytes(&self) -> Range<i64> {
        self.start_byte..self.end_byte
    }

    /// The length of the view's buffer in elements, with any gaps between them.
    #[must_use]
    pub const fn buffer_len(&self) -> T {
        self.buffer_len
    }

    /// `view` has its shape and strides, and element 0 is at `byte_offset`.
    fn new(view: View<T, MAX_RANK>, byte_offset: u64, element_bytes: u64) -> Result<Self, Error> {
        let mut below = 0u64;
        for (&len, &stride) in view.shape().iter().zip(view.strides()) {
            if stride < 0 && !view.elements.is_zero() {
                let reach = stride
                    .unsigned_abs()
                    .saturating_mul(len.into_wide().wrapping_sub(1));
                below = below.saturating_add(reach);
            }
        }
        let view = view.at_offset(fit(below, Quantity::Address)?)?;
        let buffer_len = view.end_address()?;
        let bytes = || {
            let first = i64::try_from(byte_offset).ok()?;
            let start = first.checked_sub_unsigned(below.checked_mul(element_bytes)?)?;
            Some((
                start,
                start.checked_add_unsigned(buffer_len.checked_mul(element_bytes)?)?,
            ))
        };
        let (start_byte, end_byte) = bytes().ok_or(Error::Overflow(Quantity::PointerDistance))?;
        Ok(Self {
            view,
            buffer_len: Num::<T>::new(buffer_len).value(),
            start_byte,
            end_byte,
        })
    }
}

impl<T: Int, const MAX_RANK: usize> View<T, MAX_RANK> {
    /// A NumPy array, from its `shape`, its `strides` in bytes and its `itemsize`, in O(rank).
    /// [Example](Foreign#example).
    ///
    /// # Errors
    /// [`Error::PartialElement`] for a stride that is not whole elements, as in a field of a packed
    /// record array. Otherwise as for [`from_dlpack`](Self::from_dlpack).
    pub fn from_numpy(
        shape: &[impl Int],
        byte_strides: &[impl Int],
        element_bytes: usize,
    ) -> Result<Foreign<T, MAX_RANK>, Error> {
        let element_bytes = positive(element_bytes, Argument::ElementBytes)?;
        let mut view = Self::scalar();
        view.set_shape(shape)?;
        exact_len(byte_strides.len(), view.rank, Argument::Strides)?;
        let axes = view.strides.iter_mut().zip(&view.shape).zip(byte_strides);
        for (axis, ((stride, &len), bytes)) in numbered(axes) {
            // NumPy leaves any value in a stride that no two elements are apart by.
            if len.is_one() || view.elements.is_zero() {
                continue;
            }
            let bytes = bytes.to_i64().ok_or(Error::Overflow(Quantity::Stride))?;
            let (elements, rest) = crate::num::div_rem(bytes.unsigned_abs(), element_bytes);
            if rest != 0 {
                return Err(Error::PartialElement { axis });
            }
            *stride = (elements as i64).wrapping_mul(bytes.signum());
        }
        Foreign::new(view, 0, element_bytes)
    }

    /// A DLPack tensor, in O(rank). Its `strides` count elements, and are `None` for a null
    /// pointer, which means contiguous and row-major. [Example](Foreign#example).
    ///
    /// # Errors
    /// If `element_bytes` is 0, if there are more than `MAX_RANK` axes or not one stride for each,
    /// if a length is negative, if a length, the number of elements or the buffer's length does not
    /// fit `T`, or if a distance in bytes does not fit `i64`.
    pub fn from_dlpack(
        shape: &[i64],
        strides: Option<&[i64]>,
        byte_offset: u64,
        element_bytes: usize,
    ) -> Result<Foreign<T, MAX_RANK>, Error> {
        let element_bytes = positive(element_bytes, Argument::ElementBytes)?;
        let mut view = Self::scalar();
        view.set_shape(shape)?;
        match strides {
            Some(strides) => view.set_strides(strides)?,
            None => _ = view.set_contiguous_strides(),
        }
        Foreign::new(view, byte_offset, element_bytes)
    }
}
