//! A proof that intervals of one length are a partition, as the lines of any view are.
//!
//! If each of the first `n` multiples of the length starts one of `n` intervals, they are a
//! partition. That takes a bit for each interval.

use num_traits::PrimInt;

use super::lists::{IntervalLists, visit_batches};
use crate::int::IntWidth;
use crate::num::Num;
use crate::{Int, Word};

/// Whether the lists, which have so many `intervals`, are a partition of `0..intervals × len`.
#[inline(never)]
pub(super) fn proves_partition<T: Int>(
    lists: &dyn IntervalLists<T>,
    intervals: usize,
    len: Num<T>,
    words: &mut [Word],
) -> bool {
    let Some(seen) = words.get_mut(..=intervals / 32) else {
        return false;
    };
    let mut spare_bits = u32::MAX.wrapping_shl(intervals as u32);
    for word in seen.iter_mut().rev() {
        (*word, spare_bits) = (Word(spare_bits), 0);
    }
    let divisor = ExactDivisor::new(len);
    visit_batches(lists, |_, batch| {
        for interval in batch {
            let (start, end) = interval.ends();
            let bit = divisor.divide(start);
            if end - start == len
                && let Some(Word(word)) = seen.get_mut(bit.shifted_down(5).saturating_index())
            {
                *word |= 1u32.wrapping_shl(bit.wide() as u32);
            }
        }
    });
    seen.iter().all(|&Word(word)| word == u32::MAX)
}

/// Divides multiples of a number by multiplying. It maps no two values to one, so anything but a
/// multiple gives more than any true quotient.
#[derive(Clone, Copy)]
struct ExactDivisor<T: Int> {
    twos: u32,
    inverse_of_odd: Num<T>,
}

impl<T: Int> ExactDivisor<T> {
    #[inline(always)]
    fn new(divisor: Num<T>) -> Self {
        let (mut twos, mut odd) = (0u32, divisor);
        while (odd & Num::one()).is_zero() && !odd.is_zero() {
            (twos, odd) = (twos.wrapping_add(1), odd.shifted_down(1));
        }
        // Each of Newton's steps doubles the low bits that are right.
        let mut inverse_of_odd = odd;
        while odd.wrapping_mul(inverse_of_odd) > Num::one() {
            let correction = Num::new(2).wrapping_sub(odd.wrapping_mul(inverse_of_odd));
            inverse_of_odd = inverse_of_odd.wrapping_mul(correction);
        }
        Self {
            twos,
            inverse_of_odd,
        }
    }

    #[inline(always)]
    fn divide(self, value: Num<T>) -> Num<T> {
        let product = T::PlanLane::from_wide(value.wrapping_mul(self.inverse_of_odd).wide());
        Num::of(product.rotate_right(self.twos))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Interval;

    fn proves<T: Int>(starts: &[u64], len: u64) -> bool {
        let mut lists = [Interval::<T>::default(); 70];
        for (interval, &start) in lists.iter_mut().zip(starts) {
            *interval = Interval::between(Num::new(start), Num::new(start + len));
        }
        proves_partition(&lists, starts.len(), Num::new(len), &mut [Word(7); 3])
    }

    /// A refusal only costs a sort, so no test of results would notice one.
    #[test]
    fn sound_lists_are_proven() {
        for len in [1, 2, 197, 64, 600, 1 << 25] {
            for count in [1, 31, 32, 33, 64] {
                let starts: [u64; 64] = core::array::from_fn(|at| at as u64 * 5 % count * len);
                let starts = &starts[..count as usize];
                assert!(proves::<u32>(starts, len) && proves::<u64>(starts, len));
            }
        }
        assert!(proves::<u64>(&[3 << 61, 0], 3 << 61));
    }

    #[test]
    fn no_three_starts_but_the_right_ones_are_proven() {
        for digits in 0..16u64.pow(3) {
            let mut starts = [digits & 15, digits >> 4 & 15, digits >> 8];
            let is_proven = proves::<u8>(&starts, 6);
            starts.sort_unstable();
            assert_eq!(is_proven, starts == [0, 6, 12]);
        }
    }
}
