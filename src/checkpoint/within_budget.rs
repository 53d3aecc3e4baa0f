use super::frontiers::{self, Frontiers};
use super::{Chain, LeastPeak, Optimum, least_peak};
use crate::int::positive;
use crate::num::Sum;
use crate::storage::{read, reserve, take, take_records, write};
use crate::{Arena, Argument, Error, Int, Word};

/// Finds the plan with the least recompute whose peak fits a budget.
///
/// That is a knapsack problem, so the search remembers a bounded number of trade-offs between kept
/// bytes and recompute at each cut. Whatever the bound, it finds a plan that fits if there is one,
/// and [`Optimum::is_optimal`] says whether the bound was enough to prove that plan the best.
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
/// assert_eq!(planner.arena_len(), arena.len());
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
    /// arena up to 80 KiB a step, so firmware will want a lower one.
    pub const DEFAULT_TRADE_OFFS: usize = 4096;

    /// An arena length that is enough for up to `steps` steps and `trade_offs` trade-offs, whatever
    /// their types, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(steps: usize, trade_offs: usize) -> usize {
        let trade_offs = reachable(trade_offs, steps);
        // Each step has a segment end and an allowance. The rest also covers a `LeastPeak` search.
        let own = steps
            .saturating_mul(3)
            .saturating_add(frontiers::arena_len(steps, trade_offs));
        let least_peak = LeastPeak::arena_bound(steps);
        if own < least_peak { least_peak } else { own }
    }
}

/// A chain has no more trade-offs than it has plans.
const fn reachable(trade_offs: usize, steps: usize) -> usize {
    if steps >= usize::BITS as usize {
        return trade_offs;
    }
    let plans = 1usize.wrapping_shl(steps.saturating_sub(1) as u32);
    if plans < trade_offs {
        plans
    } else {
        trade_offs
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

    /// Bounds the trade-offs remembered at each cut, in constant time. The arena takes 20 bytes for
    /// each, at each step. [Example](Self#example).
    ///
    /// # Errors
    /// If `trade_offs` is 0.
    pub fn trade_offs(self, trade_offs: usize) -> Result<Self, Error> {
        positive(trade_offs, Argument::TradeOffs)?;
        Ok(Self { trade_offs, ..self })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        if self.keeps_everything() {
            return self.chain.steps().max(1);
        }
        WithinBudget::arena_bound(self.chain.steps(), self.trade_offs)
    }

    /// Finds the plan, in O(steps × s × trade-offs), where `s` is the most consecutive steps whose
    /// outputs fit the budget. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::OverBudget`], which states the least peak and adds the time of [`LeastPeak`], or if
    /// the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Optimum<A>, Error> {
        let words = reserve(&mut arena, self.arena_len())?;
        let Some((first, is_optimal)) = self.search(words) else {
            let least_peak = least_peak::search(self.chain.bytes, self.chain.total_bytes, words);
            return Err(Error::OverBudget {
                least_peak: least_peak.wide(),
            });
        };
        Optimum::new(arena, first, &self.chain, is_optimal)
    }

    /// Leaves segment ends that finish at word `steps`. Returns where they begin, and whether the
    /// plan is proven optimal.
    // Only the phases are out of line, so that their stack frames do not add up.
    #[inline(always)]
    fn search(&self, mut words: &mut [Word]) -> Option<(usize, bool)> {
        let steps = self.chain.steps();
        let ends = take(&mut words, steps);
        crate::storage::write_if_present(ends, steps.wrapping_sub(1), Word::at(steps));
        if self.keeps_everything() {
            return Some((steps.saturating_sub(1), true));
        }
        let allowances = take_records::<u64, 1>(&mut words, steps).as_flattened_mut();
        self.find_allowances(allowances);
        if Sum::load(read(allowances, 0)).is_zero() {
            return None;
        }
        let mut frontiers = Frontiers::new(words, steps, reachable(self.trade_offs, steps));
        self.extend_to_every_cut(&mut frontiers, allowances);
        self.trace_best(&frontiers, ends)
    }

    fn keeps_everything(&self) -> bool {
        self.budget >= self.chain.total_bytes
    }

    /// Limits are exclusive, so that 0 can mean that nothing fits. The budget is below the total.
    fn ceiling(&self) -> Sum {
        self.budget + Sum::one()
    }

    #[inline(never)]
    fn extend_to_every_cut(&self, frontiers: &mut Frontiers<'_>, allowances: &[[Word; 2]]) {
        let chain = &self.chain;
        for cut in 1..chain.steps() {
            let kept_step = cut.wrapping_sub(1);
            let allowance =
                Sum::load(read(allowances, cut)).saturating_sub(chain.bytes_of(kept_step));
            let mut room = self.ceiling();
            for start in (0..cut).rev() {
                room = room.saturating_sub(chain.bytes_of(start));
                if room.is_zero() || allowance.is_zero() {
                    break;
                }
                frontiers.gather(start, room.min(allowance));
            }
            frontiers.close(cut, chain.bytes_of(kept_step), chain.cost_of(kept_step));
        }
    }

    /// Picks the last segment, and writes the ends of those before it.
    #[inline(never)]
    fn trace_best(&self, frontiers: &Frontiers<'_>, ends: &mut [Word]) -> Option<(usize, bool)> {
        // The last segment is never recomputed, so it saves all of its cost.
        let (mut room, mut tail_cost, mut best) = (self.ceiling(), Sum::zero(), None);
        for start in (0..ends.len()).rev() {
            room = room.saturating_sub(self.chain.bytes_of(start));
            tail_cost += self.chain.cost_of(start);
            if let Some((state, saved)) = frontiers.best_below(start, room) {
                best = best.max(Some((saved + tail_cost, state)));
            }
        }
        let (saved, mut state) = best?;
        let mut first = ends.len().wrapping_sub(1);
        for cut in (1..ends.len()).rev() {
            if let Some(parent) = frontiers.parent_if_at(cut, state) {
                first = first.wrapping_sub(1);
                write(ends, first, Word::at(cut));
                state = parent;
            }
        }
        Some((first, frontiers.is_complete() || saved == tail_cost))
    }

    /// For each cut, the kept bytes below which the rest of the chain can still fit. They keep a
    /// tight bound on trade-offs from being spent on states that lead nowhere.
    #[inline(never)]
    fn find_allowances(&self, allowances: &mut [[Word; 2]]) {
        let steps = self.chain.steps();
        for cut in (0..steps).rev() {
            let (mut room, mut allowance) = (self.ceiling(), Sum::zero());
            for step in cut..steps {
                let output = self.chain.bytes_of(step);
                room = room.saturating_sub(output);
                if room <= allowance {
                    break;
                }
                let next = allowances.get(step.wrapping_add(1));
                let later = next.map_or(room, |&next| Sum::load(next).saturating_sub(output));
                allowance = allowance.max(room.min(later));
            }
            write(allowances, cut, allowance.cell());
        }
    }
}
