use core::marker::PhantomData;

use rand_core::Rng;

use super::Values;
use super::random::{draw_each, permute, try_up_to};
use crate::int::{non_negative, positive};
use crate::num::{Num, Wide};
use crate::split::Grains;
use crate::storage::{
    List, RecordsMut, arena_layout, between, format_as_list, list, numbered, reserve,
    write_if_present,
};
use crate::word::Cell;
use crate::{Arena, Argument, Error, Int, Quantity, Word};

/// Lays out one sub-group's indices over buckets, among the elements of other sub-groups.
///
/// Buckets take `⌈indices / buckets⌉` indices in turn until none are left, and each bucket's splits
/// share its indices in the same way. The other sub-groups get random sizes that add up to
/// `other_elements`, the same in every bucket. Each bucket then has `splits + others` slots, in a
/// uniformly random order of its own.
///
/// # Example
/// ```
/// use rand_xoshiro::Xoshiro128PlusPlus;
/// use tileplan::{Word, rand_core::SeedableRng, sparse::Buckets};
///
/// let mut rng = Xoshiro128PlusPlus::seed_from_u64(1);
/// let mut arena = [Word::ZERO; Buckets::<u32>::arena_bound(2, 4, 3)];
/// let planner = Buckets::new(100u32, 2)?.splits(4)?.others(3, 30)?;
/// assert!(planner.arena_len() <= arena.len());
///
/// for bucket in &planner.solve(&mut rng, &mut arena)? {
///     assert_eq!(bucket.sizes.iter().sum::<u32>(), 50 + 30);
///     let own = bucket.split_slots.iter().filter_map(|slot| bucket.sizes.get(slot));
///     assert_eq!(own.sum::<u32>(), 50);
/// }
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Buckets<T> {
    indices: T,
    other_elements: T,
    buckets: usize,
    splits: usize,
    others: usize,
}

impl<T: Int> Buckets<T> {
    /// An arena length that is enough for up to these counts, in constant time.
    /// [Example](Self#example).
    #[must_use]
    pub const fn arena_bound(buckets: usize, splits: usize, others: usize) -> usize {
        Memory::<T>::words(buckets, splits, splits.saturating_add(others))
    }

    /// Prepares `buckets` buckets, with one split each and no other sub-groups, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `indices` is negative or `buckets` is 0.
    pub fn new(indices: T, buckets: usize) -> Result<Self, Error> {
        non_negative(indices, Argument::Indices)?;
        positive(buckets, Argument::Buckets)?;
        Ok(Self {
            indices,
            other_elements: T::zero(),
            buckets,
            splits: 1,
            others: 0,
        })
    }

    /// Splits each bucket's indices over this many slots, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `splits` is 0, or `splits + others` does not fit `usize`.
    pub fn splits(self, splits: usize) -> Result<Self, Error> {
        positive(splits, Argument::Splits)?;
        Self { splits, ..self }.checked()
    }

