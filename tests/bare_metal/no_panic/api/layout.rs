use core::fmt::Display;
use core::ops::Deref;

use tileplan::layout::{Block, Concat, Foreign, Layout, PerAxis, Runs, Span, View};
use tileplan::{Int, Interval};

use super::families::{iterable, plan, skipping, value};
use crate::link::keep;

pub fn link_untyped() {
    // Left out: `u64`, because `core` checks bounds as it prints one.
    keep![
        <Block<u8, 4> as Display>::fmt,
        <Block<u32, 4> as Display>::fmt
    ];
}

pub fn link<T: Int>() {
    keep![
        View::<T, 4>::new,
        |shape: &[i64], strides, offset| View::<T, 4>::from_raw(shape, strides, offset),
        |view: View<T, 4>, buffer_len: usize| view.within(buffer_len),
        |shape: &[i64], byte_strides: &[i64], item_size| View::<T, 4>::from_numpy(
            shape,
            byte_strides,
            item_size
        ),
        |shape: &[i64], strides, byte_offset, item_size| View::<T, 4>::from_dlpack(
            shape,
            strides,
            byte_offset,
            item_size
        ),
        Foreign::<T, 4>::view,
        Foreign::<T, 4>::bytes,
        Foreign::<T, 4>::buffer_len,
        View::<T, 4>::at_offset,
        View::<T, 4>::with_max_rank::<2>,
        View::<T, 4>::with_max_rank::<6>,
        View::<T, 4>::block::<4>,
        View::<T, 4>::block::<2>,
        View::<T, 4>::in_buffer,
        View::<T, 4>::rank,
        View::<T, 4>::shape,
        View::<T, 4>::strides,
        View::<T, 4>::offset,
        View::<T, 4>::buffer,
        |view: View<T, 4>, axis, interval: Interval<T>| view.slice(axis, interval),
        View::<T, 4>::step,
        View::<T, 4>::reverse,
        View::<T, 4>::permute,
        View::<T, 4>::broadcast,
        View::<T, 4>::reshape,
        Concat::<T, 4>::new,
        Concat::<T, 4>::shape,
        Runs::<T>::iter,
        Span::<T>::buffer_index,
        Span::<T>::scale,
        Span::<T>::slice::<f32>,
        Span::<T>::slice_mut::<f32>,
    ];
    value::<View<T, 4>>();
    value::<Concat<T, 4>>();
    layout::<T, View<T, 4>>();
    layout::<T, Concat<T, 4>>();
    iterable::<Runs<T>>();
    iterable::<&Runs<T>>();
    skipping::<Runs<T>>();
    plan::<Runs<T>, Span<T>>();
    block::<T>();
}

fn block<T: Int>() {
    keep![
        |intervals: &[Interval<T>]| Block::<T, 4>::new(intervals),
        Block::<T, 4>::whole,
        Block::<T, 4>::default,
        Block::<T, 4>::rank,
        Block::<T, 4>::intervals,
        Block::<T, 4>::shape,
        Block::<T, 4>::start,
        Block::<T, 4>::elements,
        Block::<T, 4>::is_empty,
        Block::<T, 4>::contains,
        Block::<T, 4>::contains_block,
        Block::<T, 4>::intersection,
        Block::<T, 4>::relative_to,
        Block::<T, 4>::view,
        PerAxis::<T, 4>::deref,
        <PerAxis<T, 4> as PartialEq<[T; 3]>>::eq,
    ];
    value::<Block<T, 4>>();
    value::<PerAxis<T, 4>>();
    iterable::<PerAxis<T, 4>>();
    iterable::<&PerAxis<T, 4>>();
}

fn layout<T: Int, L: Layout<T> + 'static>() {
    keep![
        L::elements,
        L::address,
        |layout: &'static L, interval: Interval<T>| Runs::new(layout, interval),
    ];
}
