//! The ways to choose checkpoints, each scored as PyTorch would run it.

use tileplan::checkpoint::{
    Chain, Decreasing, LeastPeak, Score, TrainingChain, TrainingLeastPeak, TrainingWithinBudget,
    Weighted,
};
use tileplan::{Interval, Word};

use super::model::Profile;
use crate::Result;

pub struct Strategy {
    pub name: &'static str,
    pub recomputed: Vec<Interval>,
    pub score: Score,
    /// If a search made the plan, the recompute that none within its budget can beat.
    pub lower_bound: Option<u64>,
}

impl Strategy {
    pub fn is_unproven(&self) -> bool {
        (self.lower_bound).is_some_and(|bound| bound < self.score.recompute)
    }
}

pub fn rules_of_thumb(profile: &Profile) -> Result<Vec<Strategy>> {
    let chain = profile.chain()?;
    let steps = chain.steps();
    let singles = (0..steps).map(|step| Interval::new(step, step + 1));
    let outputs_only = LeastPeak::new(Chain::new(&profile.outputs)?);
    let mut arena = vec![Word::ZERO; outputs_only.arena_len()];
    Ok(vec![
        scored("keep everything", chain, [Interval::new(0, steps)])?,
        scored("every step", chain, singles)?,
        scored("equal segments", chain, equal_segments(steps))?,
        scored("decreasing", chain, Decreasing::new(steps)?)?,
        scored("weighted", chain, Weighted::new(&profile.outputs)?)?,
        scored("outputs only", chain, &outputs_only.solve(&mut arena[..])?)?,
    ])
}

/// Finds the best plans of one network, all in one arena.
pub struct Search<'a> {
    chain: TrainingChain<'a, u64>,
    forward_cost: u64,
    least_peak: u64,
    trade_offs: usize,
    arena: Vec<Word>,
}

impl<'a> Search<'a> {
    pub fn new(profile: &'a Profile, trade_offs: usize) -> Result<Self> {
        let chain = profile.chain()?;
        let planner = TrainingLeastPeak::new(chain);
        let mut arena = vec![Word::ZERO; planner.arena_len()];
        let least_peak = planner.solve(&mut arena[..])?.peak();
        Ok(Self {
            chain,
            forward_cost: profile.forward_cost(),
            least_peak,
            trade_offs,
            arena,
        })
    }

    /// The least recompute within `budget`, or else at the least peak.
    pub fn best(&mut self, budget: Option<u64>) -> Result<Strategy> {
        let name = budget.map_or("optimal", |_| "within budget");
        let budget = budget.unwrap_or(self.least_peak);
        let planner = TrainingWithinBudget::new(self.chain, budget).trade_offs(self.trade_offs)?;
        // The first arena is enough to refuse a budget.
        if budget >= self.least_peak && planner.arena_len() > self.arena.len() {
            self.arena.resize(planner.arena_len(), Word::ZERO);
        }
        let plan = planner.solve(&mut self.arena[..])?;
        Ok(Strategy {
            name,
            recomputed: plan.iter().collect(),
            score: plan.score(),
            lower_bound: Some(plan.lower_bound()),
        })
    }

    /// The best plans from the least peak upwards. There are too many to find them all, so this
    /// halves the budgets until neighbours are within 1% of the forward cost, or 0.5% of the
    /// greatest peak.
    pub fn frontier(&mut self) -> Result<Vec<Strategy>> {
        let greatest = self.chain.score_stored().peak;
        let mut budget = self.least_peak;
        let mut plans = vec![self.best(None)?];
        let mut pending = vec![self.best(Some(greatest))?];
        while let (Some(low), Some(high)) = (plans.last(), pending.last()) {
            let saving = low.score.recompute.saturating_sub(high.score.recompute);
            let width = high.score.peak.saturating_sub(budget);
            if saving > self.forward_cost / 100 && width > (greatest / 200).max(1) {
                let middle = budget + width / 2;
                let plan = self.best(Some(middle))?;
                if plan.score.recompute < low.score.recompute {
                    pending.push(plan);
                } else {
                    budget = middle;
                }
            } else {
                budget = budget.max(high.score.peak);
                plans.extend(pending.pop());
            }
        }
        Ok(plans)
    }
}

/// About √steps segments, the last of which takes the remainder, as in PyTorch's
/// `checkpoint_sequential`.
fn equal_segments(steps: usize) -> impl Iterator<Item = Interval> {
    let count = steps.isqrt();
    let size = steps / count;
    let cut = move |segment| {
        if segment < count {
            segment * size
        } else {
            steps
        }
    };
    (0..count).map(move |segment| Interval::new(cut(segment), cut(segment + 1)))
}

/// The plan that recomputes each segment but the last.
fn scored(
    name: &'static str,
    chain: TrainingChain<u64>,
    partition: impl IntoIterator<Item = Interval>,
) -> Result<Strategy> {
    let mut recomputed = Vec::from_iter(partition);
    let score = chain.score_partition(&recomputed)?;
    recomputed.pop();
    Ok(Strategy {
        name,
        recomputed,
        score,
        lower_bound: None,
    })
}