    /// Adds `others` sub-groups to each bucket, with `other_elements` between them, in constant
    /// time. [Example](Self#example).
    ///
    /// # Errors
    /// If `other_elements` is negative or has no sub-group to hold it, or `splits + others` does
    /// not fit `usize`.
    pub fn others(self, others: usize, other_elements: T) -> Result<Self, Error> {
        if non_negative(other_elements, Argument::OtherElements)? > 0 {
            positive(others, Argument::Others)?;
        }
        Self {
            others,
            other_elements,
            ..self
        }
        .checked()
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. [Example](Self#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        Self::arena_bound(self.buckets, self.splits, self.others)
    }

    /// Draws the layout, in O(buckets × slots). [Example](Self#example).
    ///
    /// # Errors
    /// If the [`Arena`] is too short, or the generator is stuck.
    pub fn solve<A: Arena>(
        &self,
        rng: &mut (impl Rng + ?Sized),
        mut arena: A,
    ) -> Result<SolvedBuckets<T, A>, Error> {
        self.draw(rng, reserve(&mut arena, self.arena_len())?)?;
        Ok(SolvedBuckets {
            arena,
            buckets: self.buckets,
            splits: self.splits,
            slots: self.slots(),
            sizes: PhantomData,
        })
    }

    fn checked(self) -> Result<Self, Error> {
        self.splits
            .checked_add(self.others)
            .map(|_| self)
            .ok_or(Error::Overflow(Quantity::Slots))
    }

    fn slots(&self) -> usize {
        self.splits.wrapping_add(self.others)
    }

    fn draw(&self, rng: &mut (impl Rng + ?Sized), mut words: &mut [Word]) -> Result<(), Error> {
        let (splits, slots) = (self.splits, self.slots());
        let Memory {
            mut rows,
            mut sizes,
            order,
        } = Memory::<T>::carve(&mut words, self.buckets, splits, slots);
        draw_other_sizes(
            rng,
            Num::of(self.other_elements),
            sizes.between(splits, slots),
        )?;

        let buckets =
            Grains::<T>::in_turn(Wide::new(self.indices.into_wide()), Wide::ONE, self.buckets);
        let mut split_indices = None;
        for bucket in 0..self.buckets {
            let (start, end) = buckets.bounds(bucket);
            let indices = end.minus(start);
            if split_indices.replace(indices) != Some(indices) {
                let parts = Grains::in_turn(indices, Wide::ONE, splits);
                for split in 0..splits {
                    let (start, end) = parts.bounds(split);
                    sizes.write(split, end.minus(start).num());
                }
            }
            permute(rng, order.0)?;
            let row = Row::<T>::carve(&mut rows.0, splits, slots);
            // Every slot is noted, but only a split's is kept: a branch here could not be predicted.
            let mut found = 0usize;
            for (slot, (size, holder)) in numbered(row.sizes.0.iter_mut().zip(&*order.0)) {
                *size = sizes.read(holder.index()).cell();
                write_if_present(row.split_slots.0, found, Word::at(slot));
                found = found.wrapping_add(usize::from(holder.index() < splits));
            }
        }
        Ok(())
    }
}

arena_layout! {
    /// One bucket.
    struct Row<T>(splits: usize, slots: usize) {
        sizes: [Num<T>; slots],
        split_slots: [usize; splits],
    }
}

arena_layout! {
    struct Memory<T>(buckets: usize, splits: usize, slots: usize) {
        rows: [Word; Row::<T>::words(splits, slots).saturating_mul(buckets)],
        /// The splits' sizes and then the other sub-groups', before they are shuffled.
        sizes: [Num<T>; slots],
        order: [usize; slots],
    }
}

/// Random weights, scaled down to add up to `total`.
fn draw_other_sizes<T: Int>(
    rng: &mut (impl Rng + ?Sized),
    total: Num<T>,
    mut sizes: RecordsMut<'_, Num<T>>,
) -> Result<(), Error> {
    if total.is_zero() {
        sizes.fill(Num::zero());
        return Ok(());
    }
    let mut sum = 0u128;
    draw_each(sizes.len(), |position| {
        let weight = try_up_to(rng, total - Num::one())? + Num::one();
        sum = sum.wrapping_add(weight.wide().into());
        sizes.write(position, weight);
        Some(1)
    })?;
    let mut left = total;
    sizes.update_each(|size| {
        let scaled = if T::PLAN_BITS <= 32 {
            size.wide()
                .wrapping_mul(total.wide())
                .checked_div(sum as u64)
        } else {
            u128::from(size.wide())
                .wrapping_mul(total.wide().into())
                .checked_div(sum)
                .map(|scaled| scaled as u64)
        };
        *size = Num::new(scaled.unwrap_or(0));
        left -= *size;
    });
    // Each size lost less than 1, so one round hands out all that is left.
    sizes
        .between(0, left.index())
        .update_each(|size| *size += Num::one());
    Ok(())
}

/// One bucket of a [`SolvedBuckets`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Bucket<'a, T: Int> {
    /// The number of elements in each slot.
    pub sizes: Values<'a, T>,
    /// The slots that hold the processed sub-group's splits, in ascending order.
    pub split_slots: Values<'a, usize>,
}

/// The layout that [`Buckets`] drew. Its items are the buckets. [Example](Buckets#example).
#[derive(Clone)]
#[must_use]
pub struct SolvedBuckets<T, A> {
    arena: A,
    buckets: usize,
    splits: usize,
    slots: usize,
    sizes: PhantomData<T>,
}

impl<'a, T: Int, A: Arena> List for &'a SolvedBuckets<T, A> {
    type Item = Bucket<'a, T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.buckets
    }

    #[inline]
    fn item(&self, position: usize) -> Bucket<'a, T> {
        let words = self.arena.stored_words();
        let start = position.wrapping_mul(Row::<T>::words(self.splits, self.slots));
        let row = Row::<T, _>::carve(
            &mut between(words, start, words.len()),
            self.splits,
            self.slots,
        );
        Bucket {
            sizes: Values::in_cells(Cell::flatten(row.sizes.0)),
            split_slots: Values::in_words(row.split_slots.0),
        }
    }
}

list!(owner [T: Int, A: Arena] SolvedBuckets<T, A>, Bucket<'_, T>, "buckets");
format_as_list!([T: Int, A: Arena] SolvedBuckets<T, A>, T);
