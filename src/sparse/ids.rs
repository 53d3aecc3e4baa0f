use core::marker::PhantomData;
use core::ops::RangeInclusive;

use rand_core::Rng;

use super::Values;
use super::random::{draw_each, try_up_to};
use crate::int::positive;
use crate::num::Num;
use crate::storage::{
    Entries, List, RecordsMut, arena_layout, between, format_as_list, list, plan, record, reserve,
};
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
/// assert!(planner.arena_len() <= arena.len());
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
        Memory::<T>::words(count, count.saturating_mul(TABLE_SLOTS_PER_ID))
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
            len: Memory::<T>::words(self.count, 0),
            ids: PhantomData,
        })
    }

    /// A negative id is in two's complement, so sums and differences of ids wrap.
    fn last_offset(&self) -> Num<T> {
        Num::of(self.max).wrapping_sub(Num::of(self.min))
    }

    /// The first `count` swaps of a shuffle of the whole range. Unless the range fits the arena,
    /// positions past those are stored only once a swap has touched them.
    fn draw(&self, rng: &mut (impl Rng + ?Sized), mut words: &mut [Word]) -> Result<(), Error> {
        let (min, last_offset) = (Num::<T>::of(self.min), self.last_offset());
        let range_len = last_offset.saturating_index().saturating_add(1);
        let (stored, table_slots) = if Memory::<T>::words(range_len, 0) <= words.len() {
            (range_len, 0)
        } else {
            (self.count, self.count.wrapping_mul(TABLE_SLOTS_PER_ID))
        };
        let Memory {
            mut ids,
            mut touched,
        } = Memory::<T>::carve(&mut words, stored, table_slots);
        let mut next = min;
        ids.update_each(|id| (*id, next) = (next, next.wrapping_add(Num::one())));
        touched.fill(Touched::default());
        draw_each(self.count, |position| {
            let own = Num::of(position);
            let other = own + try_up_to(rng, last_offset - own)?;
            let displaced = ids.read(position);
            let id = match ids.get(other.saturating_index()) {
                Some(id) => {
                    ids.write(other.index(), displaced);
                    id
                }
                None => replace(&mut touched, other, displaced).unwrap_or(min.wrapping_add(other)),
            };
            ids.write(position, id);
            Some(1)
        })
    }
}

/// The hash table is at most a quarter full.
const TABLE_SLOTS_PER_ID: usize = 4;

record! {
    /// The id that a swap left at an offset into the range. Offset 0 marks a vacant slot.
    struct Touched<T> { offset, id }
}

arena_layout! {
    struct Memory<T>(stored: usize, table_slots: usize) {
        ids: [Num<T>; stored],
        touched: [Touched<T>; table_slots],
    }
}

/// Puts `id` at `offset`, which is above 0. Returns the id that an earlier swap left there.
#[inline]
fn replace<T: Int>(
    table: &mut RecordsMut<'_, Touched<T>>,
    offset: Num<T>,
    id: Num<T>,
) -> Option<Num<T>> {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    let hash = ((offset.wide() ^ offset.wide() >> 32) as u32).wrapping_mul(GOLDEN_RATIO);
    let mut position = (u64::from(hash).wrapping_mul(u64::from(table.len() as u32)) >> 32) as usize;
    loop {
        match table.get(position) {
            None => position = 0,
            Some(old) if old.offset.is_zero() || old.offset == offset => {
                table.write(position, Touched { offset, id });
                return (old.offset == offset).then_some(old.id);
            }
            Some(_) => position = position.wrapping_add(1),
        }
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
            Memory::<T>::words(first, 0),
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
