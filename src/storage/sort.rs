//! Sorts with no recursion and no panic, which `core`'s do not promise.

use core::cmp::Reverse;

use super::heap::sift_down;
use super::{Record, RecordsMut};

/// A stable sort in O(n log n), or in O(n) if the records are nearly sorted. `spare` holds at least
/// half as many records, rounded down.
#[inline(never)]
pub(crate) fn merge_sort<R: Record, K: Ord>(
    mut records: RecordsMut<'_, R>,
    mut spare: RecordsMut<'_, R>,
    key: impl Copy + Fn(R) -> K,
) {
    if records.shared().iter().is_sorted_by_key(key) {
        return;
    }
    let mut width = 1usize;
    while width < records.len() {
        // Pairs are counted from the end, so a left run is never the longer.
        let mut end = records.len();
        while let Some(middle @ 1..) = end.checked_sub(width) {
            let start = middle.saturating_sub(width);
            let left = spare.between(0, middle.wrapping_sub(start));
            merge(records.between(start, end), left, key);
            end = start;
        }
        width = width.saturating_mul(2);
    }
}

/// `left` is as long as the first of the two runs in `pair`.
#[inline]
fn merge<R: Record, K: Ord>(
    mut pair: RecordsMut<'_, R>,
    left: RecordsMut<'_, R>,
    key: impl Copy + Fn(R) -> K,
) {
    let middle = left.len();
    if pair.get(middle.wrapping_sub(1)).map(key) <= pair.get(middle).map(key) {
        return;
    }
    for (slot, record) in left.0.iter_mut().zip(&*pair.0) {
        *slot = *record;
    }
    let (mut filled, mut right) = (0usize, middle);
    for record in left.shared().iter() {
        while let Some(earlier) = pair.get(right).filter(|&other| key(other) < key(record)) {
            pair.write(filled, earlier);
            (filled, right) = (filled.wrapping_add(1), right.wrapping_add(1));
        }
        pair.write(filled, record);
        filled = filled.wrapping_add(1);
    }
}

/// An unstable sort in O(n log n), with no spare and little code.
#[inline(never)]
pub(crate) fn heap_sort<R: Record, K: Ord>(mut records: RecordsMut<'_, R>, key: impl Fn(R) -> K) {
    // One loop first builds the heap and then empties it, so the sifting is compiled once.
    let (mut unsifted, mut len) = (records.len() / 2, records.len());
    while len > 1 {
        let record = if let Some(parent) = unsifted.checked_sub(1) {
            unsifted = parent;
            records.read(parent)
        } else {
            len = len.wrapping_sub(1);
            let last = records.read(len);
            records.write(len, records.read(0));
            last
        };
        sift_down(&mut records, len, unsifted, record, |record| {
            Reverse(key(record))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Word;

    #[test]
    fn both_sorts_order_every_short_list() {
        for len in 0..=6 {
            for digits in 0..4u32.pow(len as u32) {
                let list: [u32; 6] =
                    core::array::from_fn(|at| (digits >> (2 * at) & 3) * 8 + at as u32);
                let mut expected = list;
                expected[..len].sort_unstable();
                let (mut merged, mut heaped, mut spare) =
                    (list.map(Word), list.map(Word), [Word(0); 3]);
                merge_sort(
                    RecordsMut(&mut merged[..len]),
                    RecordsMut(&mut spare[..len / 2]),
                    |value: usize| value / 8,
                );
                heap_sort(RecordsMut(&mut heaped[..len]), |value: usize| value);
                assert_eq!([merged, heaped], [expected.map(Word); 2]);
            }
        }
    }
}
