use super::search::{Step, Steps};
use crate::int::total;
use crate::num::Sum;
use crate::storage::read;
use crate::{Argument, Error, Int, Interval};

/// What a plan costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Score {
    /// The most bytes held at once.
    pub peak: u64,
    /// The cost of the steps that run a second time.
    pub recompute: u64,
}

/// A network for a runtime that saves only its steps' outputs: the bytes that each step outputs,
/// and what each costs to compute.
///
/// A plan cuts the steps into non-empty segments. The forward pass keeps only each segment's last
/// output. The backward pass computes one segment at a time again, and holds all of its outputs.
///
/// - The peak is the largest, over segments, of the segment's own outputs plus those that earlier
///   segments keep.
/// - The recompute is the cost of all steps that are neither kept nor in the last segment.
///
/// PyTorch also saves tensors inside a step, and can need many times this peak. Use
/// [`TrainingChain`](super::TrainingChain) for it.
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
    fn bytes_of(&self, step: usize) -> Sum {
        Sum::of(read(self.bytes, step))
    }

    #[inline]
    fn cost_of(&self, step: usize) -> Sum {
        self.costs
            .get(step)
            .map_or(Sum::one(), |&cost| Sum::of(cost))
    }
}

/// A segment is a stretch of recomputed steps and then a stored one. The last segment scores the
/// same as its steps stored one by one.
impl<B: Int, C: Int> Steps for Chain<'_, B, C> {
    const STRETCH_OUTLIVES_NEXT: bool = true;

    #[inline]
    fn step_count(&self) -> usize {
        self.steps()
    }

    #[inline(always)]
    fn step(&self, position: usize) -> Step {
        let bytes = self.bytes_of(position);
        Step {
            inner: bytes,
            peak: bytes,
            cost: self.cost_of(position),
            ..Step::default()
        }
    }

    #[inline]
    fn most_bytes(&self) -> Sum {
        self.total_bytes
    }
}
