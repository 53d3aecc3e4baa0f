use core::hint::black_box;

use tileplan::Error;
use tileplan::prelude::*;
use tileplan::split::Balanced;
use tileplan::tiling::image::{CHANNELS, COLUMNS, ROWS};
use tileplan::tiling::{
    Action, Blocks, INPUT, Kernel, Nest, OUTPUT, Overlapping, Piece, Step, Tiling, WEIGHTS, Window,
};
use tileplan::transfer::Engine;

pub struct Input<'a> {
    shape: &'a [u32],
    channels: u32,
    kernels: &'a [Kernel<u32>; 2],
    element_bytes: usize,
    budget: u32,
    sizes: &'a [u32],
    order: &'a [usize],
    block: &'a [u32],
    overlap: u32,
    nest: &'a Nest<u32>,
    tiling: &'a Tiling<u32>,
    step: usize,
    cores: usize,
}

pub struct Buffers {}

probes! { |input, out|
    window "Window" ("{} inputs, the reads of {} outputs", input.shape[0], input.overlap) => {
        let window = Window::new(input.channels, input.kernels[0])?;
        black_box(window.reads(0..input.overlap)?).inputs.len() as usize
    };
    overlapping "Overlapping" ("{} inputs, overlap {}", input.budget, input.overlap) => {
        let intervals = Overlapping::new(input.budget, input.channels, input.overlap)?;
        black_box(intervals.get(input.step));
        intervals.len()
    };
    blocks "Blocks" ("one block of {:?} in {:?}", input.block, input.shape) => {
        let blocks = Blocks::<u32>::new(input.shape, input.block)?;
        black_box(&blocks.get(input.step));
        blocks.len()
    };
    convolution "Nest::convolution" ("3 × 3 on {:?}, to {} channels", input.shape, input.channels) => {
        let nest = Nest::<u32>::convolution(input.shape, input.channels, input.kernels, input.element_bytes);
        usize::from(black_box(&nest).is_ok())
    };
    fit "Nest::fit" ("that convolution in {} bytes", input.budget) =>
        input.nest.fit(input.budget)?.steps().len();
    rebuild "Tiling::new" ("that convolution in blocks of {:?}", input.sizes) =>
        black_box(&Tiling::new(input.nest, input.sizes, input.order)).as_ref().map_or(0, |it| it.steps().len());
    step "Step" ("one of that tiling: its block, and each operand's block, padding and slot") =>
        input.tiling.steps().get(input.step).map_or(Ok(0), whole_step)?;
    schedule "Schedule" ("all {} steps of that tiling, with both views of each copy", input.tiling.steps().len()) => {
        for action in input.tiling.schedule() {
            match action {
                Action::Load(piece) | Action::Store(piece) => {
                    keep(&piece.tensor_view());
                    keep(&piece.slot_view());
                }
                Action::Wait(piece) => keep(&piece.tag()),
                Action::Compute(step) => keep(&(step.operand(INPUT)?.window(ROWS)?, step.operand(OUTPUT)?.bytes())),
            }
        }
        input.tiling.steps().len()
    };
    runtime "Schedule + Transfers + Balanced" ("those steps, for BCM2835 and {} cores", input.cores) =>
        run(input.tiling, input.cores)?;
    layer "Nest + Tiling::new + Schedule + Transfers + Balanced" ("all of that, with the 7 operands of int8") => {
        let nest = Nest::<u32, 4, 7>::convolution(input.shape, input.channels, input.kernels, input.element_bytes)?
            .quantised()?
            .accumulator(4)?
            .engine(&Engine::BCM2835)?;
        run(&Tiling::new(&nest, input.sizes, input.order)?, input.cores)?
    };
}

#[inline(always)]
fn run<const OPERANDS: usize>(
    tiling: &Tiling<u32, 4, OPERANDS>,
    cores: usize,
) -> Result<usize, Error> {
    for action in tiling.schedule() {
        match action {
            Action::Load(piece) | Action::Store(piece) => start(&piece)?,
            Action::Wait(piece) => keep(&piece.tag()),
            Action::Compute(step) => share(&step, cores)?,
        }
    }
    Ok(tiling.steps().len())
}

/// Stands for a driver.
#[inline(never)]
fn start<const OPERANDS: usize>(piece: &Piece<u32, 4, OPERANDS>) -> Result<(), Error> {
    for descriptor in piece.transfers(&Engine::BCM2835)? {
        keep(&descriptor);
    }
    Ok(())
}

/// Stands for a kernel.
#[inline(never)]
fn share<const OPERANDS: usize>(step: &Step<u32, 4, OPERANDS>, cores: usize) -> Result<(), Error> {
    let split = Balanced::new(step.operand(OUTPUT)?.block().elements(), cores)?;
    (0..cores).for_each(|core| keep(&split.get(core)));
    Ok(())
}

fn keep<X>(value: &X) {
    black_box(value);
}

#[inline(always)]
fn whole_step(step: Step<u32>) -> Result<usize, Error> {
    keep(&step.intervals());
    keep(&(step.starts_reduction(), step.ends_reduction()));
    let (input, weights) = (step.operand(INPUT)?, step.operand(WEIGHTS)?);
    let output = step.operand(OUTPUT)?;
    keep(&input.reads());
    keep(&weights.block());
    keep(&output.block());
    keep(&[input.slot(), weights.slot(), output.slot()]);
    keep(&[input.is_loaded(), weights.is_loaded(), output.is_stored()]);
    Ok(step.index() + 1)
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let (shape, channels) = (&[48 * SCALE as u32, 48, 16], 32);
    let kernels = &[Kernel::new(3).stride(2).same(); 2];
    let (sizes, order) = (&[12, 8, 16, 16], &[CHANNELS, ROWS, COLUMNS]);
    let nest = &Nest::convolution(shape, channels, kernels, 1)?.inner_grain(4)?;
    measure(
        &Input {
            shape,
            channels,
            kernels,
            element_bytes: 1,
            budget: 16 << 10,
            sizes,
            order,
            block: &[20, 20, 8],
            overlap: 5,
            nest,
            tiling: &Tiling::new(nest, sizes, order)?,
            step: 11,
            cores: 4,
        },
        &mut Buffers {},
    );
    Ok(())
}
