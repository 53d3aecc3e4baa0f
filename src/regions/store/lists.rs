//! Reading a tile's regions out of its slots.

use core::ops::Range;

use super::records::{Origin, Slot};
use crate::interval::IntervalSource;
use crate::layout::Span;
use crate::num::Num;
use crate::storage::{List, Records, format_as_list, list, plan_of_items};
use crate::{Error, Int, Interval, Intervals};

/// The position at which interval `number` of a tile starts.
#[inline]
fn position_of<T: Int>(slots: Records<'_, Slot<T>>, number: usize) -> Num<T> {
    slots
        .get(number.wrapping_sub(1))
        .map_or(Num::zero(), |slot| slot.end_position)
}

/// The regions of a tile, or of one worker's share of it, in address order.
///
/// `get` takes constant time, or O(log intervals) for a region that a worker has only part of.
///
/// # Example
/// ```
/// use tileplan::layout::{Span, View};
/// use tileplan::{Word, matrix::Grid, regions::Regions};
///
/// // Two rows of a transposed 2 x 3 matrix.
/// let view = View::<u32, 2>::new(&[2, 3])?.permute(&[1, 0])?;
/// let mut arena = [Word::ZERO; Regions::<u32>::arena_bound(4)];
/// let solved = Regions::new(&view, 0..4)?.solve(&mut arena)?;
///
/// let regions = solved.list();
/// assert_eq!((regions.len(), regions.elements()), (2, 4));
/// assert!(regions.spans()?.iter().map(|span| span.offset).eq([0, 3]));
/// assert_eq!(regions.spans()?.elements(), 4);
///
/// let second = regions.get(1).unwrap();
/// assert!(second.iter().eq([1..2, 3..4]));
/// assert_eq!(second.elements(), 2);
/// assert_eq!(second.span(), Some(Span { buffer: 0, offset: 3, len: 2 }));
/// assert_eq!(Grid::new(second, 2)?.height(), 2);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct RegionList<'a, T: Int> {
    /// All of the tile's slots and origins. The other fields pick a window of them.
    slots: Records<'a, Slot<T>>,
    origins: Option<Records<'a, Origin<T>>>,
    tile_regions: usize,
    first_region: usize,
    regions: usize,
    start: Num<T>,
    end: Num<T>,
}

impl<'a, T: Int> RegionList<'a, T> {
    #[inline]
    pub(super) fn new(
        slots: Records<'a, Slot<T>>,
        origins: Option<Records<'a, Origin<T>>>,
        regions: usize,
        elements: Num<T>,
    ) -> Self {
        Self {
            slots,
            origins,
            tile_regions: regions,
            first_region: 0,
            regions,
            start: Num::zero(),
            end: elements,
        }
    }

    /// The number of elements in all the regions, in constant time. [Example](Self#example).
    #[must_use]
    pub fn elements(&self) -> T {
        (self.end - self.start).value()
    }

    /// The memory of each region, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NoAddresses`] for regions from [`RegionsFromSorted`](crate::regions::RegionsFromSorted),
    /// even if there are none.
    pub fn spans(&self) -> Result<SpanList<'a, T>, Error> {
        self.origins.ok_or(Error::NoAddresses)?;
        Ok(SpanList(*self))
    }

    /// The elements at `part` of the way along these regions.
    pub(super) fn window(&self, part: Interval<T>) -> Self {
        let (start, end) = (
            self.start + Num::of(part.start),
            self.start + Num::of(part.end),
        );
        let first_region = self
            .regions_starting_before(start + Num::one())
            .wrapping_sub(1);
        let regions = if start < end {
            self.regions_starting_before(end).wrapping_sub(first_region)
        } else {
            0
        };
        Self {
            first_region,
            regions,
            start,
            end,
            ..*self
        }
    }

    fn regions_starting_before(&self, position: Num<T>) -> usize {
        let (mut low, mut high) = (0usize, self.tile_regions);
        while low < high {
            let middle = low.midpoint(high);
            if position_of(self.slots, self.first_interval(middle)) < position {
                low = middle.wrapping_add(1);
            } else {
                high = middle;
            }
        }
        low
    }

    #[inline]
    fn first_interval(&self, region: usize) -> usize {
        if region == self.tile_regions {
            return self.slots.len();
        }
        region.wrapping_add(self.slots.read(region).joined_before.index())
    }
}

