use super::buffer::BufferList;
use super::items::Problem;
use crate::num::Num;
use crate::storage::{List, Records, arena_layout, format_as_list, list, plan_of_items, record};
use crate::{Arena, Error, Int, Interval, Word};

record! {
    struct Bytes<T> { start, end }
}

arena_layout! {
    /// The front of the arena, once a planner is done.
    struct Solved<T>(buffers: usize) {
        buffers: [Bytes<T>; buffers],
    }
}

/// The scratch words that [`Problem::write_result`] needs, in any type.
pub(super) const fn scratch_len(buffers: usize) -> usize {
    Solved::<u64>::words(buffers)
}

#[derive(Clone, Copy)]
pub(super) struct Summary<T> {
    buffers: usize,
    peak: T,
    max_live: T,
    lower_bound: T,
    greedy_peak: Option<T>,
}

impl Problem<'_> {
    /// Writes each buffer's bytes, in the caller's order and type.
    #[inline(never)]
    pub(super) fn write_result<T: Int>(
        &self,
        buffers: &(impl BufferList<T> + ?Sized),
        mut scratch: &mut [Word],
    ) -> Result<Summary<T>, Error> {
        let too_high = |buffer| Error::BufferEndOverflow { buffer };
        let peak = self.peak.map_err(too_high)?;
        let mut solved = Solved::<T>::carve(&mut scratch, buffers.count()).buffers;
        for position in 0..buffers.count() {
            let buffer = buffers.buffer(position);
            let start = Num::of(buffer.fixed_offset().unwrap_or_default());
            let end = start + Num::of(buffer.size());
            solved.write(position, Bytes { start, end });
        }
        for item in self.items.shared().iter() {
            if item.end().wide() > T::PLAN_MAX {
                return Err(too_high(item.buffer));
            }
            let (start, end) = (Num::new(item.offset.wide()), Num::new(item.end().wide()));
            solved.write(item.buffer, Bytes { start, end });
        }
        let greedy_peak = self.greedy_peak.map(Num::wide);
        Ok(Summary {
            buffers: buffers.count(),
            peak: T::from_wide(peak.wide()),
            max_live: T::from_wide(self.max_live.wide()),
            lower_bound: T::from_wide(self.lower_bound.wide()),
            greedy_peak: greedy_peak
                .filter(|&peak| peak <= T::PLAN_MAX)
                .map(T::from_wide),
        })
    }
}

/// Where each buffer lies. Its items are the buffers' bytes, in the order of the caller's list.
///
/// # Example
/// ```
/// use tileplan::placement::{Buffer, Placement};
/// use tileplan::{Interval, Word, prelude::*};
///
/// // A chain: each step reads one buffer and writes the next.
/// let chain = [(3u32, 0..2), (2, 1..3), (2, 2..4), (4, 3..5)];
/// let buffers = chain.map(|(size, steps)| Buffer::new(size, steps));
/// let placed = Placement::new(&buffers)?.solve([Word::ZERO; Placement::arena_bound(4)])?;
///
/// assert_eq!((placed.peak(), placed.greedy_peak()), (6, Some(8)));
/// assert_eq!((placed.max_live(), placed.lower_bound(), placed.is_optimal()), (6, 6, true));
/// assert_eq!((placed.bytes(1)?, placed.offset(1)), (Interval::new(3, 5), Some(3)));
/// assert_eq!(placed.offsets().write_to(&mut [0; 4])?, [0, 3, 0, 2]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Placed<T, A> {
    arena: A,
    summary: Summary<T>,
}

/// Each of these takes constant time, and is in the [example](Self#example).
impl<T: Int, A: Arena> Placed<T, A> {
    pub(super) fn new(arena: A, summary: Summary<T>) -> Self {
        Self { arena, summary }
    }

    /// The highest end of any buffer, which is the memory to set aside.
    #[must_use]
    pub const fn peak(&self) -> T {
        self.summary.peak
    }

    /// The most bytes that are alive at once. No peak can be lower, and some lists need more.
    #[must_use]
    pub const fn max_live(&self) -> T {
        self.summary.max_live
    }

    /// A peak that no placement can beat. It is [`max_live`](Self::max_live), or more where
    /// alignments, fixed offsets or the search rule that out.
    #[must_use]
    pub const fn lower_bound(&self) -> T {
        self.summary.lower_bound
    }

    /// Whether the peak is proven the least. If not, it may still be.
    #[must_use]
    pub fn is_optimal(&self) -> bool {
        self.summary.peak == self.summary.lower_bound
    }

    /// The peak of TensorFlow Lite Micro's rule, which takes the largest buffer first and the later
    /// one on ties, each at the lowest offset that fits.
    ///
    /// That interpreter first rounds every size up to a multiple of 16, so this equals its own
    /// figure only if your sizes are rounded in the same way. It is `None` if it does not fit `T`,
    /// or if the planner was [stopped](super::Placement::solve_with) before it knew.
    #[must_use]
    pub const fn greedy_peak(&self) -> Option<T> {
        self.summary.greedy_peak
    }

    /// The bytes of a buffer, as [`get`](Self::get) gives them, for use with `?`.
    ///
    /// # Errors
    /// If the list has no such buffer.
    pub fn bytes(&self, buffer: usize) -> Result<Interval<T>, Error> {
        self.get(buffer).ok_or(Error::NoSuchBuffer { buffer })
    }

    /// Where a buffer starts, or `None` past the last buffer.
    #[must_use]
    pub fn offset(&self, buffer: usize) -> Option<T> {
        self.offsets().get(buffer)
    }

    /// Where each buffer starts.
    pub fn offsets(&self) -> Offsets<'_, T> {
        Offsets(self.records())
    }

    fn records(&self) -> Records<'_, Bytes<T>> {
        Solved::<T, _>::carve(&mut self.arena.stored_words(), self.summary.buffers).buffers
    }
}

impl<T: Int, A: Arena> List for &Placed<T, A> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.summary.buffers
    }

    #[inline]
    fn item(&self, position: usize) -> Interval<T> {
        let bytes = self.records().read(position);
        Interval::between(bytes.start, bytes.end)
    }
}

list!(owner [T: Int, A: Arena] Placed<T, A>, Interval<T>, "buffers");
format_as_list!([T: Int, A: Arena] Placed<T, A>, T);
plan_of_items!([T: Int, A: Arena] Placed<T, A>, Interval<T>);

/// The offsets of a [`Placed`], in the order of the caller's list. [Example](Placed#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct Offsets<'a, T: Int>(Records<'a, Bytes<T>>);

impl<T: Int> List for Offsets<'_, T> {
    type Item = T;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn item(&self, position: usize) -> T {
        self.0.read(position).start.value()
    }
}

list!(view ['a, T: Int] Offsets<'a, T>, T, "offsets");
format_as_list!([T: Int] Offsets<'_, T>, T);
plan_of_items!([T: Int] Offsets<'_, T>, T);
