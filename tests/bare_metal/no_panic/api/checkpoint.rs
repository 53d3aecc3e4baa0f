use tileplan::checkpoint::{
    Chain, Decreasing, LeastPeak, Optimum, TrainingChain, TrainingLeastPeak, TrainingOptimum,
    TrainingStep, TrainingWithinBudget, Weighted, WithinBudget,
};
use tileplan::{Int, Interval, Word, heapless};

use super::families::{Words, iterable, lists, plan, value};
use crate::link::keep;

pub fn link_untyped() {
    keep![
        LeastPeak::arena_bound,
        WithinBudget::arena_bound,
        Optimum::<Words>::peak,
        Optimum::<Words>::recompute,
        Optimum::<Words>::score,
        Optimum::<Words>::is_optimal,
        Optimum::<Words>::lower_bound,
        TrainingLeastPeak::arena_bound,
        TrainingWithinBudget::arena_bound,
        TrainingOptimum::<Words>::peak,
        TrainingOptimum::<Words>::recompute,
        TrainingOptimum::<Words>::score,
        TrainingOptimum::<Words>::is_optimal,
        TrainingOptimum::<Words>::lower_bound,
    ];
    lists![Optimum<Words>, TrainingOptimum<Words>];
}

pub fn link<T: Int>() {
    keep![
        Chain::<T>::new,
        Chain::<T>::costs::<T>,
        Chain::<T>::steps,
        |chain: &Chain<T>, segments: &[Interval<T>]| chain.score(segments),
        Decreasing::<T>::new,
        Decreasing::<T>::taper,
        Weighted::<T>::new,
        Weighted::<T>::iter,
        LeastPeak::<T>::new,
        LeastPeak::<T>::arena_len,
        LeastPeak::<T>::solve::<Words>,
        LeastPeak::<T>::solve::<[Word; 64]>,
        LeastPeak::<T>::solve::<heapless::Vec<Word, 64>>,
        LeastPeak::<T>::solve::<&mut heapless::VecView<Word>>,
        WithinBudget::<T>::new,
        WithinBudget::<T>::trade_offs,
        WithinBudget::<T>::arena_len,
        WithinBudget::<T>::solve::<Words>,
    ];
    lists![Decreasing<T>];
    value::<Decreasing<T>>();
    plan::<Decreasing<T>, Interval<T>>();
    value::<Weighted<T>>();
    iterable::<Weighted<T>>();
    iterable::<&Weighted<T>>();
    plan::<Weighted<T>, Interval<T>>();
    value::<LeastPeak<T>>();
    value::<WithinBudget<T>>();
    plan::<Optimum<Words>, Interval<T>>();
    link_training::<T>();
}

fn link_training<T: Int>() {
    keep![
        TrainingStep::<T>::new,
        TrainingStep::<T>::saves_input,
        TrainingStep::<T>::saves_output,
        TrainingChain::<T>::new,
        TrainingChain::<T>::steps,
        TrainingChain::<T>::score_stored,
        |chain: &TrainingChain<T>, plan: &[Interval<T>]| chain.score(plan),
        |chain: &TrainingChain<T>, plan: &[Interval<T>]| chain.score_partition(plan),
        TrainingLeastPeak::<T>::new,
        TrainingLeastPeak::<T>::arena_len,
        TrainingLeastPeak::<T>::solve::<Words>,
        TrainingWithinBudget::<T>::new,
        TrainingWithinBudget::<T>::trade_offs,
        TrainingWithinBudget::<T>::arena_len,
        TrainingWithinBudget::<T>::solve::<Words>,
    ];
    value::<TrainingStep<T>>();
    value::<TrainingChain<T>>();
    value::<TrainingLeastPeak<T>>();
    value::<TrainingWithinBudget<T>>();
    plan::<TrainingOptimum<Words>, Interval<T>>();
}
