//! The steps of a binary heap that lies at the front of some records, with the least key on top.

use super::{Record, RecordsMut};

/// Puts `record` into the heap, whose slot `hole` is a free leaf.
#[inline]
pub(crate) fn sift_up<R: Record, K: Ord>(
    heap: &mut RecordsMut<'_, R>,
    mut hole: usize,
    record: R,
    key: impl Fn(R) -> K,
) {
    while let Some(parent) = hole.checked_sub(1).map(|before| before / 2) {
        let above = heap.read(parent);
        if key(above) <= key(record) {
            break;
        }
        heap.write(hole, above);
        hole = parent;
    }
    heap.write(hole, record);
}

/// Puts `record` into a heap of `len` records, at the free slot `hole` or below it.
#[inline]
pub(crate) fn sift_down<R: Record, K: Ord>(
    heap: &mut RecordsMut<'_, R>,
    len: usize,
    mut hole: usize,
    record: R,
    key: impl Fn(R) -> K,
) {
    while hole < len / 2 {
        let mut child = hole.wrapping_mul(2).wrapping_add(1);
        let sibling = child.wrapping_add(1);
        if sibling < len && key(heap.read(sibling)) < key(heap.read(child)) {
            child = sibling;
        }
        let below = heap.read(child);
        if key(record) <= key(below) {
            break;
        }
        heap.write(hole, below);
        hole = child;
    }
    heap.write(hole, record);
}

/// Drops the top of a heap of `len + 1` records.
#[inline]
pub(crate) fn remove_top<R: Record, K: Ord>(
    heap: &mut RecordsMut<'_, R>,
    len: usize,
    key: impl Fn(R) -> K,
) {
    let last = heap.read(len);
    sift_down(heap, len, 0, last, key);
}
