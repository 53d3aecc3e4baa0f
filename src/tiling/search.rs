//! The search for the cheapest tiling that fits: branch and bound.
//!
//! It takes each set of axes to cut and each order of their loops in turn. With those fixed, the
//! footprint grows with every size and the cost grows with every count of blocks. So the sizes of
//! an axis are tried downwards from the largest that fits, and are given up once the cost is too
//! high even with every later axis at the largest size that it could take alone.

use super::cost::{Counts, Passes};
use super::long::Long;
use super::loops::over_rounding_up;
use super::set::Set;
use super::{Nest, Tiling, Window};
use crate::int::non_negative;
use crate::layout::PerAxis;
use crate::num::Num;
use crate::storage::{between, numbered, read, write};
use crate::{Argument, Error, Int, Quantity};

type Order<const MAX_RANK: usize> = PerAxis<usize, MAX_RANK>;

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// The tiling of least [cost](Tiling::cost) that takes at most `budget` bytes of local memory.
    /// A budget above `T::MAX` counts as that. [Example](super#example).
    ///
    /// The search is exact over every order of the loops and, for an axis of `g` grains, the sizes
    /// of `⌈g / c⌉` grains for each number of blocks `c`. There are at most `2√g` of those. The time
    /// follows the product of the choices at worst, though bounds rule out most.
    ///
    /// # Errors
    /// [`Error::OverLocalMemory`], with the least budget that is enough. Also if there is no output
    /// or `budget` is negative, or if the best tiling's cost does not fit `u64`, or [`Tiling::new`]
    /// finds it too large for `T` or `usize`.
    pub fn fit(&self, budget: impl Int) -> Result<Tiling<T, MAX_RANK, MAX_OPERANDS>, Error> {
        let (sizes, order) = self.search(non_negative(budget, Argument::Budget)?)?;
        // An empty axis has no size of its own, and any will do.
        let sizes = sizes.map(|size| size.max(Num::one()).value());
        Tiling::new(self, between(&sizes, 0, self.rank), &order)
    }

    fn search(&self, budget: u64) -> Result<([Num<T>; MAX_RANK], Order<MAX_RANK>), Error> {
        let kept = self.output()?.axes;
        // Offsets in local memory are `T`s, so no more of it can be used.
        let mut search = Search::new(self, budget.min(T::PLAN_MAX));
        if self.is_idle(kept) {
            return Ok(search.best);
        }
        let mut least_footprint = u64::MAX;
        let mut next = Some(Set::EMPTY);
        while let Some(cut) = next {
            search.sizes = self.extents;
            for axis in cut.members() {
                search.set_size(axis, Num::one());
            }
            let footprint = self.footprint(&search.sizes, cut);
            least_footprint = least_footprint.min(footprint);
            if footprint <= search.budget {
                for order in (0..u32::MAX).map_while(|number| self.order(cut, kept, number)) {
                    search.try_sizes(&order);
                }
            }
            next = cut.next_subset_of(search.cuttable);
        }
        match (least_footprint, search.best_cost) {
            (u64::MAX, _) => Err(Error::Overflow(Quantity::Footprint)),
            _ if least_footprint > budget => Err(Error::OverLocalMemory { least_footprint }),
            _ if least_footprint > search.budget => Err(Error::Overflow(Quantity::Footprint)),
            (_, u64::MAX) => Err(Error::Overflow(Quantity::Cost)),
            _ => Ok(search.best),
        }
    }

    /// One of the orders worth trying, or `None` past the last.
    ///
    /// Axes that the same operands use stay together: moving the outer of two in, next to the
    /// other, adds no pass to any operand.
    fn order(&self, cut: Set, kept: Set, mut number: u32) -> Option<Order<MAX_RANK>> {
        let alike = |axis: usize| {
            let moved = self.tensors.iter().filter(|tensor| tensor.is_moved());
            moved.fold(cut, |alike, tensor| match tensor.axes.has(axis) {
                true => alike.within(tensor.axes),
                false => alike.without(tensor.axes),
            })
        };
        let mut order = no_loops();
        for group in [cut.within(kept), cut.without(kept)] {
            let leaders = group.members().filter(|&it| alike(it).first() == Some(it));
            let mut leaders = leaders.map(Set::of).fold(Set::EMPTY, Set::with);
            while let Some(choice) = number.checked_rem(leaders.len()) {
                number = number.checked_div(leaders.len())?;
                let leader = leaders.members().nth(choice as usize)?;
                leaders = leaders.without(Set::of(leader));
                for axis in alike(leader).members() {
                    write(&mut order.values, order.rank, axis);
                    order.rank = order.rank.wrapping_add(1);
                }
            }
        }
        (number == 0).then_some(order)
    }
}

fn no_loops<const MAX_RANK: usize>() -> Order<MAX_RANK> {
    PerAxis {
        values: [0; MAX_RANK],
        rank: 0,
    }
}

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

struct Search<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> {
    nest: &'a Nest<T, MAX_RANK, MAX_OPERANDS>,
    budget: u64,
    cuttable: Set,
    /// The number of grains in each axis.
    grains: [Num<T>; MAX_RANK],
    least_reads: [LeastReads; MAX_RANK],
    uncut_counts: Counts<MAX_RANK>,
    /// An axis that is cut but has no size yet has one grain.
    sizes: [Num<T>; MAX_RANK],
    best: ([Num<T>; MAX_RANK], Order<MAX_RANK>),
    best_cost: u64,
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize>
    Search<'a, T, MAX_RANK, MAX_OPERANDS>
{
    fn new(nest: &'a Nest<T, MAX_RANK, MAX_OPERANDS>, budget: u64) -> Self {
        let mut search = Self {
            nest,
            budget,
            cuttable: Set::EMPTY,
            grains: nest.extents,
            least_reads: [LeastReads::default(); MAX_RANK],
            uncut_counts: nest.counts(&nest.extents),
            sizes: nest.extents,
            best: (nest.extents, no_loops()),
            best_cost: u64::MAX,
        };
        for (axis, (grains, &grain)) in numbered(search.grains.iter_mut().zip(&nest.grains)) {
            *grains = over_rounding_up(*grains, grain);
            if *grains > Num::one() && !nest.uncut.has(axis) {
                search.cuttable = search.cuttable.with(Set::of(axis));
            }
        }
        let windows = nest.windows.iter().zip(nest.window_axes);
        for (least, (window, axis)) in search.least_reads.iter_mut().zip(windows) {
            if let Some(&grain) = nest.grains.get(axis as usize) {
                *least = LeastReads::new(window, grain);
            }
        }
        search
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
        {
            let grains = self.evened(*axis, read(most, *axis));
            write(most, *axis, grains.saturating_sub(Num::one()));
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
        let size = grains * read(&self.nest.grains, axis);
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
