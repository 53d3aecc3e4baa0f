use core::iter::FusedIterator;

use super::cursor::{Cursor, Tour};
use super::{Layout, Slabs, Span};
use crate::num::{Num, Sum};
use crate::search::{Probe, least_limit};
use crate::storage::{Entries, into_iter, plan, write_all};
use crate::{Error, Int, Interval};

/// The memory of an interval of elements, as runs of consecutive addresses in element order.
///
/// Copying the runs one after another gathers the elements. Use it when the processor does the
/// copying, when the layout is a [`Concat`](super::Concat), or when the elements are an interval
/// that is not a block. To copy one view to another with a DMA engine, use
/// [`transfer`](crate::transfer), which covers many runs with one strided descriptor.
///
/// It sorts nothing and needs no arena. Its [`table_len`](crate::Plan::table_len) is the number of
/// [lines](crate::regions#sizing-an-arena) that the interval touches. Lines that happen to meet in
/// memory are joined, so there can be fewer runs than that.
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
///
/// `last` reads only the last run. `count` takes O(rank × views), and `nth` takes that for each bit
/// of the interval's length. Those two read every line instead if neighbouring views of a
/// [`Concat`](super::Concat) are in the same buffer.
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

/// Reading this many runs takes about as long as a search for one.
const FEW_RUNS: usize = 64;

impl<T: Int> RunsIter<'_, T> {
    /// The first element of the next run.
    fn front(&self) -> Num<T> {
        self.start - Num::of(self.pending.unwrap_or_default().len)
    }

    /// How many runs are left before `end`. [`views_never_meet`] must hold.
    fn runs_before(&self, end: Num<T>) -> Num<T> {
        let (mut cursor, mut tour) = (self.cursor, Tour::new(self.front(), end));
        let mut runs = Num::zero();
        while let Some((start, end)) = cursor.advance(&mut tour) {
            runs += cursor.slab.count_runs(start, end);
        }
        runs
    }

    fn walk_to(&mut self, skipped: usize) -> Option<Span<T>> {
        for _ in 0..skipped {
            self.next()?;
        }
        self.next()
    }
}

/// Whether each view is in another buffer than the next, so that no run spans two of them.
fn views_never_meet<T: Int>(layout: &dyn Slabs<T>) -> bool {
    let (mut cursor, mut row) = (
        Cursor::new(layout),
        Tour::new(Num::zero(), layout.row_len()),
    );
    let (mut first, mut before) = (None, None);
    while cursor.advance(&mut row).is_some() {
        let buffer = cursor.slab.buffer;
        if before.replace(buffer) == Some(buffer) {
            return false;
        }
        first = first.or(before);
    }
    first != before || layout.row_len() == layout.element_count()
}

#[inline]
fn joined<T: Int>(first: Span<T>, second: Span<T>) -> Option<Span<T>> {
    let (offset, len) = (Num::<T>::of(first.offset), Num::<T>::of(first.len));
    (first.buffer == second.buffer && offset + len == Num::of(second.offset)).then(|| Span {
        len: (len + Num::of(second.len)).value(),
        ..first
    })
}

impl<T: Int> Iterator for RunsIter<'_, T> {
    type Item = Span<T>;

    fn next(&mut self) -> Option<Span<T>> {
        while self.start < self.end {
            let line = self.cursor.line(self.start, self.end);
            self.start += Num::of(line.len);
            match &mut self.pending {
                None => self.pending = Some(line),
                Some(run) => match joined(*run, line) {
                    Some(longer) => *run = longer,
                    None => return self.pending.replace(line),
                },
            }
        }
        self.pending.take()
    }

    fn nth(&mut self, skipped: usize) -> Option<Span<T>> {
        if skipped < FEW_RUNS || !views_never_meet(self.cursor.layout) {
            return self.walk_to(skipped);
        }
        let (front, end) = (Sum::new(self.front().wide()), Sum::new(self.end.wide()));
        let start = least_limit(front, end, &mut |element| {
            let next = element + Sum::one();
            if self.runs_before(Num::new(next.wide())).wide() > skipped as u64 {
                Probe::Fits(element)
            } else {
                Probe::Needs(next)
            }
        });
        (self.start, self.pending) = (Num::new(start.wide()), None);
        self.next()
    }

    fn count(self) -> usize {
        if views_never_meet(self.cursor.layout) {
            return self.runs_before(self.end).saturating_index();
        }
        self.fold(0, |runs, _| runs.saturating_add(1))
    }

    fn last(mut self) -> Option<Span<T>> {
        let (front, mut run) = (self.front(), None);
        while front < self.end {
            let start = self.cursor.line_start(self.end - Num::one()).max(front);
            let line = self.cursor.line(start, self.end);
            let Some(longer) = run.map_or(Some(line), |run| joined(line, run)) else {
                break;
            };
            (run, self.end) = (Some(longer), start);
        }
        run
    }
}

impl<T: Int> FusedIterator for RunsIter<'_, T> {}

into_iter!(['a, T: Int] Runs<'a, T>, RunsIter<'a, T>);
plan!([T: Int] Runs<'_, T>, [Span<T>; |runs| runs.lines]);

impl<T: Int> Entries<Span<T>> for Runs<'_, T> {
    fn fits_shorter(&self, capacity: usize) -> bool {
        self.iter().walk_to(capacity).is_none()
    }

    fn write_entries(&self, table: &mut [Span<T>]) -> usize {
        write_all(self, table)
    }
}
