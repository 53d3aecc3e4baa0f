//! The search for the cheapest tiling that fits: branch and bound.
//!
//! It takes each set of axes to cut and each order of their loops in turn. With those fixed, the
//! footprint grows with every size and the cost grows with every count of blocks. So the sizes of
//! an axis are tried downwards from the largest that fits, and are given up once the cost is too
//! high even with every later axis at the largest size that it could take alone.

use super::cost::{Counts, Passes};
use super::cuts::Cuts;
use super::long::Long;
use super::loops::over_rounding_up;
use super::orders::{Order, no_loops};
use super::set::Set;
use super::{Nest, Window};
use crate::Int;
use crate::num::Num;
use crate::storage::{numbered, read, write};

/// A lower bound on what the blocks of an axis read through a window. The true total can fall as
/// the blocks get more, and this never does.
#[derive(Clone, Copy, Default)]
struct LeastReads {
    base: u64,
    /// What is read twice at a cut, unless the output after it touches the padding.
    halo: u64,
    /// One more than the outputs that touch the padding.
    free_blocks: u64,
}

impl LeastReads {
    fn new<T: Int>(window: &Window<T>, grain: Num<T>) -> Self {
        let (span, stride) = (window.span(), Long::of(window.stride));
        // Where windows leave gaps, each cut skips one, so the most cuts read the least.
        let size = if span < stride { grain } else { window.outputs };
        let edges = window.outputs - Num::of(window.interior().len());
        Self {
            base: window.total_reads(size.min(window.outputs)),
            halo: span.saturating_sub(stride).saturating_wide(),
            free_blocks: edges.wide().saturating_add(1),
        }
    }

    #[inline]
    fn of(&self, blocks: u64) -> u64 {
        let cuts = blocks.saturating_sub(self.free_blocks);
        self.base.saturating_add(cuts.saturating_mul(self.halo))
    }
}

pub(super) struct Search<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> {
    nest: &'a Nest<T, MAX_RANK, MAX_OPERANDS>,
    pub(super) budget: u64,
    cuttable: Set,
    grain_sizes: [Num<T>; MAX_RANK],
    /// The number of grains in each axis.
    grains: [Num<T>; MAX_RANK],
    least_reads: [LeastReads; MAX_RANK],
    uncut_counts: Counts<MAX_RANK>,
    /// An axis that is cut but has no size yet has one grain.
    sizes: [Num<T>; MAX_RANK],
    pub(super) best: ([Num<T>; MAX_RANK], Order<MAX_RANK>),
    pub(super) best_cost: u64,
    pub(super) work_left: u32,
    /// Whether it skips sizes, since trying them all took too long.
    pub(super) is_coarse: bool,
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize>
    Search<'a, T, MAX_RANK, MAX_OPERANDS>
{
    pub(super) fn new(
        nest: &'a Nest<T, MAX_RANK, MAX_OPERANDS>,
        cuts: &Cuts<T, MAX_RANK>,
        budget: u64,
    ) -> Self {
        let mut search = Self {
            nest,
            budget,
            cuttable: Set::EMPTY,
            grain_sizes: cuts.grains,
            grains: nest.extents,
            least_reads: [LeastReads::default(); MAX_RANK],
            uncut_counts: nest.counts(&nest.extents),
            sizes: nest.extents,
            best: (nest.extents, no_loops()),
            best_cost: u64::MAX,
            work_left: 0,
            is_coarse: false,
        };
        for (axis, (grains, &grain)) in numbered(search.grains.iter_mut().zip(&cuts.grains)) {
            *grains = over_rounding_up(*grains, grain);
            if *grains > Num::one() && !cuts.uncut.has(axis) {
                search.cuttable = search.cuttable.with(Set::of(axis));
            }
        }
        let windows = nest.windows.iter().zip(nest.window_axes);
        for (least, (window, axis)) in search.least_reads.iter_mut().zip(windows) {
            if let Some(&grain) = cuts.grains.get(axis as usize) {
                *least = LeastReads::new(window, grain);
            }
        }
        search
    }

    /// One pass over the sets of axes to cut. Returns the least footprint, even if work runs out.
    pub(super) fn try_cuts(&mut self, kept: Set, work: u32) -> u64 {
        // In the coarse pass, no set of axes takes all the work from the others.
        let share = if self.is_coarse { work >> 6 } else { work };
        let (nest, mut least_footprint) = (self.nest, u64::MAX);
        let mut next = Some(Set::EMPTY);
        self.work_left = work;
        while let Some(cut) = next {
            self.sizes = nest.extents;
            for axis in cut.members() {
                self.set_size(axis, Num::one());
            }
            let footprint = nest.footprint(&self.sizes, cut);
            least_footprint = least_footprint.min(footprint);
            let reserved = self.work_left.saturating_sub(share);
            self.work_left = self.work_left.min(share);
            let mut number = 0;
            while footprint <= self.budget
                && self.spend()
                && let Some(order) = nest.order(cut, kept, number)
            {
                self.try_sizes(&order);
                number = number.wrapping_add(1);
            }
            self.work_left = self.work_left.wrapping_add(reserved);
            next = cut.next_subset_of(self.cuttable);
        }
        least_footprint
    }

    /// Pays for one trial, and returns whether there is work left.
    #[inline]
    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(self.nest.rank as u32);
        self.work_left > 0
    }

