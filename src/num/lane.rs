use core::fmt;
use core::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Mul, Sub, SubAssign};

use super::{div_rem, div_rem_narrow};
use crate::int::{Int, IntWidth};
use crate::word::Cell;

/// A non-negative `T` for run-time work, held in 32 or 64 bits. Its operators wrap.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Num<T: Int>(T::PlanLane);

impl<T: Int> Num<T> {
    #[inline(always)]
    pub(crate) fn new(value: u64) -> Self {
        Self(T::PlanLane::from_wide(value))
    }

    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self::new(0)
    }

    #[inline(always)]
    pub(crate) fn one() -> Self {
        Self::new(1)
    }

    #[inline(always)]
    pub(crate) fn of(value: impl Int) -> Self {
        Self::new(value.into_wide())
    }

    #[inline(always)]
    pub(crate) fn load(cell: T::PlanCell) -> Self {
        Self::new(cell.decode())
    }

    #[inline(always)]
    pub(crate) fn cell(self) -> T::PlanCell {
        T::PlanCell::encode(self.wide())
    }

    #[inline(always)]
    pub(crate) fn wide(self) -> u64 {
        self.0.into_wide()
    }

    #[inline(always)]
    pub(crate) fn value(self) -> T {
        T::from_wide(self.wide())
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.wide() as usize
    }

    /// For a count that may exceed any buffer.
    #[inline(always)]
    pub(crate) fn saturating_index(self) -> usize {
        self.wide().try_into().unwrap_or(usize::MAX)
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.wide() == 0
    }

    #[inline(always)]
    pub(crate) fn div_rem(self, divisor: Self) -> (Self, Self) {
        let (quotient, remainder) = if T::PLAN_BITS <= 32 {
            div_rem_narrow(self.wide(), divisor.wide())
        } else {
            div_rem(self.wide(), divisor.wide())
        };
        (Self::new(quotient), Self::new(remainder))
    }

    #[inline(always)]
    pub(crate) fn over(self, divisor: Self) -> Self {
        self.div_rem(divisor).0
    }

    #[inline(always)]
    pub(crate) fn shifted_down(self, bits: u32) -> Self {
        if T::PLAN_BITS <= 32 {
            Self::of((self.wide() as u32).wrapping_shr(bits))
        } else {
            Self::new(self.wide().wrapping_shr(bits))
        }
    }

    #[inline(always)]
    pub(crate) fn saturating_sub(self, other: Self) -> Self {
        self.max(other) - other
    }

    /// For a sum that is meant to wrap, at the lane's 32 or 64 bits.
    #[inline(always)]
    pub(crate) fn wrapping_add(self, other: Self) -> Self {
        Self::new(self.wide().wrapping_add(other.wide()))
    }

    /// For a difference that is meant to wrap, at the lane's 32 or 64 bits.
    #[inline(always)]
    pub(crate) fn wrapping_sub(self, other: Self) -> Self {
        Self::new(self.wide().wrapping_sub(other.wide()))
    }

    /// For a product that is meant to wrap, at the lane's 32 or 64 bits.
    #[inline(always)]
    pub(crate) fn wrapping_mul(self, other: Self) -> Self {
        Self::new(self.wide().wrapping_mul(other.wide()))
    }

    /// The product, if it fits `T`.
    #[inline]
    pub(crate) fn checked_mul(self, other: Self) -> Option<Self> {
        let product = self.wide().checked_mul(other.wide())?;
        (product <= T::PLAN_MAX).then(|| Self::new(product))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operation:expr),+) => {$(
        impl<T: Int> $name for Num<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $operation(self, other)
            }
        }
    )+};
}

operators!(
    Add add Self::wrapping_add, Sub sub Self::wrapping_sub, Mul mul Self::wrapping_mul,
    BitAnd bitand |one: Self, other: Self| Self(one.0 & other.0),
    BitOr bitor |one: Self, other: Self| Self(one.0 | other.0),
    BitXor bitxor |one: Self, other: Self| Self(one.0 ^ other.0)
);

impl<T: Int> AddAssign for Num<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Int> SubAssign for Num<T> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<T: Int> fmt::Debug for Num<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl<T: Int> defmt::Format for Num<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.wide().format(f);
    }
}
