use core::fmt::Display;
use core::str::FromStr;

use tileplan::Int;
use tileplan::rand_core::Rng;
use tileplan::sparse::{Buckets, Ids, SolvedBuckets, SolvedIds, Values, VertexType};

use super::families::{Words, lists, plan, value};
use crate::link::keep;

pub fn link_untyped() {
    value::<VertexType>();
    keep![
        VertexType::name,
        VertexType::from_str,
        <VertexType as Display>::fmt,
    ];
    lists![Values<usize>];
    plan::<Values<usize>, usize>();
}

pub fn link<T: Int>() {
    keep![
        Ids::<T>::arena_bound,
        Ids::<T>::new,
        Ids::<T>::arena_len,
        |ids: &Ids<T>, rng: &mut dyn Rng, arena: Words| ids.solve(rng, arena),
        SolvedIds::<T, Words>::processed,
        SolvedIds::<T, Words>::others,
        Buckets::<T>::arena_bound,
        Buckets::<T>::new,
        Buckets::<T>::splits,
        Buckets::<T>::others,
        Buckets::<T>::arena_len,
        |buckets: &Buckets<T>, rng: &mut dyn Rng, arena: Words| buckets.solve(rng, arena),
    ];
    value::<Ids<T>>();
    value::<Buckets<T>>();
    lists![SolvedIds<T, Words>, SolvedBuckets<T, Words>, Values<T>];
    plan::<SolvedIds<T, Words>, T>();
    plan::<Values<T>, T>();
}
