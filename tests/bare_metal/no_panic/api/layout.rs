use tileplan::layout::{Concat, Layout, Runs, Span, View};
use tileplan::{Int, Interval};

use super::families::{iterable, plan, value};
use crate::link::keep;

pub fn link_untyped() {}

pub fn link<T: Int>() {
    keep![
        View::<T, 4>::new,
        |shape: &[i64], strides, offset| View::<T, 4>::from_raw(shape, strides, offset),
        |view: View<T, 4>, buffer_len: usize| view.within(buffer_len),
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
    plan::<Runs<T>, Span<T>>();
}

fn layout<T: Int, L: Layout<T> + 'static>() {
    keep![
        L::elements,
        L::address,
        |layout: &'static L, interval: Interval<T>| Runs::new(layout, interval),
    ];
}
