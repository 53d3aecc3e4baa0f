use crate::checkpoint::Score;
use crate::checkpoint::search::{self, Mark, Step, Steps};
use crate::num::Sum;
use crate::storage::{numbered, read, read_or_default};
use crate::{Argument, Error, Int, Interval};

/// What one step of a network holds and costs in training. Bytes are `B`s and the cost is a `C`.
///
/// `examples/pytorch` in the repository measures these figures for PyTorch modules.
///
/// # Example
/// ```
/// use tileplan::checkpoint::TrainingStep;
///
/// // A ReLU on 1,024 floats keeps its output, and then holds two gradients beside it.
/// const RELU: TrainingStep<u32> = TrainingStep::new(4096, 0, 3 * 4096, 1024).saves_output(true);
/// assert!(RELU.saves_output && !RELU.saves_input);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use]
pub struct TrainingStep<B, C = B> {
    /// The bytes of its result, which is the next step's input.
    pub output: B,
    /// The bytes that it saves for the backward pass, apart from its input and output.
    pub inner: B,
    /// The most bytes that it holds when run alone, forward and backward, apart from its input.
    /// Less than `inner + output` counts as that.
    pub peak: B,
    /// Whether its backward pass needs its input.
    pub saves_input: bool,
    /// Whether its backward pass needs its output.
    pub saves_output: bool,
    /// Its forward work, in any unit.
    pub cost: C,
}

impl<B: Int, C: Int> TrainingStep<B, C> {
    /// A step that saves neither its input nor its output, in constant time.
    /// [`TrainingChain::new`] checks the figures. [Example](Self#example).
    pub const fn new(output: B, inner: B, peak: B, cost: C) -> Self {
        Self {
            output,
            inner,
            peak,
            saves_input: false,
            saves_output: false,
            cost,
        }
    }

    /// Sets whether the backward pass needs the step's input, in constant time.
    /// [Example](TrainingChain#example).
    pub const fn saves_input(mut self, saves_input: bool) -> Self {
        self.saves_input = saves_input;
        self
    }

    /// Sets whether the backward pass needs the step's output, in constant time.
    /// [Example](Self#example).
    pub const fn saves_output(mut self, saves_output: bool) -> Self {
        self.saves_output = saves_output;
        self
    }
}

/// A network as PyTorch trains it: a list of steps, of which the last computes the loss.
///
/// A plan lists the intervals of steps that are *recomputed*. Each is one call of
/// `torch.utils.checkpoint.checkpoint(.., use_reentrant=False)`. Every other step is *stored*, and
/// the last always is. A plan is scored by going through the steps and adding up the bytes held:
///
/// - A stored step first holds its input, if it saves it. It then needs the bytes held plus its
///   `peak`. Afterwards its `inner` bytes are held, and its output if it saves that.
/// - A recomputed interval first holds its input. Its steps then need what they would if stored.
///   Afterwards all that they added is dropped, their last output included.
///
/// A tensor between two steps counts at most once, and the network's input never. Parameters, their
/// gradients, optimiser state and the allocator's overhead are outside the model.
///
/// # Example
/// ```
/// use tileplan::checkpoint::{TrainingChain, TrainingStep};
///
/// let block = TrainingStep::new(10u32, 100, 120, 7u32).saves_input(true);
/// let steps = [block, block, block, TrainingStep::new(1, 10, 30, 1)];
/// let chain = TrainingChain::new(&steps)?;
/// assert_eq!(chain.steps(), 4);
///
/// let stored = chain.score_stored();
/// assert_eq!((stored.peak, stored.recompute), (100 + 110 + 110 + 30, 0));
///
/// // The first two blocks now leave nothing but their outputs.
/// let score = chain.score([0..1, 1..2])?;
/// assert_eq!((score.peak, score.recompute), (10 + 110 + 30, 14));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct TrainingChain<'a, B, C = B> {
    steps: &'a [TrainingStep<B, C>],
    most_bytes: Sum,
}

impl<'a, B: Int, C: Int> TrainingChain<'a, B, C> {
    /// Checks the `steps`, in O(steps). [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NegativeAt`] names a step with a negative figure. [`Error::TotalTooLarge`] means
    /// that the costs add up to more than `u64::MAX`, or that a step's peak does with the outputs
    /// and inner bytes before it.
    pub fn new(steps: &'a [TrainingStep<B, C>]) -> Result<Self, Error> {
        let add = |total: u64, more: u64, argument: Argument| {
            total
                .checked_add(more)
                .ok_or(Error::TotalTooLarge(argument))
        };
        let (mut held, mut most_bytes, mut cost) = (0u64, 0u64, 0u64);
        for (position, step) in numbered(steps) {
            if step.output.min(step.inner).min(step.peak) < B::zero() || step.cost < C::zero() {
                let argument = Argument::Steps;
                return Err(Error::NegativeAt { argument, position });
            }
            most_bytes = most_bytes.max(add(held, step.peak.into_wide(), Argument::Bytes)?);
            held = add(held, step.inner.into_wide(), Argument::Bytes)?;
            held = add(held, step.output.into_wide(), Argument::Bytes)?;
            cost = add(cost, step.cost.into_wide(), Argument::Costs)?;
        }
        let most_bytes = Sum::new(most_bytes.max(held));
        Ok(Self { steps, most_bytes })
    }

