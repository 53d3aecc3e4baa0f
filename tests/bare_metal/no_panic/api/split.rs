use core::hash::Hash;

use tileplan::split::{
    Balanced, Bottleneck, ChunksMut, Deal, Proportional, Split, Spread, Tiles, Topology,
    WorkerShare, Workers,
};
use tileplan::{Int, Interval, PlanOf};

use super::families::{exact_iterable, plan, value};
use crate::link::keep;

pub fn link_untyped() {
    value::<Topology>();
    keep![
        Topology::new,
        Topology::from_tiles,
        Topology::devices,
        Topology::tiles_per_device,
        Topology::tiles,
    ];
}

pub fn link<T: Int>() {
    closed_form::<T, Balanced<T>, Interval<T>>();
    closed_form::<T, Deal<T>, Interval<T>>();
    closed_form::<T, Spread<T>, Interval<T>>();
    closed_form::<T, Tiles<T>, Interval<T>>();
    closed_form::<T, Workers<T>, WorkerShare<T>>();
    keep![
        Balanced::<T>::new,
        Balanced::<T>::grain,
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
    ];
    value::<Bottleneck<T>>();
    plan::<Bottleneck<T>, Interval<T>>();
    exact_iterable::<Bottleneck<T>>();
    value::<Proportional<T, T>>();
    plan::<Proportional<T, T>, Interval<T>>();
    exact_iterable::<Proportional<T, T>>();
}

fn closed_form<T: Int, S, E: Copy + Default>()
where
    S: Split<T> + PlanOf<E> + IntoIterator<IntoIter: ExactSizeIterator> + Eq + Hash,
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
    exact_iterable::<S>();
    exact_iterable::<ChunksMut<f32, T, S>>();
}
