//! The ways to choose checkpoints, each scored by the same memory model.

use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Score, Weighted, WithinBudget};
use tileplan::{Interval, Word};

use crate::Result;
use crate::model::Profile;

pub struct Strategy {
    pub name: &'static str,
    pub segments: Vec<Interval>,
    pub score: Score,
    /// A search made the plan, but could not prove it the best.
    pub unproven: bool,
}

/// The rules of thumb and then the searches. The last is the plan to use.
pub fn all(profile: &Profile, budget: Option<u64>, trade_offs: usize) -> Result<Vec<Strategy>> {
    let chain = profile.chain()?;
    let steps = chain.steps();
    let mut strategies = vec![
        scored("keep everything", chain, [Interval::new(0, steps)])?,
        scored("equal segments", chain, equal_segments(steps))?,
        scored("decreasing", chain, Decreasing::new(steps)?)?,
        scored("weighted", chain, Weighted::new(&profile.bytes)?)?,
        // `LeastPeak` ignores costs, so its peak becomes the budget of a second search.
        within_budget("optimal", chain, least_peak(chain)?, trade_offs)?,
    ];
    if let Some(budget) = budget {
        strategies.push(within_budget("within budget", chain, budget, trade_offs)?);
    }
    Ok(strategies)
}

/// The best plans from the least peak upwards. There are too many to find them all, so this halves
/// the budgets until neighbours are within 1% of the forward cost, or 0.5% of all the bytes.
pub fn frontier(profile: &Profile, trade_offs: usize) -> Result<Vec<Strategy>> {
    let chain = profile.chain()?;
    let best = |budget| within_budget("frontier", chain, budget, trade_offs);
    let all_bytes = profile.all_bytes();

    let mut budget = least_peak(chain)?;
    let mut plans = vec![best(budget)?];
    let mut pending = vec![best(all_bytes)?];
    while let (Some(low), Some(high)) = (plans.last(), pending.last()) {
        let saving = low.score.recompute.saturating_sub(high.score.recompute);
        if saving > profile.forward_cost() / 100 && high.score.peak > budget + all_bytes / 200 {
            let middle = budget.midpoint(high.score.peak);
            let plan = best(middle)?;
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

fn least_peak(chain: Chain<u64>) -> Result<u64> {
    let planner = LeastPeak::new(chain);
    let mut arena = vec![Word::ZERO; planner.arena_len()];
    Ok(planner.solve(arena.as_mut_slice())?.peak())
}

fn within_budget(
    name: &'static str,
    chain: Chain<u64>,
    budget: u64,
    trade_offs: usize,
) -> Result<Strategy> {
    let planner = WithinBudget::new(chain, budget).trade_offs(trade_offs)?;
    let mut arena = vec![Word::ZERO; planner.arena_len()];
    let plan = planner.solve(arena.as_mut_slice())?;
    Ok(Strategy {
        name,
        segments: plan.iter().collect(),
        score: plan.score(),
        unproven: !plan.is_optimal(),
    })
}

fn scored(
    name: &'static str,
    chain: Chain<u64>,
    plan: impl IntoIterator<Item = Interval>,
) -> Result<Strategy> {
    let segments = Vec::from_iter(plan);
    Ok(Strategy {
        name,
        score: chain.score(&segments)?,
        segments,
        unproven: false,
    })
}
