use super::{Chain, Optimum};
use crate::num::Sum;
use crate::search::{Probe, least_limit_from_below};
use crate::storage::{numbered, read, reserve, take, take_records, write};
use crate::{Arena, Error, Int, Word};

/// Finds a plan with the lowest possible peak.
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
/// assert_eq!(planner.arena_len(), arena.len());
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
        // A parent for each step, and room in the queue for every cut.
        steps
            .saturating_mul(1 + CUT_WORDS)
            .saturating_add(CUT_WORDS)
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
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Optimum<A>, Error> {
        let words = reserve(&mut arena, self.arena_len())?;
        search(self.chain.bytes, self.chain.total_bytes, words);
        let first = trace_back(words, self.chain.steps());
        Optimum::new(arena, first, &self.chain, true)
    }
}

/// A cut in the queue: the bytes kept and dropped before it, and its position.
const CUT_WORDS: usize = 6;

/// Returns the least peak. The first words are left holding, for each step, the start of the best
/// segment that ends with it.
#[inline(never)]
pub(super) fn search<B: Int>(bytes: &[B], total: Sum, mut words: &mut [Word]) -> Sum {
    let parents = take(&mut words, bytes.len());
    let queue = take_records::<u64, 3>(&mut words, bytes.len().wrapping_add(1));
    let mut probe = |limit: Sum| sweep(bytes, limit, parents, queue);
    let peak = least_limit_from_below(Sum::zero(), total, &mut probe);
    probe(peak);
    peak
}

/// Reaches each cut with the least kept bytes that `limit` allows.
///
/// A later cut has dropped no fewer bytes than an earlier one, so it can start a segment for at
/// least as long. The cuts worth starting from thus form a queue in which kept bytes rise.
fn sweep<B: Int>(
    bytes: &[B],
    limit: Sum,
    parents: &mut [Word],
    queue: &mut [[[Word; 2]; 3]],
) -> Probe {
    let (mut front, mut back) = (0usize, 1usize);
    write(queue, 0, Default::default());
    let (mut sum, mut peak, mut lowest_refused) = (Sum::zero(), Sum::zero(), Sum::new(u64::MAX));
    for (step, (&output, parent)) in numbered(bytes.iter().zip(parents)) {
        sum += Sum::of(output);
        let kept = loop {
            if front == back {
                return Probe::Needs(lowest_refused);
            }
            let [kept, dropped, [cut, _]] = read(queue, front);
            let held = sum - Sum::load(dropped);
            if held <= limit {
                (peak, *parent) = (peak.max(held), cut);
                break Sum::load(kept) + Sum::of(output);
            }
            lowest_refused = lowest_refused.min(held);
            front = front.wrapping_add(1);
        };
        while back > front && Sum::load(read(queue, back.wrapping_sub(1))[0]) >= kept {
            back = back.wrapping_sub(1);
        }
        write(
            queue,
            back,
            [
                kept.cell(),
                (sum - kept).cell(),
                Sum::of(step.wrapping_add(1)).cell(),
            ],
        );
        back = back.wrapping_add(1);
    }
    Probe::Fits(peak)
}

/// Turns the parents into segment ends that finish at word `steps`, and returns where they begin.
fn trace_back(words: &mut [Word], steps: usize) -> usize {
    let (mut first, mut end) = (steps, steps);
    while let Some(last_step) = end.checked_sub(1) {
        let start = read(words, last_step).index();
        first = first.wrapping_sub(1);
        write(words, first, Word::at(end));
        end = start;
    }
    first
}
