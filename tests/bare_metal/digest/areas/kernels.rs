use core::hint::black_box;

use tileplan::program::{Event, Program};
use tileplan::{Error, Int, kernels};

use crate::digest::Digest;
use crate::sweep::Sweep;
use crate::tour::Tour;

const STORED: &[u8] = include_bytes!("../../../data/kernels/every_kernel.program");

/// Runs a model that has every kernel on these sixteenths, and adds what each step writes.
fn run(digest: &mut Digest, sixteenths: [i16; 96]) -> [u8; 12] {
    let program = Program::new(black_box(STORED)).expect("the stored program is valid");
    let mut memory = [0; 2048];
    let mut session = program.session(&mut memory, kernels::ALL).expect("it fits");
    let input = session.input_mut(0).expect("it has an input");
    for (bytes, value) in input.as_chunks_mut().0.iter_mut().zip(sixteenths) {
        *bytes = (f32::from(value) / 16.0).to_le_bytes();
    }
    while let Event::Ran(step) = session.step().expect("the input is filled") {
        let place = step.output();
        digest.add_all(&session.memory()[place]);
    }
    let means = session.output(1).expect("the run has finished");
    means.try_into().expect("it has twelve means")
}

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let means = run(tour.digest, core::array::from_fn(|at| at as i16 * 7 - 300));
    tour.log("every kernel", &means.as_slice());
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(5, "kernels", |sweep| {
        let input = core::array::from_fn(|_| sweep.below(1200) as i16 - 600);
        run(sweep.digest, input);
        Ok(())
    });
}
