use core::iter::FusedIterator;

use crate::int::{non_negative, positive, total};
use crate::num::{Num, Sum};
use crate::search::{Probe, least_limit_from_below};
use crate::storage::{
    Entries, between, check_positions, plan, read, read_or_default, write_positions,
};
use crate::{Argument, Error, Int, Interval};

/// The split of weighted items whose heaviest part is lightest: pipeline stages by cost, or the
/// rows of a sparse matrix by their non-zeros.
///
/// While there are at least as many items of positive weight as parts, every part gets one of them.
/// Failing that, no part is empty while there are at least as many items as parts, and idle parts
/// come last. For devices that differ in speed or memory, see [`Stages`](super::Stages).
///
/// It needs no working memory. Its table can have any integer type that holds the number of items.
/// Iterating or writing it takes O(items + parts) from weights, and O(parts × log items) from
/// running totals.
///
/// # Example
/// ```
/// use tileplan::{Interval, prelude::*, split::Bottleneck};
///
/// let stages = Bottleneck::new(&[5u32, 1, 1, 3, 4, 1], 3)?;
/// assert_eq!((stages.parts(), stages.heaviest()), (3, 5));
/// assert!(stages.iter().eq([0..1, 1..4, 4..6]));
///
/// let row_pointer = [0u32, 5, 6, 7, 10, 14, 15];
/// let mut table = [Interval::<u16>::default(); 3];
/// assert_eq!(Bottleneck::from_totals(&row_pointer, 3)?.write_to(&mut table)?, [0..1, 1..4, 4..6]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Bottleneck<'a, W> {
    /// Weights, or running totals if there is one more of them than there are items.
    values: &'a [W],
    items: usize,
    parts: usize,
    heaviest: Sum,
    /// The first of the last `parts` items of positive weight, if items of no weight lie among or
    /// after them. Otherwise it is enough to leave any one item for each part.
    positive_tail: Option<usize>,
}

/// The longest part from some start that stays within a limit.
struct Reach {
    end: usize,
    weight: Sum,
    /// The weight with one more item. It means nothing if there is none.
    next_weight: Sum,
}

impl<'a, W: Int> Bottleneck<'a, W> {
    /// Splits items with these `weights`, in O(items × log(total weight)). [Example](Self#example).
    ///
    /// # Errors
    /// If `parts` is 0, a weight is negative, or the weights add up to more than `u64::MAX`.
    pub fn new(weights: &'a [W], parts: usize) -> Result<Self, Error> {
        let total = total(weights, Argument::Weights)?;
        Self::search(weights, weights.len(), parts, total, |end| {
            let mut earlier = between(weights, 0, end).iter();
            earlier.rposition(|weight| !weight.is_zero())
        })
    }

    /// Splits items given by running totals from any base, such as a CSR row pointer, in
    /// O(items + parts × log items × log(total weight)). [Example](Self#example).
    ///
    /// There is one total more than there are items.
    ///
    /// # Errors
    /// If `parts` is 0, there are no totals, the first or last is negative, or one is below the one
    /// before it.
    pub fn from_totals(totals: &'a [W], parts: usize) -> Result<Self, Error> {
        let (&last, others) = totals.split_last().ok_or(Error::Empty(Argument::Totals))?;
        let base = non_negative(read(totals, 0), Argument::Totals)?;
        let end = non_negative(last, Argument::Totals)?;
        // With no early exit, this vectorises.
        let pairs = others.iter().zip(between(totals, 1, totals.len()));
        if pairs.fold(false, |falls, (total, next)| falls | (next < total)) {
            return Err(Error::TotalsDecrease);
        }
        let total = end.wrapping_sub(base);
        Self::search(totals, others.len(), parts, total, |end| {
            let weight = Num::of(read(totals, end)) - Num::new(base);
            let less = (!weight.is_zero()).then(|| weight - Num::one())?;
            Some(last_total_within(totals, 0, end.wrapping_sub(1), less))
        })
    }

    /// The number of parts, in constant time. [Example](Self#example).
    #[must_use]
    pub fn parts(&self) -> usize {
        self.parts
    }

    /// The weight of the heaviest part, in constant time. [Example](Self#example).
    #[must_use]
    pub fn heaviest(&self) -> u64 {
        self.heaviest.wide()
    }

