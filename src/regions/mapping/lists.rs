//! The `Mapping` trait, and how planners read its lists, whether they are stored or computed.

use core::convert::Infallible;
use core::ops::ControlFlow;
use core::slice;

use crate::num::Num;
use crate::{Error, Int, Interval};

/// Says which elements each tile holds, as a list of intervals per tile. The trait is sealed.
///
/// A tile's intervals may come in any order, adjoin or be empty. The tiles together must hold each
/// element exactly once, and planners check that they do.
///
/// | Mapping | A tile holds |
/// | --- | --- |
/// | A slice, array or vector of slices, arrays or vectors of intervals | one of the inner lists |
/// | A slice, array or vector of intervals, such as a [`Plan`](crate::Plan) writes | one interval |
/// | A [`Split`](crate::split::Split), such as the [`linear_mapping`](super::linear_mapping) | one part |
/// | A [`Cyclic`](crate::split::Cyclic) split | the grains of one part |
/// | A [`Sharding`](crate::shard::Sharding) without replicas | the block of one device |
///
/// The last three store no intervals. A planner computes each interval when it needs it.
///
/// A sharding numbers the elements in the row-major order of its own shape, and their number must
/// fit `T`. If it has replicas, planners give [`Error::Replicated`]. Plan one device at a time
/// instead, by passing its block as the [`TileElements`](super::TileElements).
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::regions::{MappingCheck, linear_mapping};
/// use tileplan::{Interval, Word};
///
/// let mut arena = [Word::ZERO; MappingCheck::<u32>::arena_bound(4)];
/// let striped = [[0u32..2, 4..6], [6..8, 2..4]].map(|tile| tile.map(Interval::from));
/// let check = MappingCheck::new(&striped, 8)?;
/// check.solve(&mut arena[..check.arena_len()])?;
///
/// let linear = linear_mapping(&View::<u32, 2>::new(&[2, 4])?, 4)?.grain(4)?;
/// let error = MappingCheck::new(&linear, 9)?.solve(&mut arena).unwrap_err();
/// assert_eq!(error.to_string(), "element 8 is missing from `mapping`");
/// # Ok::<(), tileplan::Error>(())
/// ```
///
/// The columns of a 2 × 4 matrix, sharded over two devices:
/// ```
/// use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
/// use tileplan::{Word, layout::View, regions::RegionsByTile};
///
/// let matrix = View::<u32, 2>::new(&[2, 4])?;
/// let cuts = [Cut::chunk(TensorAxis(1), MeshAxis(0))];
/// let columns = Sharding::<u32, 2>::new(matrix.shape(), Mesh::new(&[2])?, &cuts)?;
/// let tiles = RegionsByTile::new(&matrix, &columns)?.solve([Word::ZERO; 64])?;
/// assert_eq!(format!("{tiles:?}"), "[[[0..2], [4..6]], [[2..4], [6..8]]]");
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait Mapping<T: Int>: IntervalLists<T> + MaybePartition<T> {}

// These methods are in scope wherever a user writes `M: Mapping<T>`, so they avoid common names.
pub trait IntervalLists<T: Int> {
    #[doc(hidden)]
    fn interval_list_count(&self) -> usize;
    /// The intervals of a list that exists, from `place` on. A stored list comes whole, and a
    /// computed one comes an interval at a time, through [`Place::hold`].
    #[doc(hidden)]
    fn interval_batch<'a>(&'a self, list: usize, place: &'a mut Place<T>) -> &'a [Interval<T>];
}

/// This is apart from [`IntervalLists`] so that it is never called through `dyn`, and costs stored
/// lists no code.
pub trait MaybePartition<T: Int> {
    /// `Some` if the way that the lists are computed proves that they are a partition.
    #[doc(hidden)]
    #[inline(always)]
    fn proven_partition(&self) -> Result<Option<Partition<T>>, Error> {
        Ok(None)
    }
}

/// Lists that hold each of `0..elements` once, in so many intervals that are not empty.
#[derive(Debug)]
pub struct Partition<T: Int> {
    pub(super) elements: Num<T>,
    pub(super) intervals: usize,
}

/// How far a list has been read. The default is its start.
#[derive(Debug, Default)]
pub struct Place<T> {
    interval: Interval<T>,
    /// The number of the interval to compute next. It returns to 0 when the list ends.
    pub(super) next: usize,
}

impl<T> Place<T> {
    /// Lends a computed interval as a batch, and steps past it.
    #[inline]
    pub(super) fn hold(&mut self, interval: Interval<T>, list_len: usize) -> &[Interval<T>] {
        let next = self.next.wrapping_add(1);
        (self.interval, self.next) = (interval, if next < list_len { next } else { 0 });
        slice::from_ref(&self.interval)
    }

    /// Whether the last batch was the end of its list.
    #[inline(always)]
    pub(crate) fn is_between_lists(&self) -> bool {
        self.next == 0
    }
}

/// Calls `visit` with each batch and the number of its list, until it breaks.
#[inline(always)]
pub(crate) fn try_batches<T: Int, B>(
    lists: &dyn IntervalLists<T>,
    mut visit: impl FnMut(usize, &[Interval<T>]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (count, mut list, mut place) = (lists.interval_list_count(), 0, Place::default());
    while list < count {
        visit(list, lists.interval_batch(list, &mut place))?;
        list = list.wrapping_add(place.is_between_lists().into());
    }
    ControlFlow::Continue(())
}

#[inline(always)]
pub(crate) fn visit_batches<T: Int>(
    lists: &dyn IntervalLists<T>,
    mut visit: impl FnMut(usize, &[Interval<T>]),
) {
    let ControlFlow::Continue(()) = try_batches::<T, Infallible>(lists, |list, batch| {
        visit(list, batch);
        ControlFlow::Continue(())
    });
}

/// Calls `visit` with the number of the list, the start and the end of each interval that is not
/// empty.
#[inline(always)]
pub(crate) fn visit_intervals<T: Int>(
    lists: &dyn IntervalLists<T>,
    mut visit: impl FnMut(usize, Num<T>, Num<T>),
) {
    visit_batches(lists, |list, batch| {
        for interval in batch {
            let (start, end) = interval.ends();
            if start != end {
                visit(list, start, end);
            }
        }
    });
}

impl<T: Int, M: Mapping<T> + ?Sized> Mapping<T> for &M {}

impl<T: Int, M: IntervalLists<T> + ?Sized> IntervalLists<T> for &M {
    fn interval_list_count(&self) -> usize {
        M::interval_list_count(self)
    }

    fn interval_batch<'a>(&'a self, list: usize, place: &'a mut Place<T>) -> &'a [Interval<T>] {
        M::interval_batch(self, list, place)
    }
}

impl<T: Int, M: MaybePartition<T> + ?Sized> MaybePartition<T> for &M {
    #[inline(always)]
    fn proven_partition(&self) -> Result<Option<Partition<T>>, Error> {
        M::proven_partition(self)
    }
}

/// `derive` would ask that the borrowed lists be `Copy` too.
macro_rules! copy_whatever_is_borrowed {
    ($name:ident<$($lists:ident),+>) => {
        impl<T: Int, $($lists: ?Sized),+> Copy for $name<'_, T, $($lists),+> {}

        impl<T: Int, $($lists: ?Sized),+> Clone for $name<'_, T, $($lists),+> {
            fn clone(&self) -> Self {
                *self
            }
        }
    };
}
pub(crate) use copy_whatever_is_borrowed;
