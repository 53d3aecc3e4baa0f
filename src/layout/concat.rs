use super::gaps::Gaps;
use super::slab::{Slab, Slabs};
use super::view::count_elements;
use super::{Layout, View};
use crate::int::fit;
use crate::num::Num;
use crate::storage::{between, numbered, read, write};
use crate::{Argument, Error, Int, Quantity};

/// Views joined along one axis. They can be in different buffers.
///
/// It is a [`Layout`] but not a view, so slice or permute the views before joining them.
///
/// If each view continues the one before it in memory, they cost what one view does. Otherwise a
/// planner reads each view's own [lines](crate::regions#sizing-an-arena), and takes up to one step
/// per view to find where an interval starts. Views with no elements are allowed. The eight longest
/// stretches of them take one step each, however long they are.
///
/// # Example
/// ```
/// use tileplan::layout::{Address, Concat, View};
/// use tileplan::prelude::*;
///
/// let views = [View::<u32, 2>::new(&[2, 3])?, View::new(&[2, 1])?.in_buffer(1)];
/// let joined = Concat::new(&views, 1)?;
/// assert_eq!(joined.shape(), [2, 4]);
/// assert_eq!(joined.address(7), Some(Address { buffer: 1, offset: 1 }));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Concat<'a, T: Int, const MAX_RANK: usize> {
    /// Empty if `whole` gives the addresses too, and not just the shape.
    views: &'a [View<T, MAX_RANK>],
    gaps: Gaps,
    whole: View<T, MAX_RANK>,
    axis: usize,
    /// The elements in one position of the joined axis.
    inner: Num<T>,
}

impl<'a, T: Int, const MAX_RANK: usize> Concat<'a, T, MAX_RANK> {
    /// Joins `views` along `axis`, in O(views × rank). [Example](Self#example).
    ///
    /// # Errors
    /// If there are no views or no such axis, if they differ in rank or in another axis, or if the
    /// joined axis or the number of elements does not fit `T`.
    pub fn new(views: &'a [View<T, MAX_RANK>], axis: usize) -> Result<Self, Error> {
        let mut whole = *views.first().ok_or(Error::Empty(Argument::Views))?;
        whole.axis(axis)?;
        let (mut len, mut is_one_view) = (Num::<T>::zero(), true);
        let (mut gaps, mut gap_start) = (Gaps::default(), 0);
        for (position, view) in numbered(views) {
            let mut lengths = numbered(view.shape().iter().zip(whole.shape()));
            if view.rank != whole.rank
                || lengths.any(|(other, (own, first))| other != axis && own != first)
            {
                return Err(Error::ShapesDiffer { view: position });
            }
            if !view.elements.is_zero() {
                if gap_start < position {
                    gaps.note(gap_start, position);
                }
                gap_start = position.wrapping_add(1);
            }
            if len.is_zero() {
                whole = *view;
            } else if is_one_view && !view.elements.is_zero() {
                is_one_view = whole.continue_with(view, axis, len);
            }
            let joined = len.wide().checked_add(read(&view.shape, axis).into_wide());
            len = Num::of(fit::<T>(
                joined.ok_or(Error::Overflow(Quantity::AxisLen))?,
                Quantity::AxisLen,
            )?);
        }
        write(&mut whole.shape, axis, len.value());
        whole.elements = count_elements(whole.shape())?;
        let inner_axes = between(&whole.shape, axis.wrapping_add(1), whole.rank);
        let inner = if whole.elements.is_zero() {
            Num::zero()
        } else {
            count_elements(inner_axes)?
        };
        Ok(Self {
            views: if is_one_view { &[] } else { views },
            gaps,
            whole,
            axis,
            inner,
        })
    }

    /// The length of each axis, in constant time. [Example](Self#example).
    #[must_use]
    pub fn shape(&self) -> &[T] {
        self.whole.shape()
    }

    fn width(&self, view: &View<T, MAX_RANK>) -> Num<T> {
        Num::of(read(&view.shape, self.axis)) * self.inner
    }
}

impl<T: Int, const MAX_RANK: usize> View<T, MAX_RANK> {
    /// Whether `next` is what would follow the first `len` positions of `axis`. Strides are
    /// compared as planners use them: wrapped to the width of an address.
    fn continue_with(&mut self, next: &Self, axis: usize, len: Num<T>) -> bool {
        let distance = next.offset.wrapping_sub(self.offset);
        if len == Num::one() {
            write(&mut self.strides, axis, distance.wide() as i64);
        }
        let mut axes = next.shape().iter().zip(next.strides()).zip(self.strides());
        self.buffer == next.buffer
            && distance == len.wrapping_mul(Num::of(read(&self.strides, axis)))
            && axes
                .all(|((len, &stride), &own)| len.is_one() || Num::<T>::of(stride) == Num::of(own))
    }
}

impl<T: Int, const MAX_RANK: usize> Layout<T> for Concat<'_, T, MAX_RANK> {}

impl<T: Int, const MAX_RANK: usize> Slabs<T> for Concat<'_, T, MAX_RANK> {
    fn element_count(&self) -> Num<T> {
        self.whole.elements
    }

    fn row_len(&self) -> Num<T> {
        if self.views.is_empty() {
            self.whole.elements
        } else {
            self.width(&self.whole)
        }
    }

    fn layout_shape(&self) -> &[T] {
        self.shape()
    }

    fn slab_after_gap(&self, position: usize) -> usize {
        self.gaps.end_of(position).unwrap_or_else(|| {
            let later = between(self.views, position, self.views.len());
            let found = numbered(later).find(|(_, view)| !view.elements.is_zero());
            position.wrapping_add(found.map_or(later.len(), |(skipped, _)| skipped))
        })
    }

    fn slab(&self, position: usize) -> Slab<'_, T> {
        match self.views.get(position) {
            Some(view) => view.as_slab(self.width(view)),
            None => self.whole.slab(0),
        }
    }
}
