//! Runs the gauge over the probes and the lookups, and prints the readings.

use core::fmt;
use core::hint::black_box;
use core::num::NonZeroU32;

use semihosting::println;
use tileplan::split::{Balanced, Split};
use tileplan::{Error, Interval};

use crate::gauge::measure;
use crate::lookup::{self, NAMES};

type Probe<I, B> = fn(&I, &mut B) -> Result<usize, Error>;
type Describe<I> = fn(&I, &mut fmt::Formatter) -> fmt::Result;

struct Given<'a, I>(Describe<I>, &'a I);

impl<I> fmt::Display for Given<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0(self.1, f)
    }
}

pub fn probes<I, B>(
    series: &str,
    names: &[&str],
    probes: &[Probe<I, B>],
    given: &[Describe<I>],
    input: &I,
    buffers: &mut B,
) {
    for ((name, &probe), &describe) in names.iter().zip(probes).zip(given) {
        let (probe, given) = (black_box(probe), Given(describe, input));
        match measure(|| probe(input, buffers)) {
            (cost, Ok(1..)) => println!("{series}\t{cost}\t{name}\t{given}"),
            (_, outcome) => panic!("{name} on {given}: no plan: {outcome:?}"),
        }
    }
}

const ITEMS: u32 = 1000;
const PARTS: NonZeroU32 = NonZeroU32::new(7).unwrap();

pub fn lookups() {
    let parts = PARTS.get() as usize;
    let split = Balanced::new(ITEMS, parts).unwrap();
    let divided = (ITEMS / PARTS, ITEMS % PARTS);
    slowest_part(NAMES[0], lookup::from_arguments, (ITEMS, parts), split);
    slowest_part(NAMES[1], lookup::from_split, &split, split);
    slowest_part(NAMES[2], lookup::by_hand, (ITEMS, PARTS), split);
    slowest_part(NAMES[3], lookup::by_hand_after_division, &divided, split);
}

type Lookup<S> = fn(S, usize) -> Interval<u32>;

/// Prints the cost of a lookup's body: an empty call of the same type is taken off.
fn slowest_part<S: Copy>(name: &str, lookup: Lookup<S>, source: S, expected: Balanced<u32>) {
    let mut slowest = 0;
    for (part, interval) in expected.iter().enumerate() {
        let (cost, found) = call(lookup, source, part);
        assert_eq!(found, interval, "{name}");
        slowest = slowest.max(cost - call(empty, source, part).0);
    }
    println!("small\t{slowest}\t{name}\t{ITEMS} items, {PARTS} parts");
}

#[inline(never)]
fn call<S>(lookup: Lookup<S>, source: S, part: usize) -> (usize, Interval<u32>) {
    let (lookup, source, part) = black_box((lookup, source, part));
    measure(|| lookup(source, part))
}

/// Compiles to a bare return, where even a constant answer would take instructions.
fn empty<S>(_: S, _: usize) -> Interval<u32> {
    let (start, end);
    // SAFETY: there is no instruction, and any bits are a `u32`.
    unsafe {
        core::arch::asm!("/* {} {} */", out(reg) start, out(reg) end, options(nomem, nostack))
    };
    Interval::new(start, end)
}
