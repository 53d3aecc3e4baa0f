use core::ops::Range;

use super::bytes::remainder;
use crate::num::Sum;
use crate::storage::{numbered, read};
use crate::{Argument, Error, Int, Interval};

/// A number of bytes that must stay untouched for some steps, its *lifetime*.
///
/// A step's inputs and outputs are all alive during that step. A buffer with no size or no
/// lifetime conflicts with nothing, and lies at 0 unless it is fixed. Its end still counts towards
/// the peak. The planners check each buffer, and name one at fault by its position in the list.
///
/// # Example
/// ```
/// use tileplan::placement::Buffer;
///
/// // Written by step 2, and read by steps 3 and 6.
/// let mut skip = Buffer::unused(1024u32).align(16);
/// for step in [2, 3, 6] {
///     skip.use_at(step);
/// }
/// assert_eq!(skip, Buffer::new(1024, 2..7).align(16));
///
/// const FRAME: Buffer<u32> = Buffer::new(9216, 0..1).fixed_at(0);
/// assert_eq!((FRAME.size(), FRAME.alignment(), FRAME.fixed_offset()), (9216, 1, Some(0)));
/// assert_eq!(FRAME.lifetime(), 0..1);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Buffer<T = usize> {
    size: T,
    lifetime: Interval,
    /// `None` is 1, which a `const fn` cannot make.
    align: Option<T>,
    fixed_offset: Option<T>,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl<T: Int> Buffer<T> {
    /// A buffer of `size` bytes that is alive during the steps in `lifetime`.
    #[inline]
    pub const fn new(size: T, lifetime: Range<usize>) -> Self {
        Self {
            size,
            lifetime: Interval::new(lifetime.start, lifetime.end),
            align: None,
            fixed_offset: None,
        }
    }

    /// A buffer of `size` bytes that has no lifetime until [`use_at`](Self::use_at) gives it one.
    #[inline]
    pub const fn unused(size: T) -> Self {
        Self::new(size, 0..0)
    }

    /// Notes that `step` reads or writes the buffer. It is then alive from its first use to its
    /// last, in whatever order those are noted.
    ///
    /// A network's output needs a use at the step after the last, if later steps could otherwise
    /// overwrite it. The planners refuse a use at `usize::MAX`, as a reversed lifetime.
    #[inline]
    pub const fn use_at(&mut self, step: usize) {
        let Interval { start, end } = self.lifetime;
        let after = step.wrapping_add(1);
        if start == end || after == 0 {
            self.lifetime = Interval::new(step, after);
        } else if start < end && step < start {
            self.lifetime.start = step;
        } else if start < end && end < after {
            self.lifetime.end = after;
        }
    }

    /// Makes the offset a multiple of `align`, which can be any positive number. The default is 1.
    #[inline]
    pub const fn align(mut self, align: T) -> Self {
        self.align = Some(align);
        self
    }

    /// Fixes the offset. The other buffers are placed around this one.
    #[inline]
    pub const fn fixed_at(mut self, offset: T) -> Self {
        self.fixed_offset = Some(offset);
        self
    }

    /// The number of bytes.
    #[inline]
    #[must_use]
    pub const fn size(&self) -> T {
        self.size
    }

    /// The steps during which it is alive.
    #[inline]
    #[must_use]
    pub const fn lifetime(&self) -> Interval {
        self.lifetime
    }

    /// The number that its offset is a multiple of.
    #[inline]
    #[must_use]
    pub fn alignment(&self) -> T {
        self.align.unwrap_or(T::one())
    }

    /// Its offset, if that is fixed.
    #[inline]
    #[must_use]
    pub const fn fixed_offset(&self) -> Option<T> {
        self.fixed_offset
    }

    /// Whether it can conflict with another buffer.
    #[inline]
    pub(super) fn takes_room(&self) -> bool {
        !self.size.is_zero() && !self.lifetime.is_empty()
    }

    /// Refuses a fault of this buffer alone, if it were to lie at `offset`.
    #[inline]
    pub(super) fn check_at(&self, offset: T, position: usize) -> Result<(), Error> {
        let negative = |argument| Err(Error::NegativeAt { argument, position });
        let align = self.alignment();
        if self.size < T::zero() {
            negative(Argument::Size)
        } else if align < T::zero() {
            negative(Argument::Align)
        } else if offset < T::zero() {
            negative(Argument::Offsets)
        } else if align.is_zero() {
            let argument = Argument::Align;
            Err(Error::ZeroAt { argument, position })
        } else if self.lifetime.end < self.lifetime.start {
            let argument = Argument::Lifetime;
            Err(Error::ReversedAt { argument, position })
        } else if !remainder(Sum::of(offset), Sum::of(align)).is_zero() {
            Err(Error::BufferMisaligned { buffer: position })
        } else if offset.checked_add(&self.size).is_none() {
            Err(Error::BufferEndOverflow { buffer: position })
        } else {
            Ok(())
        }
    }
}

/// Buffers that need not lie in a slice, such as those that another planner keeps in its arena.
pub(crate) trait BufferList<T> {
    fn count(&self) -> usize;
    /// `position` is below the count.
    fn buffer(&self, position: usize) -> Buffer<T>;
}

impl<T: Int> BufferList<T> for [Buffer<T>] {
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn buffer(&self, position: usize) -> Buffer<T> {
        read(self, position)
    }
}

pub(super) fn check_each<T: Int>(buffers: &[Buffer<T>]) -> Result<(), Error> {
    for (position, buffer) in numbered(buffers) {
        buffer.check_at(buffer.fixed_offset.unwrap_or_default(), position)?;
    }
    Ok(())
}
