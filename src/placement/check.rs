use super::Buffer;
use super::buffer::check_each;
use super::items::{Memory, Problem, scratch_len};
use crate::storage::{numbered, reserve};
use crate::{Arena, Argument, Error, Int};

/// Checks offsets that come from elsewhere, such as a model's file, and gives their peak.
///
/// # Example
/// ```
/// use tileplan::placement::{Buffer, PlacementCheck};
/// use tileplan::{Error, Word};
///
/// let buffers = [Buffer::new(100u32, 0..2), Buffer::new(80, 1..3), Buffer::new(60, 2..4)];
/// let mut arena = [Word::ZERO; PlacementCheck::arena_bound(3)];
///
/// let check = PlacementCheck::new(&buffers, &[80, 0, 80])?;
/// assert!(check.arena_len() <= arena.len());
/// assert_eq!(check.solve(&mut arena), Ok(180));
///
/// let check = PlacementCheck::new(&buffers, &[80, 0, 79])?;
/// assert_eq!(check.solve(&mut arena), Err(Error::BuffersCollide { first: 1, second: 2 }));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct PlacementCheck<'a, T = usize> {
    buffers: &'a [Buffer<T>],
    offsets: &'a [T],
}

impl PlacementCheck<'_> {
    /// An arena length that is enough for up to `buffers` buffers of any type, in constant time.
    /// [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(buffers: usize) -> usize {
        Memory::words(buffers, scratch_len(buffers))
    }
}

impl<'a, T: Int> PlacementCheck<'a, T> {
    /// Checks each buffer against its own offset, in O(buffers). [Example](Self#example).
    ///
    /// # Errors
    /// As for [`Placement::new`](super::Placement::new), or if the lists differ in length. Also if
    /// an offset is negative, misaligned or not the fixed one, or an end does not fit `T`.
    pub fn new(buffers: &'a [Buffer<T>], offsets: &'a [T]) -> Result<Self, Error> {
        check_each(buffers)?;
        if offsets.len() != buffers.len() {
            return Err(Error::WrongLen {
                argument: Argument::Offsets,
                expected: buffers.len() as u64,
            });
        }
        for (position, (buffer, &offset)) in numbered(buffers.iter().zip(offsets)) {
            buffer.check_at(offset, position)?;
            if buffer.fixed_offset().is_some_and(|fixed| fixed != offset) {
                return Err(Error::BufferMoved { buffer: position });
            }
        }
        Ok(Self { buffers, offsets })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        PlacementCheck::arena_bound(self.buffers.len())
    }

    /// Looks for collisions and returns the peak. That takes O(n log² n) for n buffers.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::BuffersCollide`], which names a pair, or if the [`Arena`] is too short.
    pub fn solve(&self, mut arena: impl Arena) -> Result<T, Error> {
        let len = self.buffers.len();
        let mut words = reserve(&mut arena, self.arena_len())?;
        let memory: Memory<'_> = Memory::carve(&mut words, len, scratch_len(len));
        let problem = Problem::load(
            self.buffers,
            self.offsets,
            T::PLAN_MAX,
            memory.items,
            memory.scratch.0,
        )?;
        Ok(T::from_wide(problem.forced_peak.wide()))
    }
}
