use core::hint::black_box;

use tileplan::layout::{Block, Concat, Layout, Runs, View};
use tileplan::{Error, Int, Interval};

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
    tour.plan("Concat", Runs::new(&Concat::new(&views, 1)?, 1..11)?)?;

    let block = Block::<u32, 2>::new(black_box([1..3, 2..9]))?;
    let block = block.intersection(&Block::whole(matrix.shape())?)?;
    tour.list("Block", block.intervals());
    tour.plan("its runs", Runs::new(&matrix.block(&block)?, 0..8)?)?;

    let numpy = View::<u32, 2>::from_numpy(&[2, 3], black_box(&[-24, 8]), 4)?;
    let dlpack = View::<u32, 2>::from_dlpack(&[2, 3], black_box(Some(&[1, -2])), 64, 4)?;
    for (name, foreign) in [("NumPy", numpy), ("DLPack", dlpack)] {
        tour.value(name, (foreign.bytes().start, foreign.buffer_len()));
        tour.plan(name, Runs::new(&foreign.view(), 0..6)?)?;
    }
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.case("View", view);
}

/// A block of a transposed matrix whose size may be near the type's limit.
fn view<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let rows = sweep.number().max(T::one());
    let columns = (sweep.number() / rows).max(T::one());
    let view = View::<T, 2>::new(&[rows, columns])?.permute(&[1, 0])?;
    let tails = [columns, rows].map(|len| Interval::new(sweep.number() % len, len));
    let view = view
        .block(&Block::<T, 2>::new(tails)?)?
        .reverse(sweep.below(2))?;

    let first = sweep.number() % view.elements();
    sweep.digest.add(view.address(first));
    let runs = Runs::new(&view, first..view.elements())?;
    sweep.digest.add_all(runs.iter().take(3));
    Ok(())
}
