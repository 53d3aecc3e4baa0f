use crate::error::attempt;
use crate::int::non_negative;
use crate::num::{Num, Wide};
use crate::split::nonzero;
use crate::storage::{Entries, List, list, plan, take};
use crate::{Argument, Error, Int, Interval, Quantity};

/// Segments that shorten by one step each, for steps that all output the same bytes.
///
/// With `k = ⌊(⌊√(2 × steps)⌋ − 1) × taper⌋`, the sizes are `k, k − 1, … 1`, and then 1 for every
/// step left. Each segment adds one kept output and holds one fewer of its own.
///
/// These are the intervals of PopART's rule. PopART keeps the smallest set of live tensors in each,
/// whereas this crate's models keep the tensor at its end.
///
/// # Example
/// ```
/// use tileplan::checkpoint::Decreasing;
///
/// let plan = Decreasing::new(8u32)?;
/// assert!(plan.iter().map(|segment| segment.len()).eq([2, 1, 1, 1, 1, 1, 1]));
/// assert!(plan.taper(1, 1)?.iter().eq([0..3, 3..5, 5..6, 6..7, 7..8]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Decreasing<T> {
    steps: Wide<T>,
    /// The size of the first segment, and so the number of segments that shorten.
    longest: Wide<T>,
    pub(crate) segments: usize,
}

impl<T: Int> Decreasing<T> {
    /// Plans `steps` with a taper of 3/4, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `steps` is negative, or the number of segments does not fit `usize`.
    #[inline]
    pub fn new(steps: T) -> Result<Self, Error> {
        Self::from_wide(non_negative(steps, Argument::Steps)?, DEFAULT_TAPER)
    }

    /// Scales the first segment by a fraction from 0 to 1, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If the fraction is above 1, `denominator` is 0, or the number of segments does not fit
    /// `usize`.
    #[inline]
    pub fn taper(self, numerator: u32, denominator: u32) -> Result<Self, Error> {
        Self::from_wide(self.steps.get(), (numerator, denominator))
    }

    pub(crate) const fn from_wide(
        steps: u64,
        (numerator, denominator): (u32, u32),
    ) -> Result<Self, Error> {
        attempt!(nonzero(denominator as u64, Argument::Denominator));
        if numerator > denominator {
            return Err(Error::TaperAboveOne);
        }
        let steps = Wide::new(steps);
        let untapered = root_of_double(steps).max(Wide::ONE).minus(Wide::ONE);
        let longest = Wide::new(numerator as u64).scaled(Wide::new(denominator as u64), untapered);
        let segments = steps.minus(triangle(longest)).plus(longest);
        if segments.get() > usize::MAX as u64 {
            return Err(Error::Overflow(Quantity::TableLen));
        }
        Ok(Self {
            steps,
            longest,
            segments: segments.index(),
        })
    }

    #[inline]
    pub(crate) const fn bounds(&self, segment: usize) -> (Wide<T>, Wide<T>) {
        let segment = Wide::count(segment);
        let shortening = segment.min(self.longest);
        let size = self.longest.minus(shortening);
        let start = triangle(self.longest)
            .minus(triangle(size))
            .plus(segment.minus(shortening));
        (start, start.plus(size.max(Wide::ONE)))
    }

    #[inline]
    pub(super) fn longest(&self) -> Num<T> {
        self.longest.num()
    }
}

/// The taper that PopART uses.
pub(crate) const DEFAULT_TAPER: (u32, u32) = (3, 4);

/// `1 + 2 + … + size`, with the even factor halved first so that nothing overflows.
#[inline]
const fn triangle<T: Int>(size: Wide<T>) -> Wide<T> {
    Wide::new(size.plus(Wide::ONE).get() >> 1).times(Wide::new(size.get() | 1))
}

/// `⌊√(2 × value)⌋`, by long-hand extraction, because `2 × value` may not fit.
const fn root_of_double<T: Int>(value: Wide<T>) -> Wide<T> {
    let (mut root, mut remainder) = (Wide::ZERO, Wide::ZERO);
    let mut bits = T::PLAN_BITS.wrapping_add(2);
    // Each round brings down the next two bits of `2 × value`.
    while let Some(lower_bits) = bits.checked_sub(2) {
        bits = lower_bits;
        let shifted = if bits == 0 {
            value.get() << 1
        } else {
            value.get().wrapping_shr(bits.wrapping_sub(1))
        };
        remainder = Wide::new(remainder.get() << 2 | shifted & 3);
        let step = Wide::<T>::new(root.get() << 2 | 1);
        root = root.plus(root);
        if !remainder.below(step) {
            remainder = remainder.minus(step);
            root = root.plus(Wide::ONE);
        }
    }
    root
}

impl<T: Int> List for Decreasing<T> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.segments
    }

    #[inline]
    fn item(&self, position: usize) -> Interval<T> {
        let (start, end) = self.bounds(position);
        Interval::new(start.value(), end.value())
    }
}

list!(view [T: Int] Decreasing<T>, Interval<T>, "segments");
plan!([T: Int] Decreasing<T>, [Interval<T>; |plan| plan.segments]);

impl<T: Int> Entries<Interval<T>> for Decreasing<T> {
    fn write_entries(&self, mut table: &mut [Interval<T>]) -> usize {
        let (mut start, mut size) = (Num::zero(), self.longest());
        for segment in take(&mut table, size.index()) {
            *segment = Interval::between(start, start + size);
            start += size;
            size -= Num::one();
        }
        for segment in table {
            *segment = Interval::between(start, start + Num::one());
            start += Num::one();
        }
        self.segments
    }
}
