//! The cost of a tiling, without walking its steps. Figures stop at `u64::MAX`.
//!
//! An operand is moved in *passes*, each of which takes every one of its blocks once. It makes one
//! pass for each turn of the loops that it does not use but that enclose one that it does.

use super::long::Long;
use super::loops::over_rounding_up;
use super::operand::Tensor;
use super::set::Set;
use super::{Nest, Window};
use crate::num::Num;
use crate::storage::{read, write};
use crate::{Int, Interval};

/// What the cost needs to know of the sizes. No cost falls when one of these grows.
#[derive(Clone, Copy)]
pub(super) struct Counts<const MAX_RANK: usize> {
    /// The blocks along each axis.
    pub(super) blocks: [u64; MAX_RANK],
    /// The lengths of what those blocks read through each window, added up.
    pub(super) reads: [u64; MAX_RANK],
}

/// What the cost needs to know of the order.
pub(super) struct Passes<const MAX_OPERANDS: usize> {
    pub(super) cut: Set,
    /// For each operand, the loops whose turns each take a pass.
    repeats: [Set; MAX_OPERANDS],
    /// For each operand, the number of dimensions before the last one that is cut.
    row_ranks: [u8; MAX_OPERANDS],
}

pub(super) struct Traffic {
    pub(super) bytes: u64,
    pub(super) cost: u64,
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// `order` has the axes that are cut, outermost first.
    pub(super) fn passes(&self, order: &[usize]) -> Passes<MAX_OPERANDS> {
        let axes = order.iter().map(|&axis| Set::of(axis));
        let mut passes = Passes {
            cut: axes.fold(Set::EMPTY, Set::with),
            repeats: [Set::EMPTY; MAX_OPERANDS],
            row_ranks: [0; MAX_OPERANDS],
        };
        let figures = passes.repeats.iter_mut().zip(&mut passes.row_ranks);
        for (tensor, (repeats, row_rank)) in self.tensors.iter().zip(figures) {
            let mut unused = Set::EMPTY;
            for &axis in order {
                if tensor.axes.has(axis) {
                    *repeats = unused;
                } else {
                    unused = unused.with(Set::of(axis));
                }
            }
            for (position, link) in (0..u8::MAX).zip(&tensor.links) {
                if passes.cut.has(link.axis.into()) {
                    *row_rank = position;
                }
            }
        }
        passes
    }

    pub(super) fn counts(&self, sizes: &[Num<T>; MAX_RANK]) -> Counts<MAX_RANK> {
        let mut counts = Counts {
            blocks: [1; MAX_RANK],
            reads: [0; MAX_RANK],
        };
        for (axis, &size) in (0..self.rank).zip(sizes) {
            self.count_axis(&mut counts, axis, size);
        }
        counts
    }

    /// Returns whether the axis has a window.
    pub(super) fn count_axis(
        &self,
        counts: &mut Counts<MAX_RANK>,
        axis: usize,
        size: Num<T>,
    ) -> bool {
        let blocks = over_rounding_up(read(&self.extents, axis), size);
        // An empty reduction still takes its one step.
        write(&mut counts.blocks, axis, blocks.wide().max(1));
        let mut has_window = false;
        let windows = self.windows.iter().zip(self.window_axes);
        for (reads, (window, window_axis)) in counts.reads.iter_mut().zip(windows) {
            if usize::from(window_axis) == axis {
                (*reads, has_window) = (window.total_reads(size), true);
            }
        }
        has_window
    }

    #[inline]
    pub(super) fn traffic(
        &self,
        passes: &Passes<MAX_OPERANDS>,
        counts: &Counts<MAX_RANK>,
    ) -> Traffic {
        let turns = |axes: Set| {
            let blocks = axes.members().map(|axis| read(&counts.blocks, axis));
            blocks.fold(1, u64::saturating_mul)
        };
        let (mut bytes, mut rows) = (0u64, 0u64);
        let figures = passes.repeats.iter().zip(&passes.row_ranks);
        for (tensor, (&repeats, &row_rank)) in self.tensors.iter().zip(figures) {
            if tensor.is_moved() {
                let (more_bytes, more_rows) = moved(tensor, turns(repeats), row_rank, counts);
                bytes = bytes.saturating_add(more_bytes);
                rows = rows.saturating_add(more_rows);
            }
        }
        let cost = bytes
            .saturating_add(rows.saturating_mul(self.row_cost))
            .saturating_add(turns(passes.cut).saturating_mul(self.step_cost));
        Traffic { bytes, cost }
    }
}

/// The bytes and the rows of that many passes.
#[inline]
fn moved<T: Int, const MAX_RANK: usize>(
    tensor: &Tensor<T, MAX_RANK>,
    passes: u64,
    row_rank: u8,
    counts: &Counts<MAX_RANK>,
) -> (u64, u64) {
    let mut bytes = passes.saturating_mul(tensor.element_bytes() as u64);
    let mut rows = passes;
    for (position, (link, len)) in (0..u8::MAX).zip(tensor.dimensions()) {
        let reads = counts.reads.get(link.window as usize);
        let points = reads.copied().unwrap_or(len.wide());
        bytes = bytes.saturating_mul(points);
        rows = rows.saturating_mul(if position < row_rank {
            points
        } else {
            counts.blocks.get(link.axis as usize).copied().unwrap_or(1)
        });
    }
    (bytes, rows)
}

impl<T: Int> Window<T> {
    /// The inputs that blocks of `size` outputs read, added up.
    pub(super) fn total_reads(&self, size: Num<T>) -> u64 {
        let full = (self.outputs - Num::one()).over(size);
        let last = self
            .read(Interval::between(full * size, self.outputs))
            .inputs
            .len();
        let pitch = Long::product(size, self.stride);
        let ends = self.inputs_below_each(self.stretch(size), pitch, full);
        let starts = self.inputs_below_each(Long::ZERO, pitch, full);
        let total = ends.minus(starts).plus(Long::of(Num::of(last)));
        total.saturating_wide()
    }

    /// The inputs below each of `count` padded positions that are `pitch` apart, added up.
    fn inputs_below_each(&self, first: Long<T>, pitch: Long<T>, count: Num<T>) -> Long<T> {
        let positions_below = |limit: Long<T>| {
            let distance = limit.saturating_sub(first);
            distance.over_rounding_up(pitch).at_most(count)
        };
        let before = Long::of(self.before);
        let (low, high) = (positions_below(before), positions_below(self.input_end()));
        // Those from `low` to `high` lie within the input, and form an arithmetic series.
        let (terms, least) = (
            high - low,
            first.plus(pitch.times(Long::of(low))).minus(before),
        );
        let pitches = Long::product(terms, terms.saturating_sub(Num::one())).halved();
        let series = least.times(Long::of(terms)).plus(pitches.times(pitch));
        series.plus(Long::product(count - high, self.len))
    }
}
