use super::Grains;
use crate::int::{non_negative, positive};
use crate::num::Wide;
use crate::storage::{List, into_iter, list, plan_of_items};
use crate::{Argument, Error, Int, Interval, Iter, Quantity};

/// Deals grains of items round the parts, as ScaLAPACK's block-cyclic distribution does.
///
/// Item `i` belongs to part `(⌊i / grain⌋ + first_part) % parts`. Every part thus has items from
/// the whole range, which evens out work that grows along it, such as the rows of a triangular
/// matrix. A part keeps its items packed in order, and an item's place there is its *local index*.
///
/// A part has many intervals, so this is not a [`Split`](super::Split). It needs no table either:
/// every method takes constant time, and it is a [`Mapping`](crate::regions::Mapping) as it is.
///
/// # Example
/// ```
/// use tileplan::split::Cyclic;
///
/// let split = Cyclic::new(11u32, 2)?.grain(3)?.first_part(1);
/// assert!(split.iter().map(|part| part.count()).eq([5, 6]));
/// assert_eq!((split.owner(10), split.local_index(10)), (Some(0), Some(4)));
///
/// let part = split.get(0).unwrap();
/// assert!(part.intervals()?.iter().eq([3..6, 9..11]));
/// assert_eq!(part.item(4), Some(10));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Cyclic<T> {
    grains: Grains<T>,
    parts: usize,
    /// Below `parts`.
    first_part: usize,
}

impl<T: Int> Cyclic<T> {
    /// Deals `items` one at a time, starting with part 0.
    ///
    /// # Errors
    /// If `items` is negative or `parts` is 0.
    #[inline]
    pub fn new(items: T, parts: usize) -> Result<Self, Error> {
        let items = Wide::new(non_negative(items, Argument::Items)?);
        positive(parts, Argument::Parts)?;
        Ok(Self {
            grains: Grains::new(items, Wide::ONE),
            parts,
            first_part: 0,
        })
    }

    /// Deals `grain` items at a time. ScaLAPACK calls this the block size.
    ///
    /// # Errors
    /// If `grain` is not positive.
    #[inline]
    #[doc(alias = "block")]
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        let grain = Wide::new(positive(grain, Argument::Grain)?);
        Ok(Self {
            grains: Grains::new(self.grains.items, grain),
            ..self
        })
    }

    /// Gives the first grain to part `first_part % parts`.
    #[inline]
    pub const fn first_part(self, first_part: usize) -> Self {
        let (_, first_part) = Wide::<T>::count(first_part).div_rem(Wide::count(self.parts));
        Self {
            first_part: first_part.index(),
            ..self
        }
    }

    /// The number of items.
    #[inline]
    #[must_use]
    pub fn items(&self) -> T {
        self.grains.items.value()
    }

    /// The number of parts, idle ones included.
    #[inline]
    #[must_use]
    pub const fn parts(&self) -> usize {
        self.parts
    }

    /// The items of `part`, or `None` past the last part.
    #[inline]
    #[must_use]
    pub fn get(&self, part: usize) -> Option<CyclicPart<T>> {
        self.iter().nth(part)
    }

    /// The parts in order.
    #[inline]
    pub fn iter(&self) -> Iter<Self> {
        Iter::new(*self)
    }

    /// The part that holds `item`, or `None` if there is no such item.
    #[inline]
    #[must_use]
    pub fn owner(&self, item: T) -> Option<usize> {
        let (grain, _) = self.locate(item)?;
        let turn = grain.div_rem(Wide::count(self.parts)).1.index();
        let until_wrap = self.parts.wrapping_sub(self.first_part);
        Some(
            turn.checked_sub(until_wrap)
                .unwrap_or(turn.wrapping_add(self.first_part)),
        )
    }

    /// The place of `item` among the items of its owner, or `None` if there is no such item.
    #[inline]
    #[must_use]
    pub fn local_index(&self, item: T) -> Option<T> {
        let (grain, offset) = self.locate(item)?;
        let round = grain.over(Wide::count(self.parts));
        Some(round.times(self.grains.size).plus(offset).value())
    }

    /// An item's grain, and its offset in that.
    #[inline]
    fn locate(&self, item: T) -> Option<(Wide<T>, Wide<T>)> {
        (T::zero() <= item && item < self.items())
            .then(|| Wide::new(item.into_wide()).div_rem(self.grains.size))
    }
}

