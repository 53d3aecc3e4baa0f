//! Where a tensor's elements are in memory.
//!
//! Elements are numbered in row-major order, and a [`Layout`] gives each an [`Address`]. A [`View`]
//! is a layout within one buffer, and a [`Concat`] joins views. [`Runs`] reads a layout in element
//! order, and the planners in [`regions`](crate::regions) read it in memory order.

mod block;
mod concat;
mod cursor;
mod foreign;
mod gaps;
mod per_axis;
mod runs;
mod slab;
mod span;
mod view;
mod view_ops;
mod walker;

pub use block::Block;
pub use concat::Concat;
pub use foreign::Foreign;
pub use per_axis::PerAxis;
pub use runs::{Runs, RunsIter};
pub(crate) use slab::Slabs;
pub use span::{Address, Span};
pub use view::View;
pub(crate) use view::count_elements;
pub(crate) use walker::{Alias, Order, Piece, Walker};

use crate::Int;
use crate::num::Num;

/// A [`View`] or a [`Concat`]. The trait is sealed.
///
/// # Example
/// ```
/// use tileplan::layout::{Address, View};
/// use tileplan::prelude::*;
///
/// let transposed = View::<u32, 2>::new(&[2, 3])?.permute(&[1, 0])?;
/// assert_eq!(transposed.elements(), 6);
/// assert_eq!(transposed.address(1), Some(Address { buffer: 0, offset: 3 }));
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait Layout<T: Int>: Slabs<T> + Sized {
    /// The number of elements, in constant time. [Example](Layout#example).
    #[inline]
    #[must_use]
    fn elements(&self) -> T {
        self.element_count().value()
    }

    /// The address of `element`, or `None` if there is no such element, in O(rank + views).
    /// [Example](Layout#example).
    #[must_use]
    fn address(&self, element: T) -> Option<Address<T>> {
        (T::zero() <= element && element < self.elements()).then(|| {
            let start = Num::of(element);
            let run = cursor::Cursor::new(self).line(start, start + Num::one());
            Address {
                buffer: run.buffer,
                offset: run.offset,
            }
        })
    }
}
