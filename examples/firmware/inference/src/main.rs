//! Runs a model once. `board` stands for your own drivers, and `meter` only measures.
#![no_std]
#![no_main]

mod board;
mod meter;
mod model {
    include!(concat!(env!("OUT_DIR"), "/model.rs"));
}

use tileplan::program::{Program, ProgramError};

fn infer(memory: &mut [u8], board: &mut board::Board) -> Result<(), ProgramError> {
    let program = Program::new(model::PROGRAM)?;
    let mut session = program.session(memory, model::KERNELS)?;
    let finished = board.measure(|board| {
        session.run_with(|input, row, bytes| board.read(&program, input, row, bytes))
    });
    for output in 0..program.output_count() {
        board.send(finished.output(output)?);
    }
    Ok(())
}
