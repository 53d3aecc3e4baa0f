//! Cutting the whole tensor's regions where a mapping's tiles meet.

use super::coverage::Survey;
use super::mapping::{Lists, visit_intervals};
use super::table::{Link, Writer};
use super::tile_index::TileIndex;
use crate::num::Num;
use crate::storage::read;
use crate::target::HAS_DEEP_PIPELINE;
use crate::{Int, Interval};

/// Gives each tile a record for every interval that starts on it.
#[inline(never)]
pub(super) fn reserve_records<T: Int>(
    regions: &dyn Lists<T>,
    survey: &Survey<T>,
    index: &TileIndex<'_, T>,
    writer: &mut Writer<'_, T>,
) {
    writer.tiles.fill(Default::default());
    let mut add = |tile: T::PlanCell, more: Num<T>| {
        if let Some([records, ..]) = writer.tiles.get_mut(Num::<T>::load(tile).index()) {
            *records = (Num::load(*records) + more).cell();
        }
    };
    // A view's intervals usually have one length, and then they start at its multiples.
    let common_len = survey
        .common_len()
        .filter(|_| survey.intervals > index.entries.len());
    for &[start, end, tile] in index.entries {
        let inner_starts =
            |len: Num<T>| (Num::load(end) - Num::one()).over(len) - Num::load(start).over(len);
        add(
            tile,
            common_len.map_or(Num::zero(), inner_starts) + Num::one(),
        );
    }
    if common_len.is_none() {
        visit_intervals(regions, |_, interval| {
            let [.., tile] = read(index.entries_from(Num::of(interval.start)), 0);
            add(tile, Num::one());
        });
    }
    let mut first = Num::zero();
    for tile in writer.tiles.iter_mut() {
        let [records, ..] = *tile;
        *tile = Writer::<T>::empty_tile(first);
        first += Num::load(records);
    }
}

/// The tile and the end of the interval that was last written from the current region.
type Last<T> = (usize, Num<T>);

/// Appends every interval to the tiles that hold it, in the records reserved for them.
#[inline(never)]
pub(super) fn cut<T: Int>(
    regions: &dyn Lists<T>,
    index: &TileIndex<'_, T>,
    mut writer: Writer<'_, T>,
) {
    let mut spare = Interval::default();
    for region in 0..regions.list_count() {
        let intervals = regions.list_at(region, &mut spare);
        let mut last = (usize::MAX, Num::zero());
        if !HAS_DEEP_PIPELINE {
            intervals
                .iter()
                .for_each(|&interval| last = place(interval, index, &mut writer, last));
            continue;
        }
        for batch in intervals.chunks(BATCH) {
            last = place_batch(batch, index, &mut writer, last);
        }
    }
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
    for &[_, mapped_end, tile] in index.entries_from(start) {
        if start == end {
            break;
        }
        let stop = end.min(Num::load(mapped_end));
        (last, start) = (
            append(writer, Num::<T>::load(tile).index(), start, stop, last),
            stop,
        );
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
        let Some(&[_, mapped_end, tile]) = index
            .guess(start)
            .and_then(|number| index.entries.get(number))
        else {
            continue;
        };
        if start < end && end <= Num::load(mapped_end) {
            *slot = Num::<T>::load(tile).wide() as u32;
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
