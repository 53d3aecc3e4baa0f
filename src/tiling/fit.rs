//! Fitting a nest into a budget, with bounded work.

use super::orders::Order;
use super::search::Search;
use super::{Nest, Tiling};
use crate::int::non_negative;
use crate::num::Num;
use crate::storage::between;
use crate::{Argument, Error, Int, Quantity};

/// The most work of one pass, where a trial of some sizes counts once for each axis.
const WORK_LIMIT: u32 = 1 << 24;

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// The tiling of least [cost](Tiling::cost), among those that cut each axis evenly and take at
    /// most `budget` bytes of local memory. A budget above `T::MAX` counts as that.
    /// [Example](super#example).
    ///
    /// It compares every order of the loops and, for an axis of `g` grains, the sizes of `⌈g / c⌉`
    /// grains for each number of blocks `c`. An uneven cut, which [`Tiling::new`] accepts, can cost
    /// less.
    ///
    /// Its work is bounded. After 2²⁴ / rank trials it spends at most as many again on sizes that
    /// are a quarter apart, and returns the cheapest tiling that it saw. A layer of a network takes
    /// far fewer.
    ///
    /// # Errors
    /// [`Error::OverLocalMemory`], with the least budget that is enough. Also if there is no output
    /// or `budget` is negative, if the best tiling's cost does not fit `u64`, or if [`Tiling::new`]
    /// finds it too large for `T` or `usize`, or impossible for the [`engine`](Self::engine).
    pub fn fit(&self, budget: impl Int) -> Result<Tiling<T, MAX_RANK, MAX_OPERANDS>, Error> {
        let (sizes, order) = self.search(non_negative(budget, Argument::Budget)?, WORK_LIMIT)?;
        // An empty axis has no size of its own, and any will do.
        let sizes = sizes.map(|size| size.max(Num::one()).value());
        Tiling::new(self, between(&sizes, 0, self.rank), &order)
    }

    fn search(
        &self,
        budget: u64,
        work: u32,
    ) -> Result<([Num<T>; MAX_RANK], Order<MAX_RANK>), Error> {
        let kept = self.output()?.axes;
        // Offsets in local memory are `T`s, so no more of it can be used.
        let mut search = Search::new(self, &self.allowed_cuts()?, budget.min(T::PLAN_MAX));
        if self.is_idle(kept) {
            return Ok(search.best);
        }
        let least_footprint = search.try_cuts(kept, work);
        if search.work_left == 0 {
            search.is_coarse = true;
            search.try_cuts(kept, work);
        }
        match (least_footprint, search.best_cost) {
            (u64::MAX, _) => Err(Error::Overflow(Quantity::Footprint)),
            _ if least_footprint > budget => Err(Error::OverLocalMemory { least_footprint }),
            _ if least_footprint > search.budget => Err(Error::Overflow(Quantity::Footprint)),
            (_, u64::MAX) => Err(Error::Overflow(Quantity::Cost)),
            _ => Ok(search.best),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiling::Kernel;

    /// The cost that a thousandth of the usual work reaches, where all choices would take hours.
    fn hurried_cost<const RANK: usize>(nest: &Nest<u64, RANK>, budget: u64) -> Result<u64, Error> {
        let (sizes, order) = nest.search(budget, WORK_LIMIT >> 10)?;
        let tiling = Tiling::new(nest, &sizes.map(Num::value)[..nest.rank], &order)?;
        assert!(tiling.footprint() <= budget);
        tiling.cost()
    }

    #[test]
    fn a_vast_axis_is_searched_down_to_its_smallest_size() -> Result<(), Error> {
        // Each cut skips a gap that is dearer than a step, so the smallest blocks are the cheapest.
        let nest = Nest::<u64>::pooling(&[10u64.pow(15), 1], &[Kernel::new(1).stride(1000)], 1)?;
        let least = Tiling::new(&nest, &[1, 1], &[0])?.cost()?;
        assert!(hurried_cost(&nest, 1 << 50)? <= least);
        Ok(())
    }

    #[test]
    fn many_axes_end_near_the_cost_of_moving_each_byte_once() -> Result<(), Error> {
        let nest = Nest::<u64, 16>::elementwise(&[13; 14], 2, 1)?.row_cost(0);
        let bytes = 3 * 13u64.pow(14);
        assert!(hurried_cost(&nest, 1 << 16)? <= bytes + bytes / 20);
        let least_footprint = 24;
        assert_eq!(
            hurried_cost(&nest, 23),
            Err(Error::OverLocalMemory { least_footprint })
        );
        Ok(())
    }
}
