//! Common divisors and multiples, in the lane's own width.

use super::Num;
use crate::Int;

impl<T: Int> Num<T> {
    /// The greatest. Zero has every divisor.
    pub(crate) fn common_divisor(mut self, mut other: Self) -> Self {
        while !other.is_zero() {
            (self, other) = (other, self.div_rem(other).1);
        }
        self
    }

    /// The least, if it fits `T`.
    pub(crate) fn common_multiple(self, other: Self) -> Option<Self> {
        self.over(self.common_divisor(other)).checked_mul(other)
    }
}
