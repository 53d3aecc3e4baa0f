use core::iter::FusedIterator;

use super::{Split, Stretch};
use crate::num::Num;
use crate::storage::take;
use crate::{Int, Interval};

/// The iterator of [`Split::iter`]. It goes both ways, and skips any distance in constant time.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct Parts<T: Int, S> {
    split: S,
    stretch: Stretch<T>,
    /// `None` after a skip, which stepping cannot follow. The parts are then looked up.
    next_stretch: Option<usize>,
    remaining: usize,
    /// One past the last part that remains.
    back: usize,
}

impl<T: Int, S: Split<T>> Parts<T, S> {
    #[inline]
    pub(super) fn new(split: S) -> Self {
        Self {
            split,
            stretch: Stretch::default(),
            next_stretch: Some(0),
            remaining: split.parts(),
            back: split.parts(),
        }
    }

    #[inline]
    fn look_up(&self, part: usize) -> Interval<T> {
        let (start, end) = self.split.part_bounds(part);
        Interval::new(start.value(), end.value())
    }
}

impl<T: Int, S: Split<T>> Iterator for Parts<T, S> {
    type Item = Interval<T>;

    #[inline]
    fn next(&mut self) -> Option<Interval<T>> {
        let part = self.back.wrapping_sub(self.remaining);
        self.remaining = self.remaining.checked_sub(1)?;
        while self.stretch.is_finished() {
            let Some(number) = self.next_stretch else {
                return Some(self.look_up(part));
            };
            self.stretch = self.split.stretch(number);
            self.next_stretch = Some(number.wrapping_add(1));
        }
        Some(self.stretch.next_part())
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Interval<T>> {
        if skipped > 0 {
            self.remaining = self.remaining.saturating_sub(skipped);
            (self.stretch, self.next_stretch) = (Stretch::default(), None);
        }
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }

    #[inline]
    fn count(self) -> usize {
        self.remaining
    }

    #[inline]
    fn last(mut self) -> Option<Interval<T>> {
        self.next_back()
    }
}

impl<T: Int, S: Split<T>> DoubleEndedIterator for Parts<T, S> {
    #[inline]
    fn next_back(&mut self) -> Option<Interval<T>> {
        self.nth_back(0)
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<Interval<T>> {
        self.remaining = self.remaining.saturating_sub(skipped);
        self.remaining = self.remaining.checked_sub(1)?;
        self.back = self.back.wrapping_sub(skipped).wrapping_sub(1);
        Some(self.look_up(self.back))
    }
}

impl<T: Int, S: Split<T>> ExactSizeIterator for Parts<T, S> {
    #[inline]
    fn len(&self) -> usize {
        self.remaining
    }
}

impl<T: Int, S: Split<T>> FusedIterator for Parts<T, S> {}

/// The iterator of [`Split::chunks_mut`] and [`Split::row_chunks_mut`]. It goes both ways, and
/// skips any distance in constant time.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct ChunksMut<'d, X, T: Int, S> {
    parts: Parts<T, S>,
    /// The rows from `first_row` to the end of the parts that remain.
    data: &'d mut [X],
    first_row: Num<T>,
    width: usize,
}

impl<'d, X, T: Int, S> ChunksMut<'d, X, T, S> {
    #[inline]
    pub(super) fn new(parts: Parts<T, S>, data: &'d mut [X], width: usize) -> Self {
        Self {
            parts,
            data,
            first_row: Num::zero(),
            width,
        }
    }

    #[inline]
    fn take_rows(&mut self, rows: Num<T>) -> &'d mut [X] {
        take(&mut self.data, rows.index().wrapping_mul(self.width))
    }
}

impl<'d, X, T: Int, S: Split<T>> Iterator for ChunksMut<'d, X, T, S> {
    type Item = &'d mut [X];

    #[inline]
    fn next(&mut self) -> Option<&'d mut [X]> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<&'d mut [X]> {
        let (start, end) = self.parts.nth(skipped)?.ends();
        self.take_rows(start - self.first_row);
        self.first_row = end;
        Some(self.take_rows(end - start))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.parts.size_hint()
    }

    #[inline]
    fn count(self) -> usize {
        self.parts.len()
    }

    #[inline]
    fn last(mut self) -> Option<&'d mut [X]> {
        self.next_back()
    }
}

impl<'d, X, T: Int, S: Split<T>> DoubleEndedIterator for ChunksMut<'d, X, T, S> {
    #[inline]
    fn next_back(&mut self) -> Option<&'d mut [X]> {
        self.nth_back(0)
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<&'d mut [X]> {
        let (start, end) = self.parts.nth_back(skipped)?.ends();
        let before = self.take_rows(start - self.first_row);
        let chunk = self.take_rows(end - start);
        self.data = before;
        Some(chunk)
    }
}

impl<X, T: Int, S: Split<T>> ExactSizeIterator for ChunksMut<'_, X, T, S> {}

impl<X, T: Int, S: Split<T>> FusedIterator for ChunksMut<'_, X, T, S> {}
