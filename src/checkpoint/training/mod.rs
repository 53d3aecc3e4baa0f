//! The memory model of a framework that saves tensors inside its steps, as PyTorch does.

mod chain;
mod optimum;
mod planners;

pub use chain::{TrainingChain, TrainingStep};
pub use optimum::TrainingOptimum;
pub use planners::{TrainingLeastPeak, TrainingWithinBudget};
