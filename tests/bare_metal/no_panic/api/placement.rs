use core::ops::ControlFlow;

use tileplan::placement::{Buffer, FirstFit, Offsets, Placed, Placement, PlacementCheck, Progress};
use tileplan::{Int, Interval, Word, heapless};

use super::families::{Words, lists, plan, value};
use crate::link::keep;

type Report = &'static mut dyn FnMut(Progress) -> ControlFlow<()>;

pub fn link_untyped() {
    keep![
        FirstFit::arena_bound,
        Placement::arena_bound,
        PlacementCheck::arena_bound
    ];
    value::<Progress>();
}

pub fn link<T: Int>() {
    keep![
        Buffer::<T>::new,
        Buffer::<T>::unused,
        Buffer::<T>::default,
        Buffer::<T>::use_at,
        Buffer::<T>::align,
        Buffer::<T>::fixed_at,
        Buffer::<T>::size,
        Buffer::<T>::lifetime,
        Buffer::<T>::alignment,
        Buffer::<T>::fixed_offset,
        FirstFit::<T>::new,
        FirstFit::<T>::arena_len,
        FirstFit::<T>::solve::<Words>,
        Placement::<T>::new,
        Placement::<T>::effort,
        |planner: Placement<T>, capacity: T| planner.capacity(capacity).is_ok(),
        Placement::<T>::arena_len,
        Placement::<T>::solve::<Words>,
        Placement::<T>::solve::<heapless::Vec<Word, 64>>,
        |planner: &Placement<T>, arena: Words, report: Report| planner.solve_with(arena, report),
        PlacementCheck::<T>::new,
        PlacementCheck::<T>::arena_len,
        |check: &PlacementCheck<T>, arena: Words| check.solve(arena),
        Placed::<T, Words>::peak,
        Placed::<T, Words>::max_live,
        Placed::<T, Words>::lower_bound,
        Placed::<T, Words>::is_optimal,
        Placed::<T, Words>::greedy_peak,
        Placed::<T, Words>::bytes,
        Placed::<T, Words>::offset,
        Placed::<T, Words>::offsets,
    ];
    value::<Buffer<T>>();
    value::<FirstFit<T>>();
    value::<Placement<T>>();
    value::<PlacementCheck<T>>();
    lists![Placed<T, Words>, Offsets<T>];
    plan::<Placed<T, Words>, Interval<T>>();
    plan::<Offsets<T>, T>();
}