impl<T: Int> List for Cyclic<T> {
    type Item = CyclicPart<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.parts
    }

    #[inline]
    fn item(&self, part: usize) -> CyclicPart<T> {
        let (turn, has_wrapped) = part.overflowing_sub(self.first_part);
        let turn = Wide::count(turn.wrapping_add(if has_wrapped { self.parts } else { 0 }));
        let (count, period) = (self.grains.count, Wide::count(self.parts));
        CyclicPart {
            grains: self.grains,
            first_grain: turn,
            period,
            rounds: count.minus(turn.min(count)).over_rounding_up(period),
        }
    }
}

into_iter!([T: Int] Cyclic<T>, Iter<Cyclic<T>>);

/// The items of one part of a [`Cyclic`] split. Every method takes constant time, and is in that
/// type's [example](Cyclic#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct CyclicPart<T> {
    grains: Grains<T>,
    first_grain: Wide<T>,
    period: Wide<T>,
    /// The rounds in which it gets a grain.
    rounds: Wide<T>,
}

impl<T: Int> CyclicPart<T> {
    /// How many items the part has.
    #[inline]
    #[must_use]
    pub fn count(&self) -> T {
        if self.rounds == Wide::ZERO {
            return T::zero();
        }
        let last_round = self.rounds.minus(Wide::ONE);
        let (start, end) = self.bounds(last_round);
        let before_last = last_round.times(self.grains.size);
        before_last.plus(end.minus(start)).value()
    }

    /// The item at `local_index`, or `None` if the part has no such index.
    #[inline]
    #[must_use]
    pub fn item(&self, local_index: T) -> Option<T> {
        (T::zero() <= local_index && local_index < self.count()).then(|| {
            let (round, offset) = Wide::new(local_index.into_wide()).div_rem(self.grains.size);
            self.bounds(round).0.plus(offset).value()
        })
    }

    /// The part's items in order, as one interval for each of its grains.
    ///
    /// # Errors
    /// If the number of intervals does not fit `usize`, which takes a `T` wider than that.
    #[inline]
    pub fn intervals(&self) -> Result<CyclicIntervals<T>, Error> {
        if self.interval_count() > usize::MAX as u64 {
            return Err(Error::Overflow(Quantity::TableLen));
        }
        Ok(CyclicIntervals(*self))
    }

    #[inline]
    pub(crate) fn interval_count(&self) -> u64 {
        self.rounds.get()
    }

    /// The interval at `position`, which is below `interval_count`.
    #[inline]
    pub(crate) fn interval(&self, position: usize) -> Interval<T> {
        let (start, end) = self.bounds(Wide::count(position));
        Interval::new(start.value(), end.value())
    }

    #[inline]
    fn bounds(&self, round: Wide<T>) -> (Wide<T>, Wide<T>) {
        let grain = round.times(self.period).plus(self.first_grain);
        let start = grain.times(self.grains.size);
        (start, self.grains.start(grain.plus(Wide::ONE)))
    }
}

/// The list of [`CyclicPart::intervals`]. It computes each interval when asked, and stores none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct CyclicIntervals<T>(CyclicPart<T>);

impl<T: Int> List for CyclicIntervals<T> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.rounds.index()
    }

    #[inline]
    fn item(&self, position: usize) -> Interval<T> {
        self.0.interval(position)
    }
}

list!(view [T: Int] CyclicIntervals<T>, Interval<T>, "intervals");
plan_of_items!([T: Int] CyclicIntervals<T>, Interval<T>);