    /// The number of steps, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn steps(&self) -> usize {
        self.steps.len()
    }

    /// The peak and recompute of the plan that recomputes these intervals, in O(steps).
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::BadRecomputedInterval`] unless the intervals are non-empty, in order and disjoint,
    /// and leave out the last step; or if one is negative or reversed.
    pub fn score<T: Int>(
        &self,
        recomputed: impl IntoIterator<Item: Into<Interval<T>>>,
    ) -> Result<Score, Error> {
        let mut intervals = recomputed.into_iter();
        self.score_each(&mut |number, earliest| {
            let Some(interval) = intervals.next() else {
                return Ok(None);
            };
            let (start, end) = interval.into().checked(Argument::Plan)?;
            if start.wide() < earliest as u64 || start == end || end.wide() >= self.steps() as u64 {
                return Err(Error::BadRecomputedInterval { interval: number });
            }
            Ok(Some(Interval::new(start.index(), end.index())))
        })
    }

    /// The score of the plan that recomputes nothing, in O(steps). [Example](Self#example).
    #[must_use]
    pub fn score_stored(&self) -> Score {
        search::score(self, &mut |_| Mark::Stored)
    }

    /// The score of a partition of the steps into segments, in O(steps). Every segment but the last
    /// is recomputed, as in PyTorch's `checkpoint_sequential`.
    ///
    /// # Errors
    /// [`Error::NotAPartition`], or if a segment is negative or reversed.
    ///
    /// # Example
    /// ```
    /// use tileplan::checkpoint::{Decreasing, TrainingChain, TrainingStep};
    ///
    /// let steps = [TrainingStep::new(10u32, 100, 120, 7u32).saves_input(true); 5];
    /// let chain = TrainingChain::new(&steps)?;
    /// let partition = Decreasing::new(5)?.taper(1, 1)?;
    /// assert!(partition.iter().eq([0..2, 2..3, 3..4, 4..5]));
    /// assert_eq!(chain.score_partition(partition)?, chain.score([0..2, 2..3, 3..4])?);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    pub fn score_partition<T: Int>(
        &self,
        partition: impl IntoIterator<Item: Into<Interval<T>>>,
    ) -> Result<Score, Error> {
        let mut segments = partition.into_iter();
        self.score_each(&mut |mut segment, mut position| {
            // This goes round again only after the last segment, to see that nothing follows it.
            for interval in segments.by_ref() {
                let (start, end) = interval.into().checked(Argument::Plan)?;
                let steps = self.steps() as u64;
                if start.wide() != position as u64 || start == end || end.wide() > steps {
                    return Err(Error::NotAPartition { segment });
                }
                if end.wide() < steps {
                    return Ok(Some(Interval::new(position, end.index())));
                }
                (segment, position) = (segment.wrapping_add(1), end.index());
            }
            if position < self.steps() {
                return Err(Error::NotAPartition { segment });
            }
            Ok(None)
        })
    }

    /// `next` gets the number of intervals so far and the end of the last. It gives one that lies
    /// between there and the last step, and is not called again after `None` or an error.
    fn score_each(
        &self,
        next: &mut dyn FnMut(usize, usize) -> Result<Option<Interval>, Error>,
    ) -> Result<Score, Error> {
        let (mut current, mut taken) = (next(0, 0), 0usize);
        let score = search::score(self, &mut |position| {
            if matches!(current, Ok(Some(interval)) if interval.end == position) {
                taken = taken.wrapping_add(1);
                current = next(taken, position);
            }
            match current {
                Ok(Some(interval)) if interval.start == position => Mark::StartsStretch,
                Ok(Some(interval)) if interval.start < position => Mark::ContinuesStretch,
                _ => Mark::Stored,
            }
        });
        current.map(|_| score)
    }
}

impl<B: Int, C: Int> Steps for TrainingChain<'_, B, C> {
    const STRETCH_OUTLIVES_NEXT: bool = false;

    #[inline]
    fn step_count(&self) -> usize {
        self.steps()
    }

    #[inline]
    fn step(&self, position: usize) -> Step {
        let own = read(self.steps, position);
        // The first step's input is the network's, which never counts.
        let before = read_or_default(self.steps, position.wrapping_sub(1));
        let input = Sum::of(before.output);
        let input_if = |is_saved: bool| if is_saved { input } else { Sum::zero() };
        Step {
            input,
            entry: input_if(own.saves_input || before.saves_output),
            entry_after_stretch: input_if(own.saves_input),
            inner: Sum::of(own.inner),
            peak: Sum::of(own.peak).max(Sum::of(own.inner) + Sum::of(own.output)),
            cost: Sum::of(own.cost),
        }
    }

    #[inline]
    fn most_bytes(&self) -> Sum {
        self.most_bytes
    }
}
