use super::search::{self, Mark};
use super::{Chain, Optimum, Score, least_peak};
use crate::int::positive;
use crate::num::Sum;
use crate::storage::{reserve, write, write_if_present};
use crate::{Arena, Argument, Error, Int, Word};

/// Finds the plan for a [`Chain`] with the least recompute whose peak fits a budget.
///
/// It finds a plan that fits whenever there is one. [The search](super#the-search) is bounded, so
/// the result also says [how close](Optimum::lower_bound) to the best it is.
///
/// # Example
/// ```
/// use tileplan::checkpoint::{Chain, WithinBudget};
/// use tileplan::{Error, Word};
///
/// let chain = Chain::new(&[24u32, 10, 8, 12, 10, 6, 18])?.costs(&[67, 49, 26, 98, 74, 55, 99])?;
/// let mut arena = [Word::ZERO; WithinBudget::arena_bound(7, 16)];
///
/// let planner = WithinBudget::new(chain, 72).trade_offs(16)?;
/// assert!(planner.arena_len() <= arena.len());
/// let plan = planner.solve(&mut arena)?;
/// assert_eq!((plan.recompute(), plan.is_optimal()), (67, true));
///
/// let refused = WithinBudget::new(chain, 30).trade_offs(16)?.solve(&mut arena);
/// assert_eq!(refused.unwrap_err(), Error::OverBudget { least_peak: 42 });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct WithinBudget<'a, B, C = B> {
    chain: Chain<'a, B, C>,
    budget: Sum,
    trade_offs: usize,
}

impl WithinBudget<'_, u64> {
    /// The bound on trade-offs, unless [`trade_offs`](Self::trade_offs) sets another. It makes the
    /// arena 64 KiB a step, up to about 64 MiB, so firmware will want a lower one.
    pub const DEFAULT_TRADE_OFFS: usize = search::DEFAULT_TRADE_OFFS;

    /// An arena length that is enough for up to `steps` steps and `trade_offs` trade-offs, whatever
    /// their types, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(steps: usize, trade_offs: usize) -> usize {
        let own = search::arena_len(steps, trade_offs);
        // An arena of this size also serves `LeastPeak`.
        let least_peak = super::LeastPeak::arena_bound(steps);
        if own < least_peak { least_peak } else { own }
    }
}

impl<'a, B: Int, C: Int> WithinBudget<'a, B, C> {
    /// Prepares to plan `chain` within `budget` bytes, in constant time. [Example](Self#example).
    pub fn new(chain: Chain<'a, B, C>, budget: u64) -> Self {
        Self {
            chain,
            budget: Sum::new(budget),
            trade_offs: WithinBudget::DEFAULT_TRADE_OFFS,
        }
    }

    /// Bounds the trade-offs remembered after each step, in constant time. The arena takes up to 16
    /// bytes for each, at each step. [Example](Self#example).
    ///
    /// # Errors
    /// If `trade_offs` is 0.
    pub fn trade_offs(self, trade_offs: usize) -> Result<Self, Error> {
        positive(trade_offs, Argument::TradeOffs)?;
        Ok(Self { trade_offs, ..self })
    }

    /// The words that [`solve`](Self::solve) needs, in O(steps). [Example](Self#example).
    ///
    /// That is only a few for each step if every output fits the budget, and usually also if no
    /// plan does.
    #[must_use]
    pub fn arena_len(&self) -> usize {
        let steps = self.chain.steps();
        if self.budget >= self.chain.total_bytes {
            steps.max(1)
        } else if least_peak::is_surely_above(self.chain.bytes, self.budget) {
            search::front_len(steps)
        } else {
            WithinBudget::arena_bound(steps, self.trade_offs)
        }
    }

    /// Finds the plan, in at most O(steps × (s × trade-offs + log(total bytes))), where `s` is the
    /// most consecutive steps whose outputs fit the budget. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::OverBudget`], which states the least peak, or if the [`Arena`] is too short. An
    /// arena that is enough for [`LeastPeak`](super::LeastPeak) is enough to report the first.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Optimum<A>, Error> {
        let (chain, steps) = (&self.chain, self.chain.steps());
        let keeps_everything = self.budget >= chain.total_bytes;
        if !keeps_everything {
            search::check_budget(chain, self.budget, &mut arena)?;
        }
        let words = reserve(&mut arena, self.arena_len())?;
        let (first, score, lower_bound) = if keeps_everything {
            // An empty chain has no segment.
            write_if_present(words, steps.wrapping_sub(1), Word::at(steps));
            let (peak, recompute) = (chain.total_bytes.wide(), 0);
            (steps.saturating_sub(1), Score { peak, recompute }, 0)
        } else {
            self.search(words)
        };
        Ok(Optimum {
            arena,
            first,
            steps,
            score,
            lower_bound,
            is_optimal: score.recompute == lower_bound,
        })
    }

    /// Leaves segment ends that finish at word `steps`. Returns where they begin, the plan's score
    /// and the lower bound.
    #[inline(always)]
    fn search(&self, words: &mut [Word]) -> (usize, Score, u64) {
        let found = search::solve(&self.chain, self.budget, self.trade_offs, words);
        let mut first = self.chain.steps();
        for step in (0..first).rev() {
            if found.mark(step) == Mark::Stored {
                first = first.wrapping_sub(1);
                write(found.spare, first, Word::at(step.wrapping_add(1)));
            }
        }
        (first, found.score(&self.chain), found.lower_bound)
    }
}
