//! Unbiased draws by multiplying and rejecting (Lemire, 2019).
//!
//! Which words are drawn depends on values alone, never on a type's or a target's width. Changing
//! anything here changes users' plans.

use rand_core::Rng;

use crate::num::Num;
use crate::storage::{read, write};
use crate::{Error, Int, Word};

/// A working generator passes each try with a probability above 1/2.
const TRIES: u8 = 128;

/// Calls `try_draw` until it has served the positions `0..count`. Given the next position, it says
/// how many it served, or `None` if it rejected its draw.
///
/// One flat loop lets the generator's state stay in registers.
#[inline(always)]
pub(super) fn draw_each(
    count: usize,
    mut try_draw: impl FnMut(usize) -> Option<usize>,
) -> Result<(), Error> {
    let (mut position, mut tries_left) = (0, TRIES);
    while position < count {
        match try_draw(position) {
            Some(drawn) => (position, tries_left) = (position.wrapping_add(drawn), TRIES),
            None => {
                tries_left = tries_left
                    .checked_sub(1)
                    .filter(|&left| left > 0)
                    .ok_or(Error::StuckGenerator)?
            }
        }
    }
    Ok(())
}

/// A 32-bit fraction that gives an unbiased number in `0..=max` when multiplied by `max + 1`, or
/// `None` to draw again.
#[inline(always)]
fn try_fraction<R: Rng + ?Sized>(rng: &mut R, max: u32) -> Option<u32> {
    let (fraction, bound) = (rng.next_u32(), max.wrapping_add(1));
    let low = fraction.wrapping_mul(bound);
    (low >= bound || Some(low) >= bound.wrapping_neg().checked_rem(bound)).then_some(fraction)
}

/// Takes a number in `0..=max` from `fraction`, and leaves the rest of it for the next.
#[inline]
fn digit(fraction: &mut u32, max: u32) -> u32 {
    let product = u64::from(*fraction).wrapping_mul(u64::from(max).wrapping_add(1));
    *fraction = product as u32;
    (product >> 32) as u32
}

/// A uniform number in `0..=max`, or `None` to draw again.
#[inline(always)]
pub(super) fn try_up_to<T: Int, R: Rng + ?Sized>(rng: &mut R, max: Num<T>) -> Option<Num<T>> {
    if let Ok(max) = u32::try_from(max.wide()) {
        return Some(Num::of(digit(&mut try_fraction(rng, max)?, max)));
    }
    let product = u128::from(rng.next_u64()).wrapping_mul(u128::from(max.wide()).wrapping_add(1));
    let (low, bound) = (product as u64, max.wide().wrapping_add(1));
    (low >= bound || Some(low) >= bound.wrapping_neg().checked_rem(bound))
        .then(|| Num::new((product >> 64) as u64))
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
    draw_each(order.len().saturating_sub(1), |swaps| {
        let placed = (swaps as u32).wrapping_add(1);
        let mut end = placed.wrapping_add(1);
        let mut outcomes = end;
        while end < len {
            let more = u64::from(outcomes).wrapping_mul(end.wrapping_add(1).into());
            if more > MOST_OUTCOMES {
                break;
            }
            (outcomes, end) = (more as u32, end.wrapping_add(1));
        }
        let mut fraction = try_fraction(rng, outcomes.wrapping_sub(1))?;
        for position in placed..end {
            let other = digit(&mut fraction, position) as usize;
            write(order, position as usize, read(order, other));
            write(order, other, Word(position));
        }
        Some(end.wrapping_sub(placed) as usize)
    })
}
