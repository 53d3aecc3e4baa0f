use super::optimum::SegmentEnds;
use super::{Chain, Optimum, Score};
use crate::num::Sum;
use crate::search::{Probe, least_limit_from_below};
use crate::storage::{
    Record, RecordsMut, arena_layout, between, numbered, read, record, reserve, write,
    write_if_present,
};
use crate::{Arena, Error, Int, Iter, Word};

/// Finds a plan for a [`Chain`] with the lowest possible peak.
///
/// Among such plans it does not look for the least recompute. For that, give its peak to
/// [`WithinBudget`](super::WithinBudget).
///
/// # Example
/// ```
/// use tileplan::Word;
/// use tileplan::checkpoint::{Chain, LeastPeak};
///
/// let planner = LeastPeak::new(Chain::new(&[1u32, 1, 2, 1, 2])?);
/// let mut arena = [Word::ZERO; LeastPeak::arena_bound(5)];
/// assert!(planner.arena_len() <= arena.len());
/// assert_eq!(planner.solve(&mut arena)?.peak(), 4);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct LeastPeak<'a, B, C = B> {
    chain: Chain<'a, B, C>,
}

impl LeastPeak<'_, u64> {
    /// An arena length that is enough for up to `steps` steps, whatever their types, in constant
    /// time. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(steps: usize) -> usize {
        Memory::words(steps)
    }
}

impl<'a, B: Int, C: Int> LeastPeak<'a, B, C> {
    /// Prepares to plan `chain`, in constant time. [Example](Self#example).
    pub fn new(chain: Chain<'a, B, C>) -> Self {
        Self { chain }
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        LeastPeak::arena_bound(self.chain.steps())
    }

    /// Finds the plan, in O(steps × log(total bytes)). [Example](Self#example).
    ///
    /// # Errors
    /// If the [`Arena`] is too short.
    #[inline(always)]
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Optimum<A>, Error> {
        let words = reserve(&mut arena, self.arena_len())?;
        search(self.chain.bytes, self.chain.total_bytes, words);
        let (first, score) = self.trace_back(words)?;
        Ok(Optimum {
            arena,
            first,
            steps: self.chain.steps(),
            score,
            lower_bound: score.peak,
            is_optimal: true,
        })
    }

    /// Turns the parents into segment ends that finish at word `steps`. Returns where they begin,
    /// and the plan's score.
    #[inline(never)]
    fn trace_back(&self, words: &mut [Word]) -> Result<(usize, Score), Error> {
        let steps = self.chain.steps();
        let (mut first, mut end) = (steps, steps);
        while let Some(last_step) = end.checked_sub(1) {
            let start = read(words, last_step).index();
            first = first.wrapping_sub(1);
            write(words, first, Word::at(end));
            end = start;
        }
        let ends = SegmentEnds(between(words, first, steps));
        Ok((first, self.chain.score(Iter::new(ends))?))
    }
}

record! {
    /// A cut in the queue, with the bytes kept and dropped before it.
    struct Cut { kept: Sum, dropped: Sum, position: Sum }
}

arena_layout! {
    struct Memory(steps: usize) {
        /// For each step, the start of the best segment that ends with it.
        parents: [Word; steps],
        queue: [Cut; steps.saturating_add(1)],
    }
}

/// Leaves the parents of a plan with the least peak.
#[inline(never)]
fn search<B: Int>(bytes: &[B], total: Sum, mut words: &mut [Word]) {
    let Memory::<'_> { parents, mut queue } = Memory::carve(&mut words, bytes.len());
    let mut probe = |limit| sweep::<B, { usize::MAX }>(bytes, limit, parents.0, queue.reborrow());
    let peak = least_limit_from_below(Sum::zero(), total, &mut probe);
    probe(peak);
}

/// Whether the least peak is above `budget`, as far as one pass with no arena can tell.
#[inline(never)]
pub(super) fn is_surely_above<B: Int>(bytes: &[B], budget: Sum) -> bool {
    const MASK: usize = 7;
    let mut queue = [Cut::default().store(); MASK + 1];
    let probe = sweep::<B, MASK>(bytes, budget, &mut [], RecordsMut(&mut queue));
    matches!(probe, Probe::Needs(_))
}

/// Reaches each cut with the least kept bytes that `limit` allows.
///
/// A later cut has dropped no fewer bytes than an earlier one, so it can start a segment for at
/// least as long. The cuts worth starting from thus form a queue in which kept bytes rise.
///
/// `MASK` makes the queue a ring. When that is full, two cuts merge into one that is as good as
/// both, so only [`Probe::Needs`] is then certain.
fn sweep<B: Int, const MASK: usize>(
    bytes: &[B],
    limit: Sum,
    parents: &mut [Word],
    mut queue: RecordsMut<'_, Cut>,
) -> Probe {
    let (mut front, mut back) = (0usize, 1usize);
    queue.write(0, Cut::default());
    let (mut sum, mut peak, mut lowest_refused) = (Sum::zero(), Sum::zero(), Sum::new(u64::MAX));
    for (step, &output) in numbered(bytes) {
        sum += Sum::of(output);
        let mut kept = loop {
            if front == back {
                return Probe::Needs(lowest_refused);
            }
            let cut = queue.read(front & MASK);
            let held = sum - cut.dropped;
            if held <= limit {
                peak = peak.max(held);
                write_if_present(parents, step, Word::at(cut.position.index()));
                break cut.kept + Sum::of(output);
            }
            lowest_refused = lowest_refused.min(held);
            front = front.wrapping_add(1);
        };
        let dropped = sum - kept;
        while back > front {
            let last = queue.read(back.wrapping_sub(1) & MASK).kept;
            if back.wrapping_sub(front) > MASK {
                kept = kept.min(last);
            } else if last < kept {
                break;
            }
            back = back.wrapping_sub(1);
        }
        let position = Sum::of(step.wrapping_add(1));
        queue.write(
            back & MASK,
            Cut {
                kept,
                dropped,
                position,
            },
        );
        back = back.wrapping_add(1);
    }
    Probe::Fits(peak)
}
