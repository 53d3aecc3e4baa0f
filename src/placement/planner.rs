use core::ops::ControlFlow;

use super::budget::{Budget, Progress, Report};
use super::buffer::{BufferList, check_each};
use super::bytes::highest;
use super::items::{Memory, Problem, larger};
use super::placed::Summary;
use super::{Buffer, Placed, first_fit, passes, search};
use crate::int::non_negative;
use crate::num::Sum;
use crate::storage::reserve;
use crate::{Arena, Argument, Error, Int, Word};

/// Finds offsets with the least peak, or with one that fits a capacity.
///
/// It starts from [`FirstFit`](super::FirstFit)'s placement and searches for better ones, until it
/// has proven one the best or has spent its [`effort`](Self::effort). The same buffers and effort
/// give the same offsets on every target, and more effort never gives a higher peak.
///
/// # Example
/// ```
/// use tileplan::placement::{Buffer, Placement};
/// use tileplan::{Error, Word};
///
/// let buffers = [Buffer::new(100u32, 0..2), Buffer::new(80, 1..3), Buffer::new(60, 2..4)];
/// let planner = Placement::new(&buffers)?.effort(100_000);
///
/// let mut arena = [Word::ZERO; Placement::arena_bound(3)];
/// assert!(planner.arena_len() <= arena.len());
/// assert_eq!(planner.solve(&mut arena)?.peak(), 180);
///
/// let refused = planner.capacity(179)?.solve(&mut arena).unwrap_err();
/// assert_eq!(refused, Error::OverCapacity { is_proven: true, best_peak: 180 });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Placement<'a, T = usize> {
    buffers: &'a [Buffer<T>],
    effort: u64,
    capacity: Option<Sum>,
}

const fn scratch_len(buffers: usize, effort: u64) -> usize {
    match effort {
        0 => first_fit::scratch_len(buffers),
        _ => larger(
            first_fit::scratch_len(buffers),
            search::scratch_len(buffers),
        ),
    }
}

impl Placement<'_> {
    /// The effort, unless [`effort`](Self::effort) sets another.
    pub const DEFAULT_EFFORT: u64 = 30_000_000;

    /// An arena length that is enough for up to `buffers` buffers of any type at any effort, in
    /// constant time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(buffers: usize) -> usize {
        Memory::words(buffers, scratch_len(buffers, u64::MAX))
    }
}

impl<'a, T: Int> Placement<'a, T> {
    /// Prepares to place `buffers`, in O(buffers). [Example](Self#example).
    ///
    /// # Errors
    /// If a buffer has a negative value, a reversed lifetime or an alignment of 0, or a fixed
    /// offset that is misaligned or whose end does not fit `T`. The error names the buffer.
    pub fn new(buffers: &'a [Buffer<T>]) -> Result<Self, Error> {
        check_each(buffers)?;
        Ok(Self {
            buffers,
            effort: Placement::DEFAULT_EFFORT,
            capacity: None,
        })
    }

    /// Bounds the search, in constant time. A unit of effort is one look at a buffer or at a step,
    /// one to four nanoseconds on a server. [Example](Self#example).
    ///
    /// At 0 there is no search, and the result and the arena are those of
    /// [`FirstFit`](super::FirstFit).
    pub const fn effort(mut self, effort: u64) -> Self {
        self.effort = effort;
        self
    }

    /// Stops at the first placement whose peak is at most `capacity`, and makes any other an error.
    /// It takes constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `capacity` is negative.
    pub fn capacity(mut self, capacity: impl Int) -> Result<Self, Error> {
        self.capacity = Some(Sum::new(non_negative(capacity, Argument::Capacity)?));
        Ok(self)
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        let len = self.buffers.len();
        Memory::words(len, scratch_len(len, self.effort))
    }