    /// Every part's items in order, at the cost given [above](Self). [Example](Self#example).
    pub fn iter(&self) -> BottleneckParts<'a, W> {
        BottleneckParts {
            rest: *self,
            start: 0,
        }
    }

    /// `last_positive` finds the last item of positive weight, before a given position.
    #[inline]
    fn search(
        values: &'a [W],
        items: usize,
        parts: usize,
        total: u64,
        last_positive: impl Fn(usize) -> Option<usize>,
    ) -> Result<Self, Error> {
        positive(parts, Argument::Parts)?;
        let positive_tail = (0..parts)
            .try_fold(items, |end, _| last_positive(end))
            .filter(|&tail| tail != items.wrapping_sub(parts));
        let mut split = Self {
            values,
            items,
            parts,
            heaviest: Sum::new(total),
            positive_tail,
        };
        let mean = split.heaviest.over(Sum::of(parts));
        split.heaviest =
            least_limit_from_below(mean, split.heaviest, &mut |limit| split.probe(limit));
        Ok(split)
    }

    /// Filling each part greedily uses the fewest parts, so it decides whether `limit` is enough.
    fn probe(&self, limit: Sum) -> Probe {
        let (mut start, mut heaviest, mut lightest_refused) = (0, Sum::zero(), Sum::new(u64::MAX));
        for _ in 0..self.parts {
            let reach = self.reach(start, self.items, limit);
            heaviest = heaviest.max(reach.weight);
            if reach.end == self.items {
                return Probe::Fits(heaviest);
            }
            if reach.end == start {
                return Probe::Needs(reach.next_weight);
            }
            lightest_refused = lightest_refused.min(reach.next_weight);
            start = reach.end;
        }
        Probe::Needs(lightest_refused)
    }

    /// The longest part that ends by `last_end`, where `start <= last_end <= items`.
    #[inline(always)]
    fn reach(&self, start: usize, last_end: usize, limit: Sum) -> Reach {
        if self.values.len() == self.items {
            Reach::by_weights(self.values, start, last_end, limit)
        } else {
            Reach::by_totals(self.values, start, last_end, limit)
        }
    }
}

impl Reach {
    #[inline(never)]
    fn by_weights<W: Int>(weights: &[W], start: usize, last_end: usize, limit: Sum) -> Self {
        let mut reach = Self {
            end: start,
            weight: Sum::zero(),
            next_weight: Sum::zero(),
        };
        for &weight in between(weights, start, last_end) {
            reach.next_weight += Sum::of(weight);
            if reach.next_weight > limit {
                break;
            }
            (reach.end, reach.weight) = (reach.end.wrapping_add(1), reach.next_weight);
        }
        reach
    }

    #[inline]
    fn by_totals<W: Int>(totals: &[W], start: usize, last_end: usize, limit: Sum) -> Self {
        // No limit is above the last total, so the totals' own width is enough.
        let end = last_total_within(totals, start, last_end, Num::new(limit.wide()));
        let base = Num::<W>::of(read(totals, start));
        let weight_to = |end| {
            Sum::new(
                Num::of(read_or_default(totals, end))
                    .wrapping_sub(base)
                    .wide(),
            )
        };
        Self {
            end,
            weight: weight_to(end),
            next_weight: weight_to(end.wrapping_add(1)),
        }
    }
}

/// The last position in `start..=last` whose total is at most `limit` above that at `start`.
#[inline(never)]
fn last_total_within<W: Int>(totals: &[W], start: usize, last: usize, limit: Num<W>) -> usize {
    let base = Num::of(read(totals, start));
    let later = between(totals, start.wrapping_add(1), last.wrapping_add(1));
    start.wrapping_add(later.partition_point(|&total| Num::of(total) - base <= limit))
}

/// The iterator of [`Bottleneck::iter`]. Each part starts where the last one ended, so it only goes
/// forwards, and steps over the busy parts that it skips.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct BottleneckParts<'a, W> {
    /// Its `parts` and `positive_tail` are for those still to come.
    rest: Bottleneck<'a, W>,
    start: usize,
}

impl<W: Int> Iterator for BottleneckParts<'_, W> {
    type Item = Interval;

    fn next(&mut self) -> Option<Interval> {
        let (split, start) = (&mut self.rest, self.start);
        split.parts = split.parts.checked_sub(1)?;
        self.start = if split.parts == 0 || start == split.items {
            split.items
        } else {
            // Leave an item for each later part, and one of positive weight if there are enough.
            let last_end = match split.positive_tail {
                Some(tail) => {
                    let next = tail.wrapping_add(1).min(split.items);
                    let tail = split.reach(next, split.items, Sum::zero()).end;
                    *split.positive_tail.insert(tail)
                }
                None => split.items.saturating_sub(split.parts),
            };
            split
                .reach(start, last_end.max(start), split.heaviest)
                .end
                .max(start.wrapping_add(1))
        };
        Some(Interval::new(start, self.start))
    }

    fn nth(&mut self, mut skipped: usize) -> Option<Interval> {
        while skipped > 0 && self.start < self.rest.items {
            self.next()?;
            skipped = skipped.wrapping_sub(1);
        }
        self.rest.parts = self.rest.parts.saturating_sub(skipped);
        self.next()
    }

    fn count(self) -> usize {
        self.rest.parts
    }

    fn last(mut self) -> Option<Interval> {
        self.nth(self.rest.parts.checked_sub(1)?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.parts, Some(self.rest.parts))
    }
}

impl<W: Int> ExactSizeIterator for BottleneckParts<'_, W> {}

impl<W: Int> FusedIterator for BottleneckParts<'_, W> {}

crate::storage::into_iter!(['a, W: Int] Bottleneck<'a, W>, BottleneckParts<'a, W>);
plan!([W: Int] Bottleneck<'_, W>, for T: [Interval<T>; |split| split.parts]);

impl<W: Int, T: Int> Entries<Interval<T>> for Bottleneck<'_, W> {
    fn check_entry_type(&self) -> Result<(), Error> {
        check_positions::<T>(self.items)
    }

    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        write_positions(self, table)
    }
}
