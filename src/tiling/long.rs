//! Positions in a padded input, which can exceed the integer type when every answer fits it.

use core::marker::PhantomData;

use crate::num::Num;
use crate::{Error, Int, Quantity};

/// A number twice as wide as `Num<T>`. For a `T` of up to 32 bits it compiles to 64-bit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Long<T>(u128, PhantomData<T>);

impl<T: Int> Long<T> {
    const LANE_BITS: u32 = if T::PLAN_BITS <= 32 { 32 } else { 64 };
    pub(super) const ZERO: Self = Self::new(0);
    pub(super) const ONE: Self = Self::new(1);

    #[inline(always)]
    pub(super) const fn new(value: u128) -> Self {
        if Self::LANE_BITS == 32 {
            return Self(value as u64 as u128, PhantomData);
        }
        Self(value, PhantomData)
    }

    #[inline(always)]
    pub(super) fn of(value: Num<T>) -> Self {
        Self::new(value.wide().into())
    }

    #[inline(always)]
    pub(super) fn product(left: Num<T>, right: Num<T>) -> Self {
        Self::of(left).times(Self::of(right))
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        Self::new(self.0.wrapping_add(other.0))
    }

    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        Self::new(self.0.wrapping_sub(other.0))
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        Self::new(self.0.wrapping_mul(other.0))
    }

    #[inline(always)]
    pub(super) fn halved(self) -> Self {
        Self::new(self.0 >> 1)
    }

    #[inline(always)]
    pub(super) fn saturating_sub(self, other: Self) -> Self {
        if self < other {
            Self::ZERO
        } else {
            self.minus(other)
        }
    }

    /// The low half.
    #[inline(always)]
    pub(super) fn num(self) -> Num<T> {
        Num::new(self.0 as u64)
    }

    #[inline(always)]
    fn fits_lane(self) -> bool {
        self.0.wrapping_shr(Self::LANE_BITS) == 0
    }

    #[inline(always)]
    pub(super) fn at_most(self, limit: Num<T>) -> Num<T> {
        if self.fits_lane() {
            self.num().min(limit)
        } else {
            limit
        }
    }

    #[inline(always)]
    pub(super) fn saturating_wide(self) -> u64 {
        self.0.try_into().unwrap_or(u64::MAX)
    }

    #[inline]
    pub(super) fn fit(self, quantity: Quantity) -> Result<Num<T>, Error> {
        if self.0 > u128::from(T::PLAN_MAX) {
            return Err(Error::Overflow(quantity));
        }
        Ok(self.num())
    }

    /// Long values are rare, so they go bit by bit and no double-width routine is linked.
    #[inline]
    pub(super) fn div_rem(self, divisor: Self) -> (Self, Self) {
        if self.fits_lane() && divisor.fits_lane() {
            let (quotient, remainder) = self.num().div_rem(divisor.num());
            return (Self::of(quotient), Self::of(remainder));
        }
        let (mut quotient, mut remainder) = (Self::ZERO, self);
        let (mut multiple, mut bit) = (divisor, Self::ONE);
        while multiple <= self.halved() && multiple != Self::ZERO {
            (multiple, bit) = (multiple.plus(multiple), bit.plus(bit));
        }
        while bit != Self::ZERO {
            if multiple <= remainder {
                (quotient, remainder) = (quotient.plus(bit), remainder.minus(multiple));
            }
            (multiple, bit) = (multiple.halved(), bit.halved());
        }
        (quotient, remainder)
    }

    #[inline]
    pub(super) fn over_rounding_up(self, divisor: Self) -> Self {
        let (quotient, remainder) = self.div_rem(divisor);
        quotient.plus(remainder.min(Self::ONE))
    }
}
