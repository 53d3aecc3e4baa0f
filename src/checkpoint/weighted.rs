use core::hint::select_unpredictable;
use core::iter::FusedIterator;
use core::mem;

use super::Decreasing;
use crate::int::total;
use crate::num::{Num, Sum, scale_fraction};
use crate::storage::{Entries, check_positions, into_iter, narrow_positions, plan, write};
use crate::target::HAS_64_BIT_ARITHMETIC;
use crate::{Argument, Error, Int, Interval};

/// [`Decreasing`], stretched so that its segments shorten in weight and not in steps. The weights
/// are usually the bytes that each step outputs. PopART's source has this rule, but does not use
/// it.
///
/// For `n` steps, let `level(i) = ⌊n × (sum of the first i weights) / total⌋`. Each start `s` of
/// `Decreasing::new(n)` moves to the first `i` at which the level takes its largest value not above
/// `s`, and the distinct results start the segments. If all weights are 0, nothing moves.
///
/// Iterating or writing it is one pass over the weights, with no working memory. Its table can have
/// any integer type that holds the number of steps.
///
/// # Example
/// ```
/// use tileplan::{Interval, checkpoint::Weighted, prelude::*};
///
/// let plan = Weighted::new(&[8u32, 1, 1])?;
/// assert!(plan.iter().eq([0..1, 1..3]));
///
/// // Segments can merge, so `table_len` is only an upper bound.
/// assert_eq!(plan.table_len(), 3);
/// assert_eq!(plan.write_to(&mut [Interval::<u8>::default(); 2])?, [0..1, 1..3]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Weighted<'a, W> {
    weights: &'a [W],
    levels: Levels,
    unweighted: Decreasing<usize>,
}

impl<'a, W: Int> Weighted<'a, W> {
    /// Plans steps with these `weights`, in O(steps). [Example](Self#example).
    ///
    /// # Errors
    /// If a weight is negative, or they add up to more than `u64::MAX`.
    pub fn new(weights: &'a [W]) -> Result<Self, Error> {
        let levels = Levels::new(weights.len() as u64, total(weights, Argument::Weights)?);
        Ok(Self {
            weights,
            levels,
            unweighted: Decreasing::new(weights.len())?,
        })
    }

    /// The segments in order, in O(steps) for all. [Example](Self#example).
    pub fn iter(&self) -> WeightedSegments<'a, W> {
        let size = self.unweighted.longest().max(Num::one());
        WeightedSegments {
            weights: self.weights,
            levels: self.levels,
            sum: Sum::zero(),
            position: 0,
            level: Num::zero(),
            level_start: 0,
            segment_start: 0,
            target: size,
            target_size: size,
        }
    }
}

/// Turns a sum of weights into its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Levels {
    steps: u64,
    total: u64,
    /// `steps / total` in units of 2^-64 and rounded up, where that is exact enough, or else 0.
    ratio: u64,
}

impl Levels {
    fn new(steps: u64, total: u64) -> Self {
        // The ratio is high by at most 2^-63, so a level is high by under `1 / total` before it is
        // floored.
        let is_exact = HAS_64_BIT_ARITHMETIC && steps < total && total >> 31 == 0;
        let ratio = if is_exact {
            scale_fraction(steps, total, u64::MAX).0.wrapping_add(2)
        } else {
            0
        };
        Self {
            steps,
            total,
            ratio,
        }
    }

    #[inline]
    fn level(&self, sum: Sum, position: usize) -> Num<usize> {
        if HAS_64_BIT_ARITHMETIC && self.ratio != 0 {
            Num::new((u128::from(sum.wide()).wrapping_mul(self.ratio.into()) >> 64) as u64)
        } else if self.total == 0 {
            Num::of(position)
        } else {
            Num::new(scale_fraction(sum.wide(), self.total, self.steps).0)
        }
    }
}

/// The iterator of [`Weighted::iter`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct WeightedSegments<'a, W> {
    weights: &'a [W],
    levels: Levels,
    sum: Sum,
    position: usize,
    level: Num<usize>,
    /// The first position that has the current level.
    level_start: usize,
    segment_start: usize,
    /// The next unweighted start to move, and the size of the segment that ends there.
    target: Num<usize>,
    target_size: Num<usize>,
}

impl<W: Int> WeightedSegments<'_, W> {
    /// Takes one step. If that raises the level, returns the first position of the old one.
    #[inline(always)]
    fn step(&mut self, weight: W) -> (bool, usize) {
        self.sum += Sum::of(weight);
        self.position = self.position.wrapping_add(1);
        let (level, old_start) = (self.levels.level(self.sum, self.position), self.level_start);
        let has_risen = level != mem::replace(&mut self.level, level);
        self.level_start = select_unpredictable(has_risen, self.position, old_start);
        (has_risen, old_start)
    }

    /// Whether every level from here on starts a segment, as the last one did.
    fn is_in_tail(&self) -> bool {
        self.target_size == Num::one()
            && self.target == self.level
            && self.segment_start < self.level_start
    }

    /// Writes the rest once [`is_in_tail`](Self::is_in_tail). Levels rise at random there, so every
    /// step writes an entry and only a rise moves on from it.
    fn write_tail<T: Int>(mut self, table: &mut [Interval<T>]) -> usize {
        let mut written = 0usize;
        for &weight in self.weights.get(self.position..).unwrap_or_default() {
            let (has_risen, cut) = self.step(weight);
            write(
                table,
                written,
                narrow_positions(Interval::new(self.segment_start, cut)),
            );
            self.segment_start = select_unpredictable(has_risen, cut, self.segment_start);
            written = written.wrapping_add(has_risen.into());
        }
        write(
            table,
            written,
            narrow_positions(Interval::new(self.segment_start, self.position)),
        );
        written.wrapping_add(1)
    }
}

impl<W: Int> Iterator for WeightedSegments<'_, W> {
    type Item = Interval;

    #[inline]
    fn next(&mut self) -> Option<Interval> {
        let start = self.segment_start;
        while let Some(&weight) = self.weights.get(self.position) {
            let (_, cut) = self.step(weight);
            // The level has passed the target, so the one before was the largest not above it.
            if self.level > self.target {
                while self.target < self.level && self.target_size > Num::one() {
                    self.target_size -= Num::one();
                    self.target += self.target_size;
                }
                self.target = self.target.max(self.level);
                if cut > start {
                    self.segment_start = cut;
                    return Some(Interval::new(start, cut));
                }
            }
        }
        self.segment_start = self.position;
        (start < self.position).then(|| Interval::new(start, self.position))
    }
}

impl<W: Int> FusedIterator for WeightedSegments<'_, W> {}

into_iter!(['a, W: Int] Weighted<'a, W>, WeightedSegments<'a, W>);
plan!([W: Int] Weighted<'_, W>, for T: [Interval<T>; |plan| plan.unweighted.segments]);

impl<W: Int, T: Int> Entries<Interval<T>> for Weighted<'_, W> {
    fn check_entry_type(&self) -> Result<(), Error> {
        check_positions::<T>(self.weights.len())
    }

    fn fits_shorter(&self, capacity: usize) -> bool {
        self.iter().nth(capacity).is_none()
    }

    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        let (mut segments, mut written) = (self.iter(), 0usize);
        while let Some(segment) = segments.next() {
            write(table, written, narrow_positions(segment));
            written = written.wrapping_add(1);
            if HAS_64_BIT_ARITHMETIC && segments.is_in_tail() {
                return written.wrapping_add(
                    segments.write_tail(table.get_mut(written..).unwrap_or_default()),
                );
            }
        }
        written
    }
}
