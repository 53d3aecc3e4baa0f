//! A merge sort with no recursion and no panic, which `core`'s sorts do not promise.

use crate::Int;
use crate::num::Num;
use crate::storage::{between, read, write};

/// Sorts records by their first two fields, in O(n log n), or in O(n) if they are nearly sorted.
/// `spare` holds half as many records, rounded down.
#[inline(never)]
pub(super) fn sort<T: Int, const FIELDS: usize>(
    records: &mut [[T::PlanCell; FIELDS]],
    spare: &mut [[T::PlanCell; FIELDS]],
) {
    if records.is_sorted_by_key(key::<T, FIELDS>) {
        return;
    }
    let mut width = 1usize;
    while width < records.len() {
        // Pairs are counted from the end, so a left run is never the longer.
        let mut end = records.len();
        while let Some(middle @ 1..) = end.checked_sub(width) {
            let start = middle.saturating_sub(width);
            merge::<T, FIELDS>(
                records.get_mut(start..end).unwrap_or_default(),
                middle.wrapping_sub(start),
                spare,
            );
            end = start;
        }
        width = width.saturating_mul(2);
    }
}

#[inline(always)]
fn key<T: Int, const FIELDS: usize>(record: &[T::PlanCell; FIELDS]) -> (Num<T>, Num<T>) {
    (Num::load(read(record, 0)), Num::load(read(record, 1)))
}

#[inline]
fn merge<T: Int, const FIELDS: usize>(
    pair: &mut [[T::PlanCell; FIELDS]],
    middle: usize,
    spare: &mut [[T::PlanCell; FIELDS]],
) {
    let key = key::<T, FIELDS>;
    if pair.get(middle.wrapping_sub(1)).map(key) <= pair.get(middle).map(key) {
        return;
    }
    for (slot, record) in spare.iter_mut().zip(between(pair, 0, middle)) {
        *slot = *record;
    }
    let (mut filled, mut right) = (0usize, middle);
    for record in between(spare, 0, middle) {
        while let Some(&earlier) = pair.get(right).filter(|&other| key(other) < key(record)) {
            write(pair, filled, earlier);
            (filled, right) = (filled.wrapping_add(1), right.wrapping_add(1));
        }
        write(pair, filled, *record);
        filled = filled.wrapping_add(1);
    }
}
