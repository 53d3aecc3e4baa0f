//! Cutting the whole tensor's regions where a mapping's tiles meet.

use super::tile_index::TileIndex;
use crate::num::Num;
use crate::regions::mapping::{IntervalLists, Survey, visit_batches, visit_intervals};
use crate::regions::store::{Link, Tile, Writer};
use crate::storage::RecordsMut;
use crate::target::HAS_DEEP_PIPELINE;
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
        tiles.update(tile.index(), |tile| tile.intervals_end += more);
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
            add(index.entries_from(start).read(0).list, Num::one());
        });
    }
    let mut first_slot = Num::zero();
    tiles.update_each(|tile| {
        let slots = tile.intervals_end;
        *tile = Tile::empty(first_slot);
        first_slot += slots;
    });
}

/// The tile and the end of the interval that was last written from the current region.
type Last<T> = (usize, Num<T>);

/// Appends every interval to the tiles that hold it, in the slots reserved for them.
#[inline(never)]
pub(super) fn cut<T: Int>(
    regions: &dyn IntervalLists<T>,
    index: &TileIndex<'_, T>,
    mut writer: Writer<'_, T>,
) {
    let mut last_region = 0;
    let mut last = (usize::MAX, Num::zero());
    visit_batches(regions, |region, intervals| {
        if region != last_region {
            (last_region, last.0) = (region, usize::MAX);
        }
        if !HAS_DEEP_PIPELINE {
            for &interval in intervals {
                last = place(interval, index, &mut writer, last);
            }
            return;
        }
        for batch in intervals.chunks(BATCH) {
            last = place_batch(batch, index, &mut writer, last);
        }
    });
}

#[inline(always)]
fn append<T: Int>(
    writer: &mut Writer<'_, T>,
    tile: usize,
    start: Num<T>,
    end: Num<T>,
    (last_tile, last_end): Last<T>,
) -> Last<T> {
    if tile != last_tile {
        writer.push(tile, start, end - start, Link::NewRegion);
    } else {
        let link = if start == last_end {
            Link::SameInterval
        } else {
            Link::SameRegion
        };
        writer.push(tile, start, end - start, link);
    }
    (tile, end)
}

#[inline(never)]
fn place<T: Int>(
    interval: Interval<T>,
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
    mut last: Last<T>,
) -> Last<T> {
    let (mut start, end) = interval.ends();
    if start == end {
        return last;
    }
    for entry in index.entries_from(start).iter() {
        let stop = end.min(entry.end);
        (last, start) = (append(writer, entry.list.index(), start, stop, last), stop);
        if start == end {
            break;
        }
    }
    last
}

const BATCH: usize = 64;

/// [`place`] for each interval. All their tiles are looked up before any is written, so that the
/// lookups overlap and do not wait on stores whose addresses are still unknown.
#[inline(never)]
fn place_batch<T: Int>(
    batch: &[Interval<T>],
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
    mut last: Last<T>,
) -> Last<T> {
    const NEEDS_CUTTING: u32 = u32::MAX;
    let mut tiles = [NEEDS_CUTTING; BATCH];
    for (slot, interval) in tiles.iter_mut().zip(batch) {
        let (start, end) = interval.ends();
        let Some(entry) = index
            .guess(start)
            .and_then(|number| index.entries.get(number))
        else {
            continue;
        };
        if start < end && end <= entry.end {
            *slot = entry.list.wide() as u32;
        }
    }
    for (&tile, &interval) in tiles.iter().zip(batch) {
        let (start, end) = interval.ends();
        if tile == NEEDS_CUTTING {
            last = place(interval, index, writer, last);
        } else {
            last = append(writer, tile as usize, start, end, last);
        }
    }
    last
}
