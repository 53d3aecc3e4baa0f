use core::hash::Hash;

use tileplan::split::{
    Balanced, Bottleneck, Carried, Chunk, ChunksMut, Cyclic, CyclicIntervals, CyclicPart, Deal,
    Pack, PackedPart, Packing, Pipeline, Proportional, Split, Spread, StageTime, Stages, Tiles,
    Topology, WorkerShare, Workers,
};
use tileplan::{Int, Interval, PlanOf};

use super::families::{Words, exact_iterable, iterable, lists, plan, reversible, skipping, value};
use crate::link::keep;

pub fn link_untyped() {
    value::<Topology>();
    keep![
        Topology::new,
        Topology::from_tiles,
        Topology::devices,
        Topology::tiles_per_device,
        Topology::tiles,
        StageTime::numerator,
        StageTime::denominator,
        StageTime::cmp,
        StageTime::partial_cmp,
        Pack::arena_bound,
        Packing::<Words>::heaviest,
        Packing::<Words>::lower_bound,
        Packing::<Words>::is_optimal,
        Packing::<Words>::owner,
        PackedPart::weight,
    ];
    value::<StageTime>();
    lists![Packing<Words>, PackedPart];
    plan::<Packing<Words>, usize>();
    plan::<PackedPart, usize>();
}

pub fn link<T: Int>() {
    closed_form::<T, Balanced<T>, Interval<T>>();
    closed_form::<T, Chunk<T>, Interval<T>>();
    closed_form::<T, Deal<T>, Interval<T>>();
    closed_form::<T, Spread<T>, Interval<T>>();
    closed_form::<T, Tiles<T>, Interval<T>>();
    closed_form::<T, Workers<T>, WorkerShare<T>>();
    keep![
        Balanced::<T>::new,
        Balanced::<T>::grain,
        Chunk::<T>::new,
        Chunk::<T>::from_max_size,
        Chunk::<T>::grain,
        Deal::<T>::new,
        Deal::<T>::grain,
        Deal::<T>::min_per_part,
        Deal::<T>::active_parts,
        Deal::<T>::without_idle_parts,
        Spread::<T>::new,
        Tiles::<T>::new,
        Tiles::<T>::group,
        Tiles::<T>::group_used,
        Tiles::<T>::device,
        Tiles::<T>::topology,
        Workers::<T>::new,
        Workers::<T>::inner_size,
        Workers::<T>::active_workers,
        Workers::<T>::share,
        Bottleneck::<T>::new,
        Bottleneck::<T>::from_totals,
        Bottleneck::<T>::parts,
        Bottleneck::<T>::heaviest,
        Bottleneck::<T>::iter,
        Proportional::<T, T>::new,
        Proportional::<T, T>::grain,
        Proportional::<T, T>::parts,
        Proportional::<T, T>::iter,
        Proportional::<T, T>::after::<T>,
        Carried::<T, T, T>::grain,
        Carried::<T, T, T>::parts,
        Carried::<T, T, T>::iter,
    ];
    value::<Bottleneck<T>>();
    plan::<Bottleneck<T>, Interval<T>>();
    exact_iterable::<Bottleneck<T>>();
    skipping::<Bottleneck<T>>();
    value::<Proportional<T, T>>();
    plan::<Proportional<T, T>, Interval<T>>();
    reversible::<Proportional<T, T>>();
    value::<Carried<T, T, T>>();
    plan::<Carried<T, T, T>, Interval<T>>();
    reversible::<Carried<T, T, T>>();
    iterable::<&Bottleneck<T>>();
    iterable::<&Proportional<T, T>>();
    iterable::<&Carried<T, T, T>>();
    iterable::<&Balanced<T>>();
    iterable::<&Chunk<T>>();
    iterable::<&Deal<T>>();
    iterable::<&Spread<T>>();
    iterable::<&Tiles<T>>();
    iterable::<&Workers<T>>();
    cyclic::<T>();
    unequal::<T>();
}

fn cyclic<T: Int>() {
    keep![
        Cyclic::<T>::new,
        Cyclic::<T>::grain,
        Cyclic::<T>::first_part,
        Cyclic::<T>::items,
        Cyclic::<T>::parts,
        Cyclic::<T>::get,
        Cyclic::<T>::iter,
        Cyclic::<T>::owner,
        Cyclic::<T>::local_index,
        CyclicPart::<T>::count,
        CyclicPart::<T>::item,
        CyclicPart::<T>::intervals,
    ];
    value::<Cyclic<T>>();
    reversible::<Cyclic<T>>();
    iterable::<&Cyclic<T>>();
    value::<CyclicPart<T>>();
    value::<CyclicIntervals<T>>();
    lists![CyclicIntervals<T>];
    plan::<CyclicIntervals<T>, Interval<T>>();
}

fn unequal<T: Int>() {
    keep![
        Stages::<T, T>::new,
        Stages::<T, T>::memory::<T, T>,
        Stages::<T, T>::solve,
        Pipeline::<T, T>::time,
        Pipeline::<T, T>::parts,
        Pipeline::<T, T>::iter,
        Pack::<T>::new,
        Pack::<T>::max_items,
        Pack::<T>::effort,
        Pack::<T>::arena_len,
        Pack::<T>::solve::<Words>,
    ];
    value::<Stages<T, T>>();
    value::<Pipeline<T, T>>();
    plan::<Pipeline<T, T>, Interval<T>>();
    exact_iterable::<Pipeline<T, T>>();
    skipping::<Pipeline<T, T>>();
    iterable::<&Pipeline<T, T>>();
    value::<Pack<T>>();
}

fn closed_form<T: Int, S, E: Copy + Default>()
where
    S: Split<T> + PlanOf<E> + Eq + Hash,
    S: IntoIterator<IntoIter: ExactSizeIterator + DoubleEndedIterator>,
{
    keep![
        S::items,
        S::parts,
        S::get,
        S::owner,
        S::iter,
        S::chunks_mut::<f32>,
        S::row_chunks_mut::<f32>,
    ];
    value::<S>();
    plan::<S, E>();
    reversible::<S>();
    reversible::<ChunksMut<f32, T, S>>();
}
