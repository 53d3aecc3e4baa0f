use tileplan::Int;
use tileplan::transfer::{
    Descriptor, DescriptorRuns, Engine, Loop, LoopLimit, Side, Transfers, TransfersIter,
};

use super::families::{iterable, lists, plan, value};
use crate::link::keep;

pub fn link_untyped() {
    keep![
        LoopLimit::new,
        Engine::<2>::new,
        Engine::<2>::align,
        Engine::<2>::packed,
        Engine::<2>::max_bytes,
        Engine::<2>::jumps,
        Engine::<2>::with_loops::<3>,
        Engine::<2>::check,
        Engine::<1>::gaps,
    ];
    value::<Side>();
    value::<LoopLimit>();
    value::<Engine<2>>();
}

pub fn link<T: Int>() {
    keep![Loop::<T>::default];
    value::<Loop<T>>();
    with_loops::<T, 0>();
    with_loops::<T, 1>();
    with_loops::<T, 3>();
}

fn with_loops<T: Int, const LOOPS: usize>() {
    keep![
        Transfers::<T, 4, LOOPS>::new,
        TransfersIter::<T, 4, LOOPS>::nth_back,
        TransfersIter::<T, 4, LOOPS>::last,
        TransfersIter::<T, 4, LOOPS>::count,
        Descriptor::<T, LOOPS>::default,
        Descriptor::<T, LOOPS>::bytes,
        Descriptor::<T, LOOPS>::pitches,
        Descriptor::<T, LOOPS>::jumps,
        Descriptor::<T, LOOPS>::gaps,
        Descriptor::<T, LOOPS>::runs,
        Descriptor::<T, LOOPS>::copy::<u8>,
        Descriptor::<T, LOOPS>::copy::<[u16; 3]>,
    ];
    lists![Transfers<T, 4, LOOPS>];
    plan::<Transfers<T, 4, LOOPS>, Descriptor<T, LOOPS>>();
    value::<Descriptor<T, LOOPS>>();
    iterable::<Transfers<T, 4, LOOPS>>();
    iterable::<DescriptorRuns<T, LOOPS>>();
}
