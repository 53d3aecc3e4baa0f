use crate::checkpoint::Score;
use crate::checkpoint::search::{Found, Mark};
use crate::storage::{
    Entries, List, Record, Records, RecordsMut, check_positions, format_as_list, list, plan,
    record, write_positions,
};
use crate::{Arena, Error, Int, Interval};

record! {
    struct Stretch { start: usize, end: usize }
}

/// The plan that [`TrainingLeastPeak`](super::TrainingLeastPeak) or
/// [`TrainingWithinBudget`](super::TrainingWithinBudget) found.
///
/// Its items are the intervals of steps to recompute, in order, and every other step is stored. Its
/// table can have any integer type that holds the number of steps.
///
/// # Example
/// ```
/// use tileplan::checkpoint::{TrainingChain, TrainingLeastPeak, TrainingStep};
/// use tileplan::{Interval, Word, prelude::*};
///
/// let steps = [TrainingStep::new(10u32, 100, 120, 7u32).saves_input(true); 3];
/// let chain = TrainingChain::new(&steps)?;
/// let arena = [Word::ZERO; TrainingLeastPeak::arena_bound(3)];
/// let plan = TrainingLeastPeak::new(chain).solve(arena)?;
/// assert_eq!((plan.peak(), plan.recompute()), (140, 14));
/// assert_eq!((plan.lower_bound(), plan.is_optimal()), (140, true));
/// assert_eq!(plan.score(), chain.score(&plan)?);
/// assert_eq!(plan.write_to(&mut [Interval::<u8>::default(); 3])?, [0..1, 1..2]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct TrainingOptimum<A> {
    pub(super) arena: A,
    pub(super) len: usize,
    pub(super) steps: usize,
    pub(super) score: Score,
    pub(super) lower_bound: u64,
    pub(super) is_optimal: bool,
}

/// Writes the plan's intervals to the front of the arena, and returns their number.
#[inline(never)]
pub(super) fn write_stretches(found: &mut Found<'_>, steps: usize) -> usize {
    let (mut len, mut start) = (0usize, 0usize);
    for position in 0..steps {
        match found.mark(position) {
            Mark::Stored => continue,
            Mark::StartsStretch => (len, start) = (len.wrapping_add(1), position),
            Mark::ContinuesStretch => {}
        }
        let end = position.wrapping_add(1);
        RecordsMut(Stretch::view_mut(found.spare))
            .write(len.wrapping_sub(1), Stretch { start, end });
    }
    len
}

impl<A: Arena> TrainingOptimum<A> {
    /// The most bytes that the plan holds at once, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn peak(&self) -> u64 {
        self.score.peak
    }

    /// The cost of the steps that the plan recomputes, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn recompute(&self) -> u64 {
        self.score.recompute
    }

    /// The peak and the recompute together, as
    /// [`TrainingChain::score`](super::TrainingChain::score) gives them, in constant time.
    /// [Example](Self#example).
    #[must_use]
    pub const fn score(&self) -> Score {
        self.score
    }

    /// A value that no plan can beat at the planner's goal, in constant time. The goal is the
    /// recompute for `TrainingWithinBudget` and the peak for `TrainingLeastPeak`.
    /// [Example](Self#example).
    #[must_use]
    pub const fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// Whether the plan reaches its [`lower_bound`](Self::lower_bound), and so is proven the best
    /// at its goal, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn is_optimal(&self) -> bool {
        self.is_optimal
    }
}

impl<A: Arena> List for &TrainingOptimum<A> {
    type Item = Interval;

    fn item_count(&self) -> usize {
        self.len
    }

    fn item(&self, position: usize) -> Interval {
        let stretches = Records(Stretch::view(self.arena.stored_words()));
        let Stretch { start, end } = stretches.read(position);
        Interval::new(start, end)
    }
}

list!(owner [A: Arena] TrainingOptimum<A>, Interval, "recomputed intervals");
format_as_list!([A: Arena] TrainingOptimum<A>);
plan!([A: Arena] TrainingOptimum<A>, for T: [Interval<T>; |plan| plan.len]);

impl<A: Arena, T: Int> Entries<Interval<T>> for TrainingOptimum<A> {
    fn check_entry_type(&self) -> Result<(), Error> {
        check_positions::<T>(self.steps)
    }

    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        write_positions(self, table)
    }
}
