use super::optimum::write_stretches;
use super::{TrainingChain, TrainingOptimum};
use crate::checkpoint::search;
use crate::int::positive;
use crate::num::Sum;
use crate::storage::reserve;
use crate::{Arena, Argument, Error, Int};

/// Finds a plan for a [`TrainingChain`] with the lowest possible peak.
///
/// Its recompute is low, but need not be the least at that peak. For that, give the peak to
/// [`TrainingWithinBudget`].
///
/// # Example
/// ```
/// use tileplan::Word;
/// use tileplan::checkpoint::{TrainingChain, TrainingLeastPeak, TrainingStep};
///
/// let steps = [TrainingStep::new(10u32, 100, 120, 7u32).saves_input(true); 4];
/// let planner = TrainingLeastPeak::new(TrainingChain::new(&steps)?);
/// let mut arena = [Word::ZERO; TrainingLeastPeak::arena_bound(4)];
/// assert!(planner.arena_len() <= arena.len());
/// assert_eq!(planner.solve(&mut arena)?.peak(), 150);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct TrainingLeastPeak<'a, B, C = B> {
    chain: TrainingChain<'a, B, C>,
}

impl TrainingLeastPeak<'_, u64> {
    /// An arena length that is enough for up to `steps` steps, whatever their types, in constant
    /// time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(steps: usize) -> usize {
        search::arena_len(steps, 1)
    }
}

impl<'a, B: Int, C: Int> TrainingLeastPeak<'a, B, C> {
    /// Prepares to plan `chain`, in constant time. [Example](Self#example).
    pub const fn new(chain: TrainingChain<'a, B, C>) -> Self {
        Self { chain }
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_len(&self) -> usize {
        TrainingLeastPeak::arena_bound(self.chain.steps())
    }

    /// Finds the plan, in O(steps × (s + log(total bytes))), where `s` is the most consecutive
    /// steps that fit the least peak. [Example](Self#example).
    ///
    /// # Errors
    /// If the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<TrainingOptimum<A>, Error> {
        let least_peak = search::least_peak(&self.chain, reserve(&mut arena, self.arena_len())?);
        let planner = TrainingWithinBudget::new(self.chain, least_peak.wide()).trade_offs(1)?;
        let mut plan = planner.solve(arena)?;
        (plan.lower_bound, plan.is_optimal) = (least_peak.wide(), true);
        Ok(plan)
    }
}

/// Finds the plan for a [`TrainingChain`] with the least recompute whose peak fits a budget.
///
/// It finds a plan that fits whenever there is one. [The search](crate::checkpoint#the-search) is
/// bounded, so the result also says [how close](TrainingOptimum::lower_bound) to the best it is.
///
/// # Example
/// ```
/// use tileplan::checkpoint::{TrainingChain, TrainingStep, TrainingWithinBudget};
/// use tileplan::{Error, Word};
///
/// let block = |cost| TrainingStep::new(10u32, 100, 120, cost).saves_input(true);
/// let steps = [block(9u32), block(2), block(5), block(7)];
/// let chain = TrainingChain::new(&steps)?;
/// let mut arena = [Word::ZERO; TrainingWithinBudget::arena_bound(4, 16)];
///
/// // Storing everything takes 450 bytes. The two cheapest blocks make up the difference.
/// let planner = TrainingWithinBudget::new(chain, 250).trade_offs(16)?;
/// assert!(planner.arena_len() <= arena.len());
/// let plan = planner.solve(&mut arena)?;
/// assert!(plan.iter().eq([1..2, 2..3]));
/// assert_eq!((plan.peak(), plan.recompute(), plan.is_optimal()), (250, 2 + 5, true));
///
/// let refused = TrainingWithinBudget::new(chain, 100).solve(&mut arena);
/// assert_eq!(refused.unwrap_err(), Error::OverBudget { least_peak: 150 });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct TrainingWithinBudget<'a, B, C = B> {
    chain: TrainingChain<'a, B, C>,
    budget: Sum,
    trade_offs: usize,
}

impl TrainingWithinBudget<'_, u64> {
    /// The bound on trade-offs, unless [`trade_offs`](Self::trade_offs) sets another. It makes the
    /// arena 64 KiB a step, up to about 64 MiB, so firmware will want a lower one.
    pub const DEFAULT_TRADE_OFFS: usize = search::DEFAULT_TRADE_OFFS;

    /// An arena length that is enough for up to `steps` steps and `trade_offs` trade-offs, whatever
    /// their types, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(steps: usize, trade_offs: usize) -> usize {
        search::arena_len(steps, trade_offs)
    }
}

impl<'a, B: Int, C: Int> TrainingWithinBudget<'a, B, C> {
    /// Prepares to plan `chain` within `budget` bytes, in constant time. [Example](Self#example).
    pub fn new(chain: TrainingChain<'a, B, C>, budget: u64) -> Self {
        Self {
            chain,
            budget: Sum::new(budget),
            trade_offs: TrainingWithinBudget::DEFAULT_TRADE_OFFS,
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

    /// The words that [`solve`](Self::solve) needs to return a plan, in O(steps). It needs none if
    /// every step can be stored. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        if self.chain.score_stored().peak <= self.budget.wide() {
            return 0;
        }
        TrainingWithinBudget::arena_bound(self.chain.steps(), self.trade_offs)
    }

    /// Finds the plan, in at most O(steps × (s × trade-offs + log(total bytes))), where `s` is the
    /// most consecutive steps that fit the budget. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::OverBudget`], which states the least peak, or if the [`Arena`] is too short. An
    /// arena that is enough for [`TrainingLeastPeak`] is enough to report the first.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<TrainingOptimum<A>, Error> {
        let (chain, steps) = (&self.chain, self.chain.steps());
        let (mut len, mut score, mut lower_bound) = (0, chain.score_stored(), 0);
        if score.peak > self.budget.wide() {
            search::check_budget(chain, self.budget, &mut arena)?;
            let words = reserve(&mut arena, search::arena_len(steps, self.trade_offs))?;
            let mut found = search::solve(chain, self.budget, self.trade_offs, words);
            (score, lower_bound) = (found.score(chain), found.lower_bound);
            len = write_stretches(&mut found, steps);
        }
        Ok(TrainingOptimum {
            arena,
            len,
            steps,
            score,
            lower_bound,
            is_optimal: score.recompute == lower_bound,
        })
    }
}
