use core::fmt::Display;
use core::ops::Range;

use tileplan::{Argument, Error, Int, Interval};

use super::families::value;
use crate::link::keep;

pub fn link_untyped() {
    value::<Error>();
    keep![
        Interval::<u8>::into_iter,
        Interval::<u64>::into_iter,
        Interval::<i32>::into_iter
    ];
    // Left out: `Error` and `Interval<u64>`, because `core` checks bounds as it prints a `u64`.
    keep![
        <Argument as Display>::fmt,
        <Interval<u8> as Display>::fmt,
        <Interval<u16> as Display>::fmt,
        <Interval<u32> as Display>::fmt,
        <Interval<i32> as Display>::fmt,
    ];
}

pub fn link<T: Int>() {
    value::<Interval<T>>();
    keep![
        Interval::<T>::new,
        Interval::<T>::len,
        Interval::<T>::is_empty,
        Interval::<T>::contains,
        |one: Interval<T>, other: Interval<T>| one.intersection(other),
        Interval::<T>::to_range,
        Interval::<T>::scale,
        Interval::<T>::cast::<i8>,
        Interval::<T>::cast::<u64>,
        Interval::<T>::slice::<f32>,
        Interval::<T>::slice_mut::<f32>,
        Interval::<T>::cmp,
        <Interval<T> as From<Range<T>>>::from,
        <Interval<T> as From<&Interval<T>>>::from,
        <Range<T> as From<Interval<T>>>::from,
        <Interval<T> as PartialEq<Range<T>>>::eq,
        <Interval<T> as AsRef<[Interval<T>]>>::as_ref,
    ];
}
