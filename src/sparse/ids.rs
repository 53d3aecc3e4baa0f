use core::marker::PhantomData;
use core::mem;
use core::ops::RangeInclusive;

use rand_core::Rng;

use super::Values;
use super::random::{draw_each, try_up_to};
use crate::int::positive;
use crate::num::Num;
use crate::storage::{
    Entries, List, between, format_as_list, list, numbered, plan, read, reserve, take, words_for,
    write,
};
use crate::word::Cell;
use crate::{Arena, Argument, Error, Int, Word};

/// Draws distinct sub-group ids from a range: uniformly, and in random order.
///
/// Time and memory follow the number of ids, whatever the size of the range. Ids may be negative.
///
/// # Example
/// ```
/// use rand_xoshiro::Xoshiro128PlusPlus;
/// use tileplan::{Word, prelude::*, rand_core::SeedableRng, sparse::Ids};
///
/// let mut rng = Xoshiro128PlusPlus::seed_from_u64(1);
/// let mut arena = [Word::ZERO; Ids::<u64>::arena_bound(8)];
/// let planner = Ids::new(8, 0..=u64::MAX)?;
/// assert_eq!(planner.arena_len(), arena.len());
///
/// let ids = planner.solve(&mut rng, &mut arena)?;
/// assert_eq!(ids.others().len(), 7);
/// assert!(ids.others().iter().all(|id| id != ids.processed()));
/// assert_eq!(ids.write_to(&mut [0; 8])?[0], ids.processed());
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Ids<T> {
    count: usize,
    min: T,
    max: T,
}

impl<T: Int> Ids<T> {
    /// An arena length that is enough for up to `count` ids, in constant time.
    /// [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(count: usize) -> usize {
        // The ids, and a hash table of pairs that is at most a quarter full.
        words_for::<T>(count, 9)
    }

    /// Prepares to draw `count` ids from `range`, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `count` is 0 or more than the range holds, or the range is reversed.
    pub fn new(count: usize, range: RangeInclusive<T>) -> Result<Self, Error> {
        let others = positive(count, Argument::Count)?.wrapping_sub(1);
        if range.is_empty() {
            return Err(Error::Reversed(Argument::Range));
        }
        let (min, max) = range.into_inner();
        let ids = Self { count, min, max };
        if others > ids.last_offset().wide() {
            return Err(Error::TooManyIds {
                available: ids.last_offset().wide().wrapping_add(1),
            });
        }
        Ok(ids)
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        Self::arena_bound(self.count)
    }

    /// Draws the ids, in expected O(count). [Example](Self#example).
    ///
    /// # Errors
    /// If the [`Arena`] is too short, or the generator is stuck.
    pub fn solve<A: Arena>(
        &self,
        rng: &mut (impl Rng + ?Sized),
        mut arena: A,
    ) -> Result<SolvedIds<T, A>, Error> {
        self.draw(rng, reserve(&mut arena, self.arena_len())?)?;
        Ok(SolvedIds {
            arena,
            len: words_for::<T>(self.count, 1),
            ids: PhantomData,
        })
    }

    fn last_offset(&self) -> Num<T> {
        Num::of(self.max) - Num::of(self.min)
    }

    /// The first `count` swaps of a shuffle of the whole range. Unless the range fits the arena,
    /// positions past those are stored only once a swap has touched them.
    fn draw(&self, rng: &mut (impl Rng + ?Sized), words: &mut [Word]) -> Result<(), Error> {
        let (min, last_offset) = (Num::<T>::of(self.min), self.last_offset());
        let mut cells = T::PlanCell::view_mut(words);
        let range_len = last_offset.saturating_index().saturating_add(1);
        let is_dense = range_len <= cells.len();
        let ids = take(&mut cells, if is_dense { range_len } else { self.count });
        for (position, id) in numbered(&mut *ids) {
            *id = (min + Num::of(position)).cell();
        }
        let (touched, _) = take(&mut cells, if is_dense { 0 } else { usize::MAX }).as_chunks_mut();
        touched.fill(Default::default());
        draw_each(self.count, |position| {
            let offset = Num::of(position);
            let (other, displaced) = (
                offset + try_up_to(rng, last_offset - offset)?,
                read(ids, position),
            );
            let slot = ids
                .get_mut(other.saturating_index())
                .or_else(|| find(touched, other, min));
            if let Some(id) = slot.map(|slot| mem::replace(slot, displaced)) {
                write(ids, position, id);
            }
            Some(1)
        })
    }
}

/// The id at `offset`, which is above 0, in a table of offsets and ids where offset 0 means vacant.
#[inline]
fn find<T: Int>(
    touched: &mut [[T::PlanCell; 2]],
    offset: Num<T>,
    min: Num<T>,
) -> Option<&mut T::PlanCell> {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    let hash = ((offset.wide() ^ offset.wide() >> 32) as u32).wrapping_mul(GOLDEN_RATIO);
    let mut position =
        (u64::from(hash).wrapping_mul(u64::from(touched.len() as u32)) >> 32) as usize;
    loop {
        let Some(&[key, _]) = touched.get(position) else {
            position = 0;
            continue;
        };
        if key.decode() == 0 {
            write(touched, position, [offset.cell(), (min + offset).cell()]);
        } else if Num::load(key) != offset {
            position = position.wrapping_add(1);
            continue;
        }
        return touched.get_mut(position).map(|[_, id]| id);
    }
}

/// The ids that [`Ids`] drew. Its items are all of them, the processed one first.
#[derive(Clone)]
#[must_use]
pub struct SolvedIds<T, A> {
    arena: A,
    len: usize,
    ids: PhantomData<T>,
}

impl<T: Int, A: Arena> SolvedIds<T, A> {
    /// The id of the sub-group that is processed, in constant time. [Example](Ids#example).
    #[must_use]
    pub fn processed(&self) -> T {
        self.item(0)
    }

    /// The ids of the other sub-groups, in constant time. [Example](Ids#example).
    pub fn others(&self) -> Values<'_, T> {
        self.starting_at(1)
    }

    fn starting_at(&self, first: usize) -> Values<'_, T> {
        Values::in_cells(between(
            self.arena.stored_words(),
            words_for::<T>(first, 1),
            self.len,
        ))
    }
}

impl<T: Int, A: Arena> List for &SolvedIds<T, A> {
    type Item = T;

    #[inline]
    fn item_count(&self) -> usize {
        self.starting_at(0).item_count()
    }

    #[inline]
    fn item(&self, position: usize) -> T {
        self.starting_at(0).item(position)
    }
}

list!(owner [T: Int, A: Arena] SolvedIds<T, A>, T, "ids");
format_as_list!([T: Int, A: Arena] SolvedIds<T, A>, T);
plan!([T: Int, A: Arena] SolvedIds<T, A>, [T; |ids| ids.len()]);

impl<T: Int, A: Arena> Entries<T> for SolvedIds<T, A> {
    fn write_entries(&self, table: &mut [T]) -> usize {
        self.starting_at(0).write_entries(table)
    }
}
