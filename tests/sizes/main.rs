//! The values of every `arena_len`, `arena_bound` and `table_len`, as literals.
//!
//! Users size their buffers by these, so a value may shrink and must never grow. Each formula has
//! cases in which every one of its terms counts, in a narrow and a wide integer type.

/// Reports each expression that is above its literal. `usize::MAX` stands for a size that overflows,
/// which must saturate.
macro_rules! pinned {
    ($($size:expr => $pinned:expr),+ $(,)?) => {{
        let mut changes = String::new();
        $(
            let (size, pinned): (usize, usize) = ($size, $pinned);
            if size > pinned || (pinned == usize::MAX && size < pinned) {
                changes += &format!("\n{} is {size}, against {pinned}", stringify!($size));
            }
        )+
        assert!(changes.is_empty(), "a size may shrink, but never grow:{changes}");
    }};
}

mod checkpoint;
mod layout;
mod matrix;
mod placement;
mod regions;
mod shard;
mod sparse;
mod split;
mod stream;
mod tiling;
mod transfer;
