//! Slice access that cannot panic in a release build.
//!
//! `read`, `write` and `between` are for entries that must exist, and a debug build checks that.
//! Where a miss is meant, call the function whose name says what happens then.

use core::mem;

#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn read<X: Copy + Default>(slice: &[X], position: usize) -> X {
    debug_assert!(position < slice.len());
    read_or_default(slice, position)
}

#[inline(always)]
pub(crate) fn read_or_default<X: Copy + Default>(slice: &[X], position: usize) -> X {
    slice.get(position).copied().unwrap_or_default()
}

#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn write<X>(slice: &mut [X], position: usize, entry: X) {
    debug_assert!(position < slice.len());
    write_if_present(slice, position, entry);
}

#[inline(always)]
pub(crate) fn write_if_present<X>(slice: &mut [X], position: usize, entry: X) {
    if let Some(slot) = slice.get_mut(position) {
        *slot = entry;
    }
}

#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn between<X>(slice: &[X], start: usize, end: usize) -> &[X] {
    debug_assert!(start <= end && end <= slice.len());
    between_or_empty(slice, start, end)
}

#[inline(always)]
pub(crate) fn between_or_empty<X>(slice: &[X], start: usize, end: usize) -> &[X] {
    slice.get(start..end).unwrap_or_default()
}

/// Splits `len` entries off the front of `slice`, or all that there are.
#[inline]
pub(crate) fn take<'a, X>(slice: &mut &'a mut [X], len: usize) -> &'a mut [X] {
    let len = len.min(slice.len());
    let (front, rest) = mem::take(slice)
        .split_at_mut_checked(len)
        .unwrap_or_default();
    *slice = rest;
    front
}
