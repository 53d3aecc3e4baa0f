//! Views and blocks. C holds them as plain fields, which every call checks again.

use tileplan::layout::{Block, View};

use crate::pointer::{Twin, give, input, list, output, padded, used};
use crate::split::tileplan_interval;
use crate::status::{Fault, Outcome, status, tileplan_status};

/// The most axes of a view, a block, a mesh or a nest.
pub const TILEPLAN_MAX_RANK: usize = 6;

pub(crate) type RustView = View<usize, TILEPLAN_MAX_RANK>;
pub(crate) type RustBlock = Block<usize, TILEPLAN_MAX_RANK>;

/// A list with an entry for each axis. The library's own error would ask for a larger `MAX_RANK`.
macro_rules! axes {
    ($name:ident, $rank:ident) => {{
        use $crate::layout::TILEPLAN_MAX_RANK as MAX;
        if $rank > MAX {
            return Err($crate::status::Fault::Above(stringify!($rank), MAX));
        }
        $crate::pointer::list!($name, $rank)
    }};
}
pub(crate) use axes;

/// A tensor within one buffer, outermost axis first. You may fill one in yourself.
#[repr(C)]
pub struct tileplan_view {
    pub rank: usize,
    pub shape: [usize; TILEPLAN_MAX_RANK],
    /// Where element 0 is, in elements from the start of the buffer.
    pub offset: usize,
    /// In elements.
    pub strides: [i64; TILEPLAN_MAX_RANK],
}

impl tileplan_view {
    pub(crate) fn checked(&self) -> Result<RustView, Fault> {
        let shape = used(&self.shape, self.rank, "rank")?;
        let strides = used(&self.strides, self.rank, "rank")?;
        Ok(View::from_raw(shape, strides, self.offset)?)
    }
}

impl From<RustView> for tileplan_view {
    fn from(view: RustView) -> Self {
        Self {
            rank: view.rank(),
            shape: padded(view.shape().iter().copied()),
            offset: view.offset(),
            strides: padded(view.strides().iter().copied()),
        }
    }
}

/// A box of a tensor's elements: one interval for each axis.
#[repr(C)]
pub struct tileplan_block {
    pub rank: usize,
    pub intervals: [tileplan_interval; TILEPLAN_MAX_RANK],
}

impl From<RustBlock> for tileplan_block {
    fn from(block: RustBlock) -> Self {
        Self {
            rank: block.rank(),
            intervals: padded(block.intervals().iter().copied()),
        }
    }
}

fn change(
    view: &mut tileplan_view,
    step: impl FnOnce(RustView) -> Result<RustView, tileplan::Error>,
) -> Outcome {
    give(view, step(view.checked()?)?)
}

/// Makes `view` a contiguous row-major tensor at offset 0.
///
/// Keeps no pointer. `shape` may be null if empty. Threads may share `shape`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_view_init(
    view: *mut tileplan_view,
    shape: *const usize,
    rank: usize,
) -> tileplan_status {
    status(|| give(output!(view), RustView::new(axes!(shape, rank))?))
}

/// Keeps the positions `interval` of `axis`.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `view`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_view_slice(
    view: *mut tileplan_view,
    axis: usize,
    interval: tileplan_interval,
) -> tileplan_status {
    status(|| change(output!(view), |view| view.slice(axis, interval)))
}

/// Keeps the elements of `block`.
///
/// Keeps no pointer. Nothing may be null. Threads may share `block`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_view_block(
    view: *mut tileplan_view,
    block: *const tileplan_block,
) -> tileplan_status {
    status(|| {
        let block = input!(block);
        let intervals = Twin::as_rust(used(&block.intervals, block.rank, "rank")?);
        let block = RustBlock::new(intervals.iter().copied())?;
        change(output!(view), |view| view.block(&block))
    })
}

/// Makes old axis `order[i]` the new axis `i`.
///
/// Keeps no pointer. `order` may be null if empty. Threads may share `order`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_view_permute(
    view: *mut tileplan_view,
    order: *const usize,
    rank: usize,
) -> tileplan_status {
    status(|| {
        let order = list!(order, rank);
        change(output!(view), |view| view.permute(order))
    })
}

/// Gives the same elements a new shape, if that needs no copy.
///
/// Keeps no pointer. `shape` may be null if empty. Threads may share `shape`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_view_reshape(
    view: *mut tileplan_view,
    shape: *const usize,
    rank: usize,
) -> tileplan_status {
    status(|| {
        let shape = axes!(shape, rank);
        change(output!(view), |view| view.reshape(shape))
    })
}
