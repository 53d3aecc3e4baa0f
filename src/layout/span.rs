use crate::int::{fit, non_negative};
use crate::{Argument, Error, Int, Interval, Quantity};

/// Where one element is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Address<T> {
    /// The id of its buffer, as given to [`View::in_buffer`](super::View::in_buffer).
    pub buffer: u32,
    /// Its offset in that buffer, in elements.
    pub offset: T,
}

/// A stretch of contiguous memory in one buffer. It is laid out as a C struct of three integers.
///
/// # Example
/// ```
/// use tileplan::layout::Span;
///
/// let span = Span { buffer: 0, offset: 1u32, len: 2 };
/// let mut buffers = [[1.0f32, 2.0, 3.0, 4.0]];
/// assert_eq!(span.slice(&buffers[span.buffer_index()])?, [2.0, 3.0]);
/// span.slice_mut(&mut buffers[span.buffer_index()])?.fill(0.0);
///
/// let bytes = span.scale(4)?;
/// assert_eq!((bytes.offset, bytes.len), (4, 8));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Span<T> {
    /// The id of the buffer.
    pub buffer: u32,
    /// The offset of its first element in that buffer.
    pub offset: T,
    /// The number of elements.
    pub len: T,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl<T: Int> Span<T> {
    /// The id of its buffer as a `usize`, for indexing a list of buffers. An id that does not fit
    /// gives `usize::MAX`.
    #[must_use]
    pub fn buffer_index(self) -> usize {
        self.buffer.try_into().unwrap_or(usize::MAX)
    }

    /// The offset and length multiplied by `factor`: from elements to bytes.
    ///
    /// # Errors
    /// If a value is negative, or the new end does not fit `T`.
    pub fn scale(self, factor: T) -> Result<Self, Error> {
        let scaled = self.offsets()?.scale(factor)?;
        Ok(Self {
            buffer: self.buffer,
            offset: scaled.start,
            len: scaled.len(),
        })
    }

    /// The part of `data`, the span's buffer, that it covers.
    ///
    /// # Errors
    /// If a value is negative, or the span ends past `data` or past `T::MAX`.
    pub fn slice<X>(self, data: &[X]) -> Result<&[X], Error> {
        self.offsets()?.slice(data)
    }

    /// The part of `data`, the span's buffer, that it covers, to write to.
    ///
    /// # Errors
    /// If a value is negative, or the span ends past `data` or past `T::MAX`.
    pub fn slice_mut<X>(self, data: &mut [X]) -> Result<&mut [X], Error> {
        self.offsets()?.slice_mut(data)
    }

    fn offsets(self) -> Result<Interval<T>, Error> {
        let end = non_negative(self.offset, Argument::Offset)?
            .checked_add(non_negative(self.len, Argument::Len)?);
        let end = end.ok_or(Error::Overflow(Quantity::IntervalEnd))?;
        Ok(Interval::new(self.offset, fit(end, Quantity::IntervalEnd)?))
    }
}