    /// Places the buffers, in the time of [`FirstFit`](super::FirstFit::solve) plus O(effort).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::OverCapacity`], which gives the best peak reached, up to `u64::MAX`, and says
    /// whether more effort could help. Also if fixed buffers collide, a buffer's end does not fit
    /// `T`, or the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, arena: A) -> Result<Placed<T, A>, Error> {
        self.solve_with(arena, |_| ControlFlow::Continue(()))
    }

    /// Does what [`solve`](Self::solve) does, and calls `report` after each million or so looks at
    /// a buffer, in first fit as in the search. That can show progress, feed a watchdog, or stop the
    /// planner with `Break`. It then finishes in O(n log n), with the best placement so far.
    ///
    /// With hundreds of buffers alive at once, a stop can come before the greedy rule is done. The
    /// buffers that are left are then piled on top, and [`Placed::greedy_peak`] is `None`.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    ///
    /// # Example
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::time::{Duration, Instant};
    /// use tileplan::Word;
    /// use tileplan::placement::{Buffer, Placement};
    ///
    /// let buffers = [Buffer::new(100u32, 0..2), Buffer::new(80, 1..3)];
    /// let planner = Placement::new(&buffers)?.effort(u64::MAX);
    /// let deadline = Instant::now() + Duration::from_secs(5);
    /// let placed = planner.solve_with([Word::ZERO; Placement::arena_bound(2)], |progress| {
    ///     println!("from {} to {} bytes", progress.lower_bound, progress.peak);
    ///     if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// })?;
    /// assert_eq!(placed.peak(), 180);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    pub fn solve_with<A: Arena>(
        &self,
        mut arena: A,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Placed<T, A>, Error> {
        let words = reserve(&mut arena, self.arena_len())?;
        let summary = self.place(words, &mut report)?;
        Ok(Placed::new(arena, summary))
    }

    fn place(&self, words: &mut [Word], report: Report<'_>) -> Result<Summary<T>, Error> {
        let outcome = improve(self.buffers, self.effort, self.capacity, words, report);
        let (peak, lower_bound) = match &outcome {
            Ok((problem, _)) => (problem.peak.unwrap_or(highest()), problem.lower_bound),
            Err(Error::BufferEndOverflow { .. }) => (highest(), highest()),
            Err(error) => return Err(*error),
        };
        if let Some(capacity) = self.capacity.filter(|&capacity| peak > capacity) {
            return Err(Error::OverCapacity {
                is_proven: lower_bound > capacity,
                best_peak: peak.wide(),
            });
        }
        let (problem, scratch) = outcome?;
        problem.write_result(self.buffers, scratch)
    }
}

/// Places valid buffers, in `words` of at least [`Placement::arena_bound`]. Here `capacity` only
/// stops the search, and the best placement is returned even if it is higher.
pub(crate) fn place_list<'w, T: Int>(
    buffers: &dyn BufferList<T>,
    effort: u64,
    capacity: Option<u64>,
    mut words: &'w mut [Word],
) -> Result<Placed<T, &'w mut [Word]>, Error> {
    let arena = reserve(&mut words, Placement::arena_bound(buffers.count()))?;
    let report = &mut |_| ControlFlow::Continue(());
    let (problem, scratch) = improve(buffers, effort, capacity.map(Sum::new), arena, report)?;
    let summary = problem.write_result(buffers, scratch)?;
    Ok(Placed::new(words, summary))
}

/// Runs first fit and then the search. Also returns the scratch words, for the result.
fn improve<'w, T: Int>(
    buffers: &(impl BufferList<T> + ?Sized),
    effort: u64,
    capacity: Option<Sum>,
    mut words: &'w mut [Word],
    report: Report<'_>,
) -> Result<(Problem<'w>, &'w mut [Word]), Error> {
    let len = buffers.count();
    let memory: Memory<'_> = Memory::carve(&mut words, len, scratch_len(len, effort));
    let scratch = memory.scratch.0;
    // With a capacity, the error gives a peak, which need not fit `T`.
    let limit = capacity.map_or(T::PLAN_MAX, |_| u64::MAX);
    let mut problem = Problem::load(buffers, &[], limit, memory.items, scratch)?;
    // A placement that `T` cannot hold is no reason to stop.
    let capacity = capacity.map(|capacity| capacity.min(Sum::new(T::PLAN_MAX)));
    let mut budget = Budget::new(effort, report);
    passes::run(&mut problem, capacity, Some(&mut budget), scratch);
    if !budget.is_spent() && !problem.is_settled(capacity) {
        search::run(&mut problem, capacity, &mut budget, scratch);
    }
    Ok((problem, scratch))
}
