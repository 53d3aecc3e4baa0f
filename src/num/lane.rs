use core::fmt;
use core::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Mul, Sub, SubAssign};

use num_traits::{CheckedAdd, CheckedMul, CheckedSub};

use super::{div_rem, div_rem_narrow};
use crate::int::{Int, IntWidth};
use crate::word::Cell;

/// A non-negative `T` for run-time work, held in 32 or 64 bits. Its operators must not overflow
/// those, which a debug build asserts. Otherwise they wrap, and cannot panic.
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

macro_rules! arithmetic {
    ($($name:ident $method:ident $checked:ident $wrapping:ident),+) => {$(
        impl<T: Int> $name for Num<T> {
            type Output = Self;

            #[inline(always)]
            #[cfg_attr(debug_assertions, track_caller)]
            fn $method(self, other: Self) -> Self {
                debug_assert!(self.0.$checked(&other.0).is_some(), "overflow that was not meant");
                self.$wrapping(other)
            }
        }
    )+};
}

arithmetic!(
    Add add checked_add wrapping_add,
    Sub sub checked_sub wrapping_sub,
    Mul mul checked_mul wrapping_mul
);

macro_rules! bitwise {
    ($($name:ident $method:ident),+) => {$(
        impl<T: Int> $name for Num<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<T: Int> AddAssign for Num<T> {
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Int> SubAssign for Num<T> {
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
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

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::Num;

    #[test]
    #[should_panic = "overflow"]
    fn a_sum_past_the_lane_is_caught() {
        let _ = Num::<u32>::of(u32::MAX) + Num::one();
    }

    #[test]
    #[should_panic = "overflow"]
    fn a_negative_difference_is_caught() {
        let _ = Num::<i64>::zero() - Num::one();
    }

    #[test]
    #[should_panic = "overflow"]
    fn a_product_past_the_lane_is_caught() {
        let _ = Num::<u64>::new(1 << 32) * Num::new(1 << 32);
    }
}
