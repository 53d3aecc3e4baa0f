use core::hint::black_box;

use tileplan::layout::{Concat, Runs, View};
use tileplan::{Error, Int};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let matrix = View::<u32, 4>::new(black_box(&[4, 6]))?;
    let view = matrix
        .reshape(&[4, 2, 3])?
        .permute(&[1, 0, 2])?
        .reverse(1)?;
    tour.plan("Runs", Runs::new(&view, 2..17)?)?;
    let bias = View::new(&[3])?.in_buffer(1).broadcast(&[2, 3])?;
    let views = [matrix.slice(0, 1..3)?.step(1, 2)?, bias];
    tour.plan("Concat", Runs::new(&Concat::new(&views, 1)?, 1..11)?)
}

pub fn sweep<T: Int>(_: &mut Sweep<T>) {}
