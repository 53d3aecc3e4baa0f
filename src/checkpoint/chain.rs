use crate::int::total;
use crate::num::Sum;
use crate::storage::read;
use crate::{Argument, Error, Int, Interval};

/// What a plan costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Score {
    /// The most bytes held at once: the largest, over segments, of the outputs that earlier
    /// segments keep plus this segment's own.
    pub peak: u64,
    /// The cost of all steps that are neither kept nor in the last segment.
    pub recompute: u64,
}

/// A network as a list of steps: the bytes that each outputs, and what each costs to compute.
///
/// # Example
/// ```
/// use tileplan::checkpoint::Chain;
///
/// let chain = Chain::new(&[4u32, 2, 8, 1])?.costs(&[10u64, 20, 30, 40])?;
/// assert_eq!(chain.steps(), 4);
///
/// let score = chain.score([0..2, 2..4])?;
/// assert_eq!((score.peak, score.recompute), (2 + 8 + 1, 10));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Chain<'a, B, C = B> {
    pub(super) bytes: &'a [B],
    /// Empty if every step costs 1.
    costs: &'a [C],
    pub(super) total_bytes: Sum,
}

impl<'a, B: Int> Chain<'a, B> {
    /// Steps that output these `bytes` and cost 1 each, in O(steps). [Example](Self#example).
    ///
    /// # Errors
    /// If a value is negative, or they add up to more than `u64::MAX`.
    pub fn new(bytes: &'a [B]) -> Result<Self, Error> {
        Ok(Self {
            bytes,
            costs: &[],
            total_bytes: Sum::new(total(bytes, Argument::Bytes)?),
        })
    }
}

impl<'a, B: Int, C: Int> Chain<'a, B, C> {
    /// Gives each step a cost, in any unit, in O(steps). [Example](Self#example).
    ///
    /// # Errors
    /// If there is not one cost per step, one is negative, or they add up to more than `u64::MAX`.
    pub fn costs<D: Int>(self, costs: &'a [D]) -> Result<Chain<'a, B, D>, Error> {
        if costs.len() != self.steps() {
            return Err(Error::WrongLen {
                argument: Argument::Costs,
                expected: self.steps() as u64,
            });
        }
        total(costs, Argument::Costs)?;
        Ok(Chain {
            bytes: self.bytes,
            costs,
            total_bytes: self.total_bytes,
        })
    }

    /// The number of steps, in constant time. [Example](Self#example).
    #[must_use]
    pub fn steps(&self) -> usize {
        self.bytes.len()
    }

    /// The peak and recompute of `plan`, in O(steps). [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NotAPartition`], or if a segment is negative or reversed.
    pub fn score<T: Int>(
        &self,
        plan: impl IntoIterator<Item: Into<Interval<T>>>,
    ) -> Result<Score, Error> {
        let (mut peak, mut recompute, mut kept) = (Sum::zero(), Sum::zero(), Sum::zero());
        let (mut position, mut segment) = (0usize, 0usize);
        for interval in plan {
            let (start, end) = interval.into().checked(Argument::Plan)?;
            if start.wide() != position as u64 || start == end || end.wide() > self.steps() as u64 {
                return Err(Error::NotAPartition { segment });
            }
            let last = end.index().wrapping_sub(1);
            let mut held = kept;
            for step in position..last {
                held += self.bytes_of(step);
                if end.index() < self.steps() {
                    recompute += self.cost_of(step);
                }
            }
            kept += self.bytes_of(last);
            peak = peak.max(held + self.bytes_of(last));
            (position, segment) = (end.index(), segment.wrapping_add(1));
        }
        if position < self.steps() {
            return Err(Error::NotAPartition { segment });
        }
        Ok(Score {
            peak: peak.wide(),
            recompute: recompute.wide(),
        })
    }

    #[inline]
    pub(super) fn bytes_of(&self, step: usize) -> Sum {
        Sum::of(read(self.bytes, step))
    }

    #[inline]
    pub(super) fn cost_of(&self, step: usize) -> Sum {
        self.costs
            .get(step)
            .map_or(Sum::one(), |&cost| Sum::of(cost))
    }
}
