//! Slow, obvious versions of the planners, which go element by element or try everything.
#![allow(dead_code, reason = "each test file uses some")]

pub mod any_layer;
pub mod checkpoint;
pub mod placement;
pub mod shard;
pub mod split;
pub mod stream;
pub mod tensor;
pub mod tiling;
pub mod training;
pub mod transfer;
pub mod unequal;
pub mod views;

use std::ops::Range;

pub fn from_sizes(sizes: impl IntoIterator<Item = u64>) -> Vec<Range<u64>> {
    let mut position = 0;
    let part = |size| {
        position += size;
        position - size..position
    };
    sizes.into_iter().map(part).collect()
}

/// Every way to cut `0..len` into non-empty parts.
pub fn partitions(len: usize) -> impl Iterator<Item = Vec<Range<usize>>> {
    (0..1u32 << len.saturating_sub(1)).map(move |cuts| {
        let ends = (1..=len).filter(|&end| end == len || cuts >> (end - 1) & 1 == 1);
        let mut start = 0;
        ends.map(|end| std::mem::replace(&mut start, end)..end)
            .collect()
    })
}