    /// Tries every choice of sizes for the axes of `order`. One grain of each is known to fit.
    fn try_sizes(&mut self, order: &Order<MAX_RANK>) {
        let (nest, passes) = (self.nest, self.nest.passes(order));
        let mut counts = self.uncut_counts;
        if order.is_empty() {
            return self.offer(nest.traffic(&passes, &counts).cost, order);
        }
        // At each depth, the most grains that are left to try for its own axis and each later one.
        let mut limits = [[Num::zero(); MAX_RANK]; MAX_RANK];
        let halves = self.grains.map(|grains| grains - grains.shifted_down(1));
        write(&mut limits, 0, self.largest(order, halves, &passes));
        let mut depth = 0;
        while let (Some([axis, later @ ..]), Some(most)) =
            (order.get(depth..), limits.get_mut(depth))
            && self.spend()
        {
            let grains = self.evened(*axis, read(most, *axis));
            let skipped = if self.is_coarse {
                grains.shifted_down(2)
            } else {
                Num::zero()
            };
            write(most, *axis, grains.saturating_sub(skipped.max(Num::one())));
            self.count_at_best(&mut counts, *axis, grains);
            for &axis in later {
                self.count_at_best(&mut counts, axis, read(most, axis));
            }
            let mut cost = nest.traffic(&passes, &counts).cost;
            if grains.is_zero() || cost >= self.best_cost {
                self.set_size(*axis, Num::one());
                depth = depth.wrapping_sub(1);
                continue;
            }
            if nest.count_axis(&mut counts, *axis, self.set_size(*axis, grains)) {
                cost = nest.traffic(&passes, &counts).cost;
            }
            if later.is_empty() {
                self.offer(cost, order);
            } else if cost < self.best_cost {
                let most = self.largest(later, *most, &passes);
                depth = depth.wrapping_add(1);
                write(&mut limits, depth, most);
            }
        }
    }

    fn offer(&mut self, cost: u64, order: &Order<MAX_RANK>) {
        if cost < self.best_cost {
            (self.best_cost, self.best) = (cost, (self.sizes, *order));
        }
    }

    /// Lowers `most` for each of `axes` to the most grains that fit while the others have one.
    fn largest(
        &mut self,
        axes: &[usize],
        mut most: [Num<T>; MAX_RANK],
        passes: &Passes<MAX_OPERANDS>,
    ) -> [Num<T>; MAX_RANK] {
        for &axis in axes {
            let (mut low, mut high) = (Num::one(), read(&most, axis));
            let mut probe = high;
            while low < high {
                self.spend();
                self.set_size(axis, probe);
                if self.nest.footprint(&self.sizes, passes.cut) <= self.budget {
                    low = probe;
                } else {
                    high = probe - Num::one();
                }
                probe = high - (high - low).shifted_down(1);
            }
            self.set_size(axis, Num::one());
            write(&mut most, axis, self.evened(axis, low));
        }
        most
    }

    /// The largest size to try that has at most `most` grains, or 0 if `most` is.
    #[inline]
    fn evened(&self, axis: usize, most: Num<T>) -> Num<T> {
        let grains = read(&self.grains, axis);
        over_rounding_up(grains, over_rounding_up(grains, most))
    }

    #[inline]
    fn set_size(&mut self, axis: usize, grains: Num<T>) -> Num<T> {
        let size = grains * read(&self.grain_sizes, axis);
        write(&mut self.sizes, axis, size);
        size
    }

    /// Sets lower bounds on the counts of `axis` that hold for every size of at most `most` grains.
    #[inline]
    fn count_at_best(&self, counts: &mut Counts<MAX_RANK>, axis: usize, most: Num<T>) {
        let blocks = over_rounding_up(read(&self.grains, axis), most).wide();
        write(&mut counts.blocks, axis, blocks);
        let windows = self.least_reads.iter().zip(self.nest.window_axes);
        for (reads, (least, window_axis)) in counts.reads.iter_mut().zip(windows) {
            if usize::from(window_axis) == axis {
                *reads = least.of(blocks);
            }
        }
    }
}
