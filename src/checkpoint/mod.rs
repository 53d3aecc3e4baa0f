//! Which of a network's tensors to keep for the backward pass, and which to compute again.
//!
//! Training needs tensors from the forward pass again in the backward pass. A checkpoint plan drops
//! some of them and computes them a second time, which trades work for memory. A plan's *peak* is
//! the most bytes that it holds at once, and its *recompute* is the cost of the steps that run
//! twice.
//!
//! There are two memory models. Choose the one that matches your runtime, because the best plan in
//! one can be a poor plan in the other.
//!
//! | | A framework such as PyTorch | A runtime that saves only outputs |
//! | --- | --- | --- |
//! | A step saves | its input, its output and tensors inside it | its output |
//! | A plan lists | the intervals to recompute | segments that each keep their last output |
//! | Describe a network, score a plan | [`TrainingChain`] | [`Chain`] |
//! | Find the least recompute in a budget | [`TrainingWithinBudget`] | [`WithinBudget`] |
//! | Find the lowest peak | [`TrainingLeastPeak`] | [`LeastPeak`] |
//!
//! [`Decreasing`] and [`Weighted`] are rules of thumb that cut a chain into segments with no
//! working memory. [`Chain::score`] and [`TrainingChain::score_partition`] score their plans.
//!
//! # The search
//!
//! Finding the least recompute within a budget is a knapsack problem, so both planners bound their
//! search. After each step they remember a limited number of *trade-offs*: ways to get that far, of
//! which none is beaten on both bytes held and recompute. Whatever the limit:
//!
//! - They find a plan that fits if there is one.
//! - It is no worse than the greedy plan, which recomputes steps in order of cost per byte freed
//!   until the peak fits. Past 16,384 steps, it may try only some of that rule's plans.
//! - The result's `lower_bound` is a recompute that no plan within the budget can beat, and
//!   `is_optimal` says whether the plan reaches it.
//!
//! The search starts with one trade-off and repeats with more until it has a proof or reaches the
//! limit. On a long chain it stops sooner, after an amount of work that is the same on every
//! target. A limit above the default allows more work in proportion. With the default, even
//! 100,000 steps take only a few seconds.

mod chain;
mod decreasing;
mod least_peak;
mod optimum;
mod search;
mod training;
mod weighted;
mod within_budget;

pub use chain::{Chain, Score};
pub(crate) use decreasing::DEFAULT_TAPER;
pub use decreasing::Decreasing;
pub use least_peak::LeastPeak;
pub use optimum::Optimum;
pub use training::{
    TrainingChain, TrainingLeastPeak, TrainingOptimum, TrainingStep, TrainingWithinBudget,
};
pub use weighted::{Weighted, WeightedSegments};
pub use within_budget::WithinBudget;
