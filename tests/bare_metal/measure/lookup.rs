//! One part of a balanced split, from the library and by hand. Each answers in registers.

use core::num::NonZeroU32;

use tileplan::Interval;
use tileplan::split::{Balanced, Split};

pub fn from_arguments((items, parts): (u32, usize), part: usize) -> Interval<u32> {
    let split = Balanced::new(items, parts).ok();
    split.and_then(|split| split.get(part)).unwrap_or_default()
}

pub fn from_split(split: &Balanced<u32>, part: usize) -> Interval<u32> {
    split.get(part).unwrap_or_default()
}

/// `NonZeroU32` removes the division's own check.
pub fn by_hand((items, parts): (u32, NonZeroU32), part: usize) -> Interval<u32> {
    by_hand_after_division(&(items / parts, items % parts), part)
}

pub fn by_hand_after_division(&(quotient, remainder): &(u32, u32), part: usize) -> Interval<u32> {
    let part = part as u32;
    let start = part * quotient + part.min(remainder);
    Interval::new(start, start + quotient + u32::from(part < remainder))
}

pub const NAMES: &[&str] = &[
    "Balanced::new(..)?.get(..)",
    "Balanced::get",
    "by hand: one part",
    "by hand: one part, after the division",
];

#[allow(dead_code, reason = "the meter calls each by its type")]
pub const PROBES: &[*const ()] = &[
    from_arguments as *const (),
    from_split as *const (),
    by_hand as *const (),
    by_hand_after_division as *const (),
];
