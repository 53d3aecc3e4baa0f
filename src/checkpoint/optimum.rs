use super::Score;
use crate::storage::{
    Entries, List, between, check_positions, format_as_list, list, plan, read, read_or_default,
    write_positions,
};
use crate::{Arena, Error, Int, Interval};

/// The plan that [`LeastPeak`](super::LeastPeak) or [`WithinBudget`](super::WithinBudget) found.
/// Its items are the segments, and its table can have any integer type that holds the steps.
///
/// # Example
/// ```
/// use tileplan::checkpoint::{Chain, LeastPeak};
/// use tileplan::{Interval, Word, prelude::*};
///
/// let chain = Chain::new(&[3u32, 1, 3])?.costs(&[50, 60, 70])?;
/// let plan = LeastPeak::new(chain).solve([Word::ZERO; LeastPeak::arena_bound(3)])?;
/// assert_eq!((plan.peak(), plan.recompute(), plan.is_optimal()), (4, 50, true));
/// assert_eq!(plan.lower_bound(), 4);
/// assert_eq!(plan.score(), chain.score(&plan)?);
/// assert_eq!(plan.write_to(&mut [Interval::<u8>::default(); 3])?, [0..2, 2..3]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Optimum<A> {
    /// Words `first..steps` hold the ends of the segments.
    pub(super) arena: A,
    pub(super) first: usize,
    pub(super) steps: usize,
    pub(super) score: Score,
    pub(super) lower_bound: u64,
    pub(super) is_optimal: bool,
}

impl<A: Arena> Optimum<A> {
    /// The plan's [peak](Score::peak) in bytes, in constant time. [Example](Self#example).
    #[must_use]
    pub fn peak(&self) -> u64 {
        self.score.peak
    }

    /// The plan's [recompute](Score::recompute), in constant time. [Example](Self#example).
    #[must_use]
    pub fn recompute(&self) -> u64 {
        self.score.recompute
    }

    /// The peak and the recompute together, as [`Chain::score`](super::Chain::score) gives them,
    /// in constant time. [Example](Self#example).
    #[must_use]
    pub fn score(&self) -> Score {
        self.score
    }

    /// A value that no plan can beat at the planner's goal, in constant time. The goal is the
    /// recompute for `WithinBudget` and the peak for `LeastPeak`. [Example](Self#example).
    #[must_use]
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// Whether the plan reaches its [`lower_bound`](Self::lower_bound), and so is proven the best
    /// at its goal, in constant time. [Example](Self#example).
    #[must_use]
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }

    fn ends(&self) -> SegmentEnds<'_> {
        SegmentEnds(between(self.arena.stored_words(), self.first, self.steps))
    }
}

/// Free of the arena's type, so that scoring exists once.
#[derive(Clone, Copy)]
pub(super) struct SegmentEnds<'a>(pub(super) &'a [crate::Word]);

impl List for SegmentEnds<'_> {
    type Item = Interval;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn item(&self, position: usize) -> Interval {
        // Before the first end there is none to read, which gives 0.
        Interval::new(
            read_or_default(self.0, position.wrapping_sub(1)).index(),
            read(self.0, position).index(),
        )
    }
}

impl<A: Arena> List for &Optimum<A> {
    type Item = Interval;

    fn item_count(&self) -> usize {
        self.ends().item_count()
    }

    fn item(&self, position: usize) -> Interval {
        self.ends().item(position)
    }
}

list!(owner [A: Arena] Optimum<A>, Interval, "segments");
format_as_list!([A: Arena] Optimum<A>);
plan!([A: Arena] Optimum<A>, for T: [Interval<T>; |plan| plan.len()]);

impl<A: Arena, T: Int> Entries<Interval<T>> for Optimum<A> {
    fn check_entry_type(&self) -> Result<(), Error> {
        check_positions::<T>(self.steps)
    }

    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        write_positions(crate::Iter::new(self.ends()), table)
    }
}
