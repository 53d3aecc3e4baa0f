use core::hint::black_box;

use tileplan::program::Program;
use tileplan::rand_core::Rng;
use tileplan::{Error, Int};

use crate::digest::Digest;
use crate::sweep::Sweep;
use crate::tour::Tour;

const STORED: &[u8] = include_bytes!("../../../data/kernels/every_kernel_plain.program");

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let program = Program::new(black_box(STORED)).expect("the stored program is valid");
    tour.value("Program: peak", program.peak());
    tour.value("steps", program.step_count());
    tour.value("cut short", Program::new(&STORED[..100]).err());
    add_steps(tour.digest, &program);
    Ok(())
}

fn add_steps(digest: &mut Digest, program: &Program) {
    for step in program.steps() {
        let rows = step.read(0).map(|read| (read.rows(), read.together()));
        digest.add((step.layer().index(), step.output(), step.scratch(), rows));
    }
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(40, "Program", altered);
}

/// Offsets that wrap in 32 bits and not in 64 must get the same verdict.
fn altered<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let mut bytes = [0; STORED.len()];
    bytes.copy_from_slice(STORED);
    let words = bytes.as_chunks_mut().0;
    let value = (sweep.rng.next_u32() as i32) >> sweep.below(32);
    words[4 + sweep.below(words.len() - 4)] = value.to_le_bytes();
    let round = |sum: u32, &word| {
        (sum.rotate_left(13) ^ u32::from_le_bytes(word)).wrapping_mul(0x9E37_79B1)
    };
    words[3] = words[4..].iter().fold(0, round).to_le_bytes();
    match Program::new(&bytes) {
        Ok(program) => add_steps(sweep.digest, &program),
        Err(error) => sweep.digest.add(error),
    }
    Ok(())
}
