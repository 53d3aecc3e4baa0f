//! Mappings whose intervals are computed when they are read.

use super::lists::{IntervalLists, Mapping, MaybePartition, Partition, Place};
use crate::int::positive;
use crate::layout::{Block, Layout, count_elements};
use crate::num::Num;
use crate::shard::Sharding;
use crate::split::{Balanced, Chunk, Cyclic, CyclicPart, Deal, Split, Spread, Tiles, Workers};
use crate::storage::List;
use crate::{Argument, Error, Int, Interval};

/// Deals all of a layout's elements over `tiles` tiles, in constant time. Set the grain and the
/// minimum per tile on the result. [Example](Mapping#example).
///
/// # Errors
/// If `tiles` is 0.
pub fn linear_mapping<T: Int>(layout: &impl Layout<T>, tiles: usize) -> Result<Deal<T>, Error> {
    positive(tiles, Argument::Tiles)?;
    Deal::new(layout.elements(), tiles)
}

macro_rules! one_interval_each {
    ($($split:ident),+) => {$(
        impl<T: Int> Mapping<T> for $split<T> {}

        impl<T: Int> MaybePartition<T> for $split<T> {}

        impl<T: Int> IntervalLists<T> for $split<T> {
            fn interval_list_count(&self) -> usize {
                self.parts()
            }

            fn interval_batch<'a>(&'a self, list: usize, place: &'a mut Place<T>) -> &'a [Interval<T>] {
                place.hold(self.get(list).unwrap_or_default(), 1)
            }
        }
    )+};
}

one_interval_each!(Balanced, Chunk, Deal, Spread, Tiles, Workers);

impl<T: Int> Mapping<T> for Cyclic<T> {}

impl<T: Int> MaybePartition<T> for Cyclic<T> {
    fn proven_partition(&self) -> Result<Option<Partition<T>>, Error> {
        Ok(Some(partition(self.iter(), &[], Num::of(self.items()))))
    }
}

impl<T: Int> IntervalLists<T> for Cyclic<T> {
    fn interval_list_count(&self) -> usize {
        self.parts()
    }

    fn interval_batch<'a>(&'a self, list: usize, place: &'a mut Place<T>) -> &'a [Interval<T>] {
        self.item(list).next_interval(&[], place)
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Mapping<T>
    for Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> MaybePartition<T>
    for Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    fn proven_partition(&self) -> Result<Option<Partition<T>>, Error> {
        if let Some(mesh_axis) = self.first_replicating_axis() {
            return Err(Error::Replicated { mesh_axis });
        }
        let elements = count_elements(self.shape())?;
        Ok(Some(partition(self.iter(), self.shape(), elements)))
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> IntervalLists<T>
    for Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    fn interval_list_count(&self) -> usize {
        self.len()
    }

    fn interval_batch<'a>(&'a self, list: usize, place: &'a mut Place<T>) -> &'a [Interval<T>] {
        (&self).item(list).next_interval(self.shape(), place)
    }
}

fn partition<T: Int>(
    tiles: impl Iterator<Item: ComputedList<T>>,
    shape: &[T],
    elements: Num<T>,
) -> Partition<T> {
    let counts = tiles.map(|tile| tile.interval_and_count(shape, 0).1);
    Partition {
        elements,
        intervals: counts.fold(0, usize::saturating_add),
    }
}

/// One tile's elements as ascending intervals that do not adjoin.
pub trait ComputedList<T: Int>: Sync {
    /// Interval `number` of the list, and how many the list has. An empty list gives an empty
    /// interval. `shape` is that of the whole tensor.
    fn interval_and_count(&self, shape: &[T], number: usize) -> (Interval<T>, usize);

    #[inline]
    fn next_interval<'a>(&self, shape: &[T], place: &'a mut Place<T>) -> &'a [Interval<T>] {
        let (interval, count) = self.interval_and_count(shape, place.next);
        place.hold(interval, count)
    }
}

impl<T: Int> ComputedList<T> for CyclicPart<T> {
    fn interval_and_count(&self, _: &[T], number: usize) -> (Interval<T>, usize) {
        let count = self.interval_count();
        if count == 0 {
            return (Interval::default(), 0);
        }
        // The only part of a split has every grain, and they adjoin.
        if count > 1 && self.interval(0).end == self.interval(1).start {
            return (Interval::new(T::zero(), self.count()), 1);
        }
        (
            self.interval(number),
            count.try_into().unwrap_or(usize::MAX),
        )
    }
}

/// The block must lie within the shape, whose elements must fit `T`.
impl<T: Int, const MAX_RANK: usize> ComputedList<T> for Block<T, MAX_RANK> {
    fn interval_and_count(&self, shape: &[T], number: usize) -> (Interval<T>, usize) {
        block_interval(self.intervals(), shape, Num::of(number))
    }
}

fn block_interval<T: Int>(
    block: &[Interval<T>],
    shape: &[T],
    mut number: Num<T>,
) -> (Interval<T>, usize) {
    // Only an empty block can lie in a shape whose other axes multiply past `T`.
    if block.iter().any(|interval| interval.is_empty()) {
        return (Interval::default(), 0);
    }
    let one = Num::<T>::one();
    let (mut start, mut len, mut count, mut step) = (Num::zero(), one, one, one);
    for (interval, &axis_len) in block.iter().zip(shape).rev() {
        let (mut position, end) = interval.ends();
        let extent = end - position;
        // While the block has the whole of each inner axis, one interval spans this axis too.
        if len == step {
            len = len * extent;
        } else {
            let (outer, along) = number.div_rem(extent);
            (number, position, count) = (outer, position + along, count * extent);
        }
        (start, step) = (start + position * step, step * Num::of(axis_len));
    }
    (
        Interval::between(start, start + len),
        count.saturating_index(),
    )
}
