use core::cmp::Ordering;

use crate::num::{div_rem, gcd, scale_fraction};

/// A cost over a speed, as an exact fraction in its lowest terms.
///
/// Times compare by their value. [Example](super::Stages#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct StageTime(Ratio);

impl StageTime {
    pub(super) fn new(Ratio { cost, speed }: Ratio) -> Self {
        let divisor = gcd(cost, speed);
        Self(Ratio::new(
            div_rem(cost, divisor).0,
            div_rem(speed, divisor).0,
        ))
    }

    /// The top of the fraction.
    #[must_use]
    pub const fn numerator(&self) -> u64 {
        self.0.cost
    }

    /// The bottom of the fraction, which is at least 1.
    #[must_use]
    pub const fn denominator(&self) -> u64 {
        self.0.speed
    }

    pub(super) fn ratio(self) -> Ratio {
        self.0
    }
}

impl Ord for StageTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.compare(other.0)
    }
}

impl PartialOrd for StageTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `cost / speed`, where `speed` is positive. It is not reduced, so `==` is not equality of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Ratio {
    cost: u64,
    speed: u64,
}

impl Ratio {
    pub(super) const ZERO: Self = Self::new(0, 1);
    /// Any device does any list of items in this time.
    pub(super) const MAX: Self = Self::new(u64::MAX, 1);

    pub(super) const fn new(cost: u64, speed: u64) -> Self {
        Self { cost, speed }
    }

    #[inline(never)]
    fn compare(self, other: Self) -> Ordering {
        let product = |cost: u64, speed: u64| u128::from(cost).wrapping_mul(u128::from(speed));
        product(self.cost, other.speed).cmp(&product(other.cost, self.speed))
    }

    pub(super) fn below(self, other: Self) -> bool {
        self.compare(other).is_lt()
    }

    pub(super) fn min(self, other: Self) -> Self {
        if other.below(self) { other } else { self }
    }

    pub(super) fn max(self, other: Self) -> Self {
        if self.below(other) { other } else { self }
    }

    /// The cost that a device of this `speed` gets through in this time, or else `u64::MAX`.
    #[inline(never)]
    pub(super) fn cost_at(self, speed: u64) -> u64 {
        let (whole, rest) = div_rem(self.cost, self.speed);
        let of_rest = scale_fraction(rest, self.speed, speed).0;
        whole.saturating_mul(speed).saturating_add(of_rest)
    }

    /// A time from this one up to, but not including, `high`.
    ///
    /// It is halfway, but at most twice this one, since `high` starts far above the answer. It is
    /// this time itself once 64 bits cannot tell the two apart. By then each device has only a few
    /// times left between them.
    pub(super) fn towards(self, high: Self) -> Self {
        let scale = div_rem(u64::MAX, high.cost_at(1).saturating_add(1)).0;
        let (bottom, top) = (self.cost_at(scale), high.cost_at(scale));
        let step = (top.wrapping_sub(bottom) / 2).min(bottom.max(1));
        self.max(Self::new(bottom.wrapping_add(step), scale))
    }
}
