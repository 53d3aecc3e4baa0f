use super::buffer::check_each;
use super::items::{self, Memory, Problem, larger};
use super::{Buffer, Placed, passes, placed};
use crate::storage::reserve;
use crate::{Arena, Error, Int};

/// Places buffers without a search: [`Placement`](super::Placement) at its lowest effort, in less
/// code and a smaller arena.
///
/// Each buffer in turn takes the lowest gap that holds it. The planner tries four orders of the
/// buffers and keeps the best. The first order is TensorFlow Lite Micro's. It is the only one tried
/// if over 2²⁸ pairs of buffers are alive together, as when 23,200 are alive at once.
///
/// # Example
/// ```
/// use tileplan::Word;
/// use tileplan::placement::{Buffer, FirstFit};
///
/// let buffers = [Buffer::new(100u32, 0..2), Buffer::new(80, 1..3), Buffer::new(60, 2..4)];
/// let planner = FirstFit::new(&buffers)?;
///
/// let mut arena = [Word::ZERO; FirstFit::arena_bound(3)];
/// assert!(planner.arena_len() <= arena.len());
/// let placed = planner.solve(&mut arena)?;
/// assert!(placed.iter().eq([0..100, 100..180, 0..60]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct FirstFit<'a, T = usize> {
    buffers: &'a [Buffer<T>],
}

pub(super) const fn scratch_len(buffers: usize) -> usize {
    let stages = larger(items::scratch_len(buffers), passes::scratch_len(buffers));
    larger(stages, placed::scratch_len(buffers))
}

impl FirstFit<'_> {
    /// An arena length that is enough for up to `buffers` buffers of any type, in constant time. It
    /// is 19 words for each. [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(buffers: usize) -> usize {
        Memory::words(buffers, scratch_len(buffers))
    }
}

impl<'a, T: Int> FirstFit<'a, T> {
    /// Prepares to place `buffers`, in O(buffers). [Example](Self#example).
    ///
    /// # Errors
    /// As for [`Placement::new`](super::Placement::new).
    pub fn new(buffers: &'a [Buffer<T>]) -> Result<Self, Error> {
        check_each(buffers)?;
        Ok(Self { buffers })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        FirstFit::arena_bound(self.buffers.len())
    }

    /// Places the buffers. That takes O(n log n) for n buffers if few are alive at once, and
    /// O(n²) if most are, or O(n² log n) on a 32-bit target. [Example](Self#example).
    ///
    /// # Errors
    /// If fixed buffers collide, a buffer's end does not fit `T`, or the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Placed<T, A>, Error> {
        let len = self.buffers.len();
        let mut words = reserve(&mut arena, self.arena_len())?;
        let memory: Memory<'_> = Memory::carve(&mut words, len, scratch_len(len));
        let scratch = memory.scratch.0;
        let mut problem = Problem::load(self.buffers, &[], T::PLAN_MAX, memory.items, scratch)?;
        passes::run(&mut problem, None, None, scratch);
        let summary = problem.write_result(self.buffers, scratch)?;
        Ok(Placed::new(arena, summary))
    }
}
