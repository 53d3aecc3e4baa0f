//! Unbiased draws by multiplying and rejecting (Lemire, 2019).
//!
//! Which words are drawn depends on values alone, never on a type's or a target's width. Changing
//! anything here changes users' plans.

use rand_core::Rng;

use crate::arena::{read, write};
use crate::num::Num;
use crate::{Error, Int, Word};

/// A working generator passes each try with a probability above 1/2.
const TRIES: u8 = 128;

/// A 32-bit fraction that gives an unbiased number below `bound` when multiplied by it.
#[inline]
fn fraction<R: Rng + ?Sized>(rng: &mut R, bound: u32) -> Result<u32, Error> {
    for _ in 0..TRIES {
        let fraction = rng.next_u32();
        let low = fraction.wrapping_mul(bound);
        if low >= bound || Some(low) >= bound.wrapping_neg().checked_rem(bound) {
            return Ok(fraction);
        }
    }
    Err(Error::StuckGenerator)
}

/// Takes a number below `bound` from `fraction`, and leaves the rest of it for the next.
#[inline]
fn digit(fraction: &mut u32, bound: u32) -> u32 {
    let product = u64::from(*fraction).wrapping_mul(bound.into());
    *fraction = product as u32;
    (product >> 32) as u32
}

/// A uniform number in `0..=max`.
#[inline]
pub(super) fn up_to<T: Int, R: Rng + ?Sized>(rng: &mut R, max: Num<T>) -> Result<Num<T>, Error> {
    if let Ok(max) = u32::try_from(max.wide()) {
        return Ok(Num::of(match max.checked_add(1) {
            Some(bound) => digit(&mut fraction(rng, bound)?, bound),
            None => rng.next_u32(),
        }));
    }
    let Some(bound) = max.wide().checked_add(1) else {
        return Ok(Num::new(rng.next_u64()));
    };
    for _ in 0..TRIES {
        let product = u128::from(rng.next_u64()).wrapping_mul(bound.into());
        let low = product as u64;
        if low >= bound || Some(low) >= bound.wrapping_neg().checked_rem(bound) {
            return Ok(Num::new((product >> 64) as u64));
        }
    }
    Err(Error::StuckGenerator)
}

/// Fills `order` with a uniform permutation of its positions.
///
/// One draw serves as many swaps as the product of their bounds allows.
#[inline]
pub(super) fn permute<R: Rng + ?Sized>(rng: &mut R, order: &mut [Word]) -> Result<(), Error> {
    // Well under 2^32, so that a draw is seldom rejected.
    const MOST_OUTCOMES: u64 = 1 << 28;
    let len = order.len() as u32;
    write(order, 0, Word::ZERO);
    let mut placed = 1u32;
    while placed < len {
        let mut end = placed.wrapping_add(1);
        let mut outcomes = end;
        while end < len {
            let more = u64::from(outcomes).wrapping_mul(end.wrapping_add(1).into());
            if more > MOST_OUTCOMES {
                break;
            }
            (outcomes, end) = (more as u32, end.wrapping_add(1));
        }
        let mut fraction = fraction(rng, outcomes)?;
        for position in placed..end {
            let other = digit(&mut fraction, position.wrapping_add(1)) as usize;
            write(order, position as usize, read(order, other));
            write(order, other, Word(position));
        }
        placed = end;
    }
    Ok(())
}
