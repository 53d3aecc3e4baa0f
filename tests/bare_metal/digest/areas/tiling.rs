use core::hint::black_box;

use tileplan::tiling::{
    Action, Blocks, Dimension, INPUT, Kernel, Nest, OUTPUT, Operand, Overlapping, Tiling, Window,
};
use tileplan::transfer::Engine;
use tileplan::{Error, Int};

use crate::digest::Digest;
use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let (len, kernel) = black_box((24u32, Kernel::new(3).stride(2).same()));
    tour.value("Window", Window::new(len, kernel)?.reads(8..12)?.inputs);
    tour.intervals("Overlapping", Overlapping::new(len, 10, 3)?)?;
    tour.list("Blocks", Blocks::<u32, 2>::new(&[len, 5], &[16, 3])?);
    fit(tour, &convolution(len, kernel)?)
}

#[inline(never)]
fn convolution(len: u32, kernel: Kernel<u32>) -> Result<Nest<u32>, Error> {
    Nest::convolution(&[len, len, 3], 16, &[kernel; 2], 1)?
        .bias(4)?
        .engine(&Engine::BCM2835.align(4))
}

#[inline(never)]
fn fit(tour: &mut Tour, nest: &Nest<u32>) -> Result<(), Error> {
    let tiling = nest.fit(4096)?;
    tour.value("Nest::fit: sizes", tiling.sizes());
    tour.value("Nest::fit: cost", tiling.cost()?);
    let rebuilt = Tiling::new(nest, &tiling.sizes(), &tiling.order())?;
    add_actions(tour.digest, &rebuilt, usize::MAX);
    Ok(())
}

fn add_actions<T: Int, const RANK: usize, const OPERANDS: usize>(
    digest: &mut Digest,
    tiling: &Tiling<T, RANK, OPERANDS>,
    actions: usize,
) {
    for action in tiling.schedule().take(actions) {
        match action {
            Action::Load(piece) => digest.add((piece.block(), piece.reads(), piece.slot())),
            Action::Store(piece) => digest.add((piece.block(), piece.bytes())),
            Action::Wait(piece) => digest.add(piece.tag()),
            Action::Compute(step) => digest.add((step.intervals(), step.ends_reduction())),
        }
    }
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.case("Window", window);
    sweep.rounds(200, "Nest::fit", nest);
}

fn random_window<T: Int>(sweep: &mut Sweep<T>) -> Result<Window<T>, Error> {
    let kernel = Kernel::new(sweep.number() >> sweep.below(8)).stride(sweep.number());
    let kernel = kernel.padding(sweep.number(), sweep.number());
    let kernel = match sweep.below(4) {
        0 => kernel.dilation(sweep.number()),
        1 => kernel.same(),
        2 => kernel.ceil_mode(),
        _ => kernel,
    };
    Window::new(sweep.number(), kernel)
}

fn window<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let window = random_window(sweep)?;
    let (outputs, arrived, tap) = (window.outputs(), sweep.number(), sweep.number());
    let output = sweep.number() % outputs;
    sweep.digest.add((window.padding(), window.interior()));
    sweep.digest.add(window.reads(output..outputs)?);
    sweep.digest.add(window.ready(arrived)?);
    sweep.digest.add(window.input(output, tap));
    Ok(())
}

/// Axes of any length, in at most 8 grains so that the steps fit every `usize`.
fn nest<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let window = random_window(sweep)?;
    let extents = [window.outputs(), (sweep.number() & T::one()) + T::one()];
    let input = [Dimension::through(0, window), Dimension::along(1)];
    let mut nest = Nest::<T, 2, 2>::new(&extents)?
        .operand(INPUT, Operand::input(&input, 1))?
        .operand(OUTPUT, Operand::output(&[Dimension::along(0)], 1))?
        .grain(0, (extents[0] >> 3) + T::one())?
        .align(1 + sweep.below(4))?;
    let mut budget = T::max_value() >> sweep.below(2);
    if sweep.below(2) == 0 {
        nest = nest.engine(&Engine::FLAT.align(1 + u32::from(sweep.below(4) == 0)))?;
        // With an engine the footprint must fit `usize`, which has 32 bits on a chip.
        budget = budget.min(T::from(u32::MAX).unwrap_or(budget));
    }
    let tiling = nest.fit(budget)?;
    sweep.digest.add((tiling.sizes(), tiling.footprint()));
    sweep.digest.add((tiling.cost(), tiling.bytes_moved()));
    add_actions(sweep.digest, &tiling, 12);
    Ok(())
}
