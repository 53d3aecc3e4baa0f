use core::iter::FusedIterator;

use super::{Split, Stretch};
use crate::num::Num;
use crate::storage::take;
use crate::{Int, Interval};

/// The iterator of [`Split::iter`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct Parts<T: Int, S> {
    split: S,
    stretch: Stretch<T>,
    next_stretch: usize,
    remaining: usize,
}

impl<T: Int, S: Split<T>> Parts<T, S> {
    #[inline]
    pub(super) fn new(split: S) -> Self {
        Self {
            split,
            stretch: Stretch::default(),
            next_stretch: 0,
            remaining: split.parts(),
        }
    }
}

impl<T: Int, S: Split<T>> Iterator for Parts<T, S> {
    type Item = Interval<T>;

    #[inline]
    fn next(&mut self) -> Option<Interval<T>> {
        self.remaining = self.remaining.checked_sub(1)?;
        while self.stretch.is_finished() {
            self.stretch = self.split.stretch(self.next_stretch);
            self.next_stretch = self.next_stretch.wrapping_add(1);
        }
        Some(self.stretch.next_part())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl<T: Int, S: Split<T>> ExactSizeIterator for Parts<T, S> {
    #[inline]
    fn len(&self) -> usize {
        self.remaining
    }
}

impl<T: Int, S: Split<T>> FusedIterator for Parts<T, S> {}

/// The iterator of [`Split::chunks_mut`] and [`Split::row_chunks_mut`].
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct ChunksMut<'d, X, T: Int, S> {
    parts: Parts<T, S>,
    data: &'d mut [X],
    width: usize,
}

impl<'d, X, T: Int, S> ChunksMut<'d, X, T, S> {
    #[inline]
    pub(super) fn new(parts: Parts<T, S>, data: &'d mut [X], width: usize) -> Self {
        Self { parts, data, width }
    }
}

impl<'d, X, T: Int, S: Split<T>> Iterator for ChunksMut<'d, X, T, S> {
    type Item = &'d mut [X];

    #[inline]
    fn next(&mut self) -> Option<&'d mut [X]> {
        let rows = Num::<T>::of(self.parts.next()?.len());
        Some(take(&mut self.data, rows.index().wrapping_mul(self.width)))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.parts.size_hint()
    }
}

impl<X, T: Int, S: Split<T>> ExactSizeIterator for ChunksMut<'_, X, T, S> {}

impl<X, T: Int, S: Split<T>> FusedIterator for ChunksMut<'_, X, T, S> {}
