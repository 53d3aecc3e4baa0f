//! Cutting the whole tensor's regions where a mapping's tiles meet.

use super::tile_index::TileIndex;
use crate::num::Num;
use crate::regions::mapping::{IntervalLists, Survey, visit_batches, visit_intervals};
use crate::regions::store::{Link, Tile, Writer};
use crate::storage::RecordsMut;
use crate::{Int, Interval};

/// Gives each tile a slot for every interval, of the regions or of the mapping, that starts on it.
#[inline(never)]
pub(super) fn reserve_slots<T: Int>(
    regions: &dyn IntervalLists<T>,
    survey: &Survey<T>,
    index: &TileIndex<'_, T>,
    mut tiles: RecordsMut<'_, Tile<T>>,
) {
    tiles.fill(Tile::default());
    let mut add = |tile: Num<T>, more: Num<T>| {
        tiles.update(tile.index(), |tile| tile.next_slot += more);
    };
    // A view's intervals usually have one length, and then they start at its multiples.
    let common_len = survey
        .common_len()
        .filter(|_| survey.intervals > index.entries.len());
    for entry in index.entries.iter() {
        let inner_starts = |len| (entry.end - Num::one()).over(len) - entry.start.over(len);
        add(
            entry.list,
            common_len.map_or(Num::zero(), inner_starts) + Num::one(),
        );
    }
    if common_len.is_none() {
        visit_intervals(regions, |_, start, _| {
            let guess = index.guess(start).filter(|entry| start < entry.end);
            let entry = guess.unwrap_or_else(|| index.entries_from(start).read(0));
            add(entry.list, Num::one());
        });
    }
    let mut first_slot = Num::zero();
    tiles.update_each(|tile| {
        let slots = tile.next_slot;
        *tile = Tile::empty(first_slot);
        first_slot += slots;
    });
}

/// Appends every interval to the tiles that hold it, in the slots reserved for them.
#[inline(never)]
pub(super) fn cut<T: Int>(
    regions: &dyn IntervalLists<T>,
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
) {
    let (mut last_region, mut last) = (0, Last::none());
    visit_batches(regions, |region, mut intervals| {
        if region != last_region {
            (last_region, last) = (region, Last::none());
        }
        while let Some((&interval, later)) = intervals.split_first() {
            place(interval, index, writer, &mut last);
            intervals = later;
            if !intervals.is_empty() {
                intervals = place_while_uncut(intervals, index, writer, &mut last);
            }
        }
    });
}

/// The tile and the end of the interval that was last written from the current region.
#[derive(Clone, Copy)]
struct Last<T: Int> {
    tile: usize,
    end: Num<T>,
}

impl<T: Int> Last<T> {
    #[inline(always)]
    fn none() -> Self {
        Self {
            tile: usize::MAX,
            end: Num::zero(),
        }
    }

    #[inline(always)]
    fn append(&mut self, writer: &mut Writer<'_, T>, tile: usize, start: Num<T>, end: Num<T>) {
        if tile != self.tile {
            writer.push(tile, start, end - start, Link::NewRegion);
        } else {
            let link = if start == self.end {
                Link::SameInterval
            } else {
                Link::SameRegion
            };
            writer.push(tile, start, end - start, link);
        }
        *self = Self { tile, end };
    }
}

#[inline(never)]
fn place<T: Int>(
    interval: Interval<T>,
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
    last: &mut Last<T>,
) {
    let (mut start, end) = interval.ends();
    if start == end {
        return;
    }
    for entry in index.entries_from(start).iter() {
        let stop = end.min(entry.end);
        last.append(writer, entry.list.index(), start, stop);
        if stop == end {
            break;
        }
        start = stop;
    }
}

/// Places intervals for as long as each lies within the entry guessed for it, and returns the rest.
///
/// A guess is a chain of dependent loads, so each is made one interval ahead of its use.
#[inline(never)]
fn place_while_uncut<'a, T: Int>(
    mut intervals: &'a [Interval<T>],
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
    last_placed: &mut Last<T>,
) -> &'a [Interval<T>] {
    let guess = |intervals: &[Interval<T>]| index.guess(Num::of(intervals.first()?.start));
    let (mut entry, mut last) = (guess(intervals).unwrap_or_default(), *last_placed);
    while let Some((interval, later)) = intervals.split_first() {
        let ((start, end), next_entry) = (interval.ends(), guess(later).unwrap_or_default());
        if end <= start || end > entry.end {
            break;
        }
        last.append(writer, entry.list.index(), start, end);
        (intervals, entry) = (later, next_entry);
    }
    *last_placed = last;
    intervals
}
