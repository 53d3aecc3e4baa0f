//! Inputs that several areas use.

use core::array::from_fn;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::layout::View;
use tileplan::prelude::*;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::split::Balanced;
use tileplan::{Error, Interval};

pub const ORDER: [usize; 4] = [2, 0, 3, 1];

pub fn rng() -> Xoshiro128PlusPlus {
    Xoshiro128PlusPlus::seed_from_u64(1)
}

pub fn weights<const SCALE: usize>() -> [[u32; 32]; SCALE] {
    let mut rng = rng();
    from_fn(|_| from_fn(|_| 1 + rng.next_u32() % 1000))
}

pub fn shape<const SCALE: usize>() -> [u32; 4] {
    [2 * SCALE as u32, 3, 4, 8]
}

pub fn view<const SCALE: usize>() -> Result<View<u32, 4>, Error> {
    View::new(&shape::<SCALE>())?.permute(&ORDER)
}

/// It starts and ends in the middle of a line.
pub fn third_of(view: &View<u32, 4>) -> Interval<u32> {
    Interval::new(5, 5 + view.elements() / 3)
}

pub fn even_parts<const PARTS: usize, const SCALE: usize>(
    items: u32,
) -> Result<[[Interval<u32>; PARTS]; SCALE], Error> {
    let mut table = [[Interval::default(); PARTS]; SCALE];
    Balanced::new(items, PARTS * SCALE)?.write_to(table.as_flattened_mut())?;
    Ok(table)
}
