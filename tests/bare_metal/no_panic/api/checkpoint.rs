use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Optimum, Weighted, WithinBudget};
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
    ];
    lists![Optimum<Words>];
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
    plan::<Weighted<T>, Interval<T>>();
    value::<LeastPeak<T>>();
    value::<WithinBudget<T>>();
    plan::<Optimum<Words>, Interval<T>>();
}
