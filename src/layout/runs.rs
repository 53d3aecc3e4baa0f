use core::iter::FusedIterator;

use super::cursor::{Cursor, Tour};
use super::{Layout, Slabs, Span};
use crate::num::Num;
use crate::storage::{Entries, into_iter, plan, write_all};
use crate::{Error, Int, Interval};

/// An interval's longest runs of consecutive addresses, in element order: what a gather copies.
///
/// It sorts nothing and needs no working memory. Its [`table_len`](crate::Plan::table_len) is the
/// number of [lines](crate::regions#sizing-an-arena) that the interval touches. A run is one line,
/// or several that happen to meet in memory.
///
/// # Example
/// ```
/// use tileplan::layout::{Runs, View};
///
/// let data = *b"abcdefghijkl";
/// let middle = View::<u32, 2>::new(&[3, 4])?.slice(1, 1..3)?;
/// let mut gathered = Vec::new();
/// for run in Runs::new(&middle, 1..6)?.iter() {
///     gathered.push(run.slice(&data)?);
/// }
/// assert_eq!(gathered, [&b"c"[..], b"fg", b"jk"]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Runs<'a, T: Int> {
    layout: &'a dyn Slabs<T>,
    start: Num<T>,
    end: Num<T>,
    /// Lines that happen to meet in memory are one run, so there may be fewer runs than this.
    lines: usize,
}

impl<'a, T: Int> Runs<'a, T> {
    /// The runs of the elements `interval`, in O(rank × views). [Example](Self#example).
    ///
    /// # Errors
    /// If the interval is negative or reversed, or ends past the layout's last element.
    pub fn new(
        layout: &'a impl Layout<T>,
        interval: impl Into<Interval<T>>,
    ) -> Result<Self, Error> {
        let (start, end) = interval.into().within(layout.element_count().wide())?;
        Ok(Self {
            layout,
            start,
            end,
            lines: count_lines(layout, Tour::new(start, end)),
        })
    }

    /// The runs in order, in O(rank) for each line. [Example](Self#example).
    pub fn iter(&self) -> RunsIter<'a, T> {
        RunsIter {
            cursor: Cursor::new(self.layout),
            start: self.start,
            end: self.end,
            pending: None,
        }
    }
}

fn count_lines<T: Int>(layout: &dyn Slabs<T>, mut tour: Tour<T>) -> usize {
    let (mut cursor, mut lines) = (Cursor::new(layout), Num::zero());
    while let Some((start, end)) = cursor.advance(&mut tour) {
        let line_len = cursor.slab.line_len;
        lines += (end - Num::one()).over(line_len) - start.over(line_len) + Num::one();
    }
    lines.saturating_index()
}

/// The iterator of [`Runs::iter`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct RunsIter<'a, T: Int> {
    cursor: Cursor<'a, T>,
    start: Num<T>,
    end: Num<T>,
    /// A run that the next one may extend.
    pending: Option<Span<T>>,
}

impl<T: Int> Iterator for RunsIter<'_, T> {
    type Item = Span<T>;

    fn next(&mut self) -> Option<Span<T>> {
        while self.start < self.end {
            let run = self.cursor.line(self.start, self.end);
            self.start += Num::of(run.len);
            match &mut self.pending {
                None => self.pending = Some(run),
                Some(last)
                    if last.buffer == run.buffer
                        && Num::<T>::of(last.offset) + Num::of(last.len) == Num::of(run.offset) =>
                {
                    last.len = (Num::<T>::of(last.len) + Num::of(run.len)).value();
                }
                Some(_) => return self.pending.replace(run),
            }
        }
        self.pending.take()
    }
}

impl<T: Int> FusedIterator for RunsIter<'_, T> {}

into_iter!(['a, T: Int] Runs<'a, T>, RunsIter<'a, T>);
plan!([T: Int] Runs<'_, T>, [Span<T>; |runs| runs.lines]);

impl<T: Int> Entries<Span<T>> for Runs<'_, T> {
    fn fits_shorter(&self, capacity: usize) -> bool {
        self.iter().nth(capacity).is_none()
    }

    fn write_entries(&self, table: &mut [Span<T>]) -> usize {
        write_all(self, table)
    }
}
