use core::fmt;
use core::marker::PhantomData;

use super::{Num, div_rem, div_rem_narrow, scale_fraction};
use crate::Int;

/// A non-negative `T`, or a count of parts, for the closed forms that also run in `const`.
///
/// A `const fn` cannot call a trait's methods, so the value is a `u64`. It can read a trait's
/// constants, so on a 32-bit chip a narrow `T` still gets 32-bit instructions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wide<T>(u64, PhantomData<T>);

impl<T: Int> Wide<T> {
    const NARROW: bool = T::PLAN_BITS <= 32 && crate::target::COUNTS_FIT_32_BITS;
    pub(crate) const ZERO: Self = Self::new(0);
    pub(crate) const ONE: Self = Self::new(1);

    #[inline(always)]
    pub(crate) const fn new(value: u64) -> Self {
        Self(Self::trim(value), PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn count(count: usize) -> Self {
        Self::new(count as u64)
    }

    #[inline(always)]
    const fn trim(value: u64) -> u64 {
        if Self::NARROW {
            value as u32 as u64
        } else {
            value
        }
    }

    #[inline(always)]
    pub(crate) const fn get(self) -> u64 {
        Self::trim(self.0)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.get() as usize
    }

    #[inline(always)]
    pub(crate) fn value(self) -> T {
        T::from_wide(self.get())
    }

    #[inline(always)]
    pub(crate) fn num(self) -> Num<T> {
        Num::new(self.get())
    }

    #[inline(always)]
    pub(crate) const fn plus(self, other: Self) -> Self {
        Self::new(self.get().wrapping_add(other.get()))
    }

    #[inline(always)]
    pub(crate) const fn minus(self, other: Self) -> Self {
        Self::new(self.get().wrapping_sub(other.get()))
    }

    #[inline(always)]
    pub(crate) const fn times(self, other: Self) -> Self {
        Self::new(self.get().wrapping_mul(other.get()))
    }

    #[inline(always)]
    pub(crate) const fn below(self, other: Self) -> bool {
        self.get() < other.get()
    }

    #[inline(always)]
    pub(crate) const fn min(self, other: Self) -> Self {
        if self.below(other) { self } else { other }
    }

    #[inline(always)]
    pub(crate) const fn max(self, other: Self) -> Self {
        if self.below(other) { other } else { self }
    }

    #[inline(always)]
    pub(crate) const fn div_rem(self, divisor: Self) -> (Self, Self) {
        let (quotient, remainder) = if Self::NARROW {
            div_rem_narrow(self.get(), divisor.get())
        } else {
            div_rem(self.get(), divisor.get())
        };
        (Self::new(quotient), Self::new(remainder))
    }

    #[inline(always)]
    pub(crate) const fn over(self, divisor: Self) -> Self {
        self.div_rem(divisor).0
    }

    #[inline]
    pub(crate) const fn over_rounding_up(self, divisor: Self) -> Self {
        let (quotient, remainder) = self.div_rem(divisor);
        quotient.plus(remainder.min(Self::ONE))
    }

    /// `⌊self × scale / whole⌋`, where `self <= whole`.
    #[inline]
    pub(crate) const fn scaled(self, whole: Self, scale: Self) -> Self {
        Self::new(scale_fraction(self.get(), whole.get(), scale.get()).0)
    }

    /// `⌈self × scale / whole⌉`, where `self <= whole`.
    #[inline]
    pub(crate) const fn scaled_rounding_up(self, whole: Self, scale: Self) -> Self {
        scale.minus(whole.minus(self).scaled(whole, scale))
    }
}

impl<T> fmt::Debug for Wide<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl<T> defmt::Format for Wide<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.0.format(f);
    }
}