impl<'a, T: Int> List for RegionList<'a, T> {
    type Item = Region<'a, T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.regions
    }

    #[inline]
    fn item(&self, position: usize) -> Region<'a, T> {
        let (slots, region) = (self.slots, self.first_region.wrapping_add(position));
        let (mut first, mut last) = (
            self.first_interval(region),
            self.first_interval(region.wrapping_add(1)),
        );
        let (whole_start, whole_end) = (
            position_of::<T>(slots, first),
            position_of::<T>(slots, last),
        );
        let (start, end) = (whole_start.max(self.start), whole_end.min(self.end));
        if (start, end) != (whole_start, whole_end) {
            first = intervals_ending_by::<T>(slots, start);
            last = intervals_ending_by::<T>(slots, end - Num::one()).wrapping_add(1);
        }
        let origin = self.origins.map(|origins| {
            let Origin { buffer, offset } = origins.read(region);
            let offset = offset + (start - whole_start);
            Origin { buffer, offset }
        });
        Region {
            slots: slots.between(0, last),
            first,
            start,
            end,
            origin,
        }
    }
}

fn intervals_ending_by<T: Int>(slots: Records<'_, Slot<T>>, position: Num<T>) -> usize {
    slots.partition_point(|slot| slot.end_position <= position)
}

list!(view ['a, T: Int] RegionList<'a, T>, Region<'a, T>, "regions");
format_as_list!([T: Int] RegionList<'_, T>, T);

/// A stretch of contiguous memory. Its items are the intervals of elements that lie there, in
/// address order. [Example](RegionList#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct Region<'a, T: Int> {
    /// The tile's slots, up to this region's last.
    slots: Records<'a, Slot<T>>,
    first: usize,
    start: Num<T>,
    end: Num<T>,
    origin: Option<Origin<T>>,
}

impl<T: Int> Region<'_, T> {
    /// The number of elements, in constant time. [Example](RegionList#example).
    #[inline]
    #[must_use]
    pub fn elements(&self) -> T {
        (self.end - self.start).value()
    }

    /// Its memory, in constant time. It is `None` only for a region from
    /// [`RegionsFromSorted`](crate::regions::RegionsFromSorted). [Example](RegionList#example).
    #[inline]
    #[must_use]
    pub fn span(&self) -> Option<Span<T>> {
        self.origin.map(|Origin { buffer, offset }| Span {
            buffer: buffer.wide() as u32,
            offset: offset.value(),
            len: self.elements(),
        })
    }
}

impl<T: Int> List for Region<'_, T> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.slots.len().wrapping_sub(self.first)
    }

    #[inline]
    fn item(&self, position: usize) -> Interval<T> {
        let number = self.first.wrapping_add(position);
        let slot = self.slots.read(number);
        let start = position_of::<T>(self.slots, number);
        let element_at = |position: Num<T>| slot.first_element + (position - start);
        Interval::between(
            element_at(start.max(self.start)),
            element_at(slot.end_position.min(self.end)),
        )
    }
}

list!(view ['a, T: Int] Region<'a, T>, Interval<T>, "intervals");
format_as_list!([T: Int] Region<'_, T>, T);
plan_of_items!([T: Int] Region<'_, T>, Interval<T>);

impl<T: Int> Intervals<T> for Region<'_, T> {}

impl<T: Int> IntervalSource<T> for Region<'_, T> {
    fn interval_count(&self) -> usize {
        self.item_count()
    }

    fn window(&self, positions: Range<usize>) -> impl Iterator<Item = Interval<T>> {
        positions.map(|position| self.item(position))
    }
}

/// The memory of a tile, or of one worker's share of it, in address order. `get` costs what it does
/// on a [`RegionList`]. [Example](RegionList#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct SpanList<'a, T: Int>(pub(super) RegionList<'a, T>);

impl<T: Int> SpanList<'_, T> {
    /// The number of elements in all the spans, in constant time. [Example](RegionList#example).
    #[must_use]
    pub fn elements(&self) -> T {
        self.0.elements()
    }
}

impl<T: Int> List for SpanList<'_, T> {
    type Item = Span<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.item_count()
    }

    #[inline]
    fn item(&self, position: usize) -> Span<T> {
        self.0.item(position).span().unwrap_or_default()
    }
}

list!(view ['a, T: Int] SpanList<'a, T>, Span<T>, "spans");
format_as_list!([T: Int] SpanList<'_, T>, T);
plan_of_items!([T: Int] SpanList<'_, T>, Span<T>);
