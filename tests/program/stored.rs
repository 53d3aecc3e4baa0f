//! Programs of format version 1, which every later release must still run. Never rewrite them.

use tileplan::kernels;
use tileplan::program::Program;

use crate::{every_kernel, feed, outputs, own_kernels};

pub const PACKED: &[u8] = include_bytes!("../data/kernels/every_kernel.program");
pub const PLAIN: &[u8] = include_bytes!("../data/kernels/every_kernel_plain.program");

#[test]
fn a_stored_program_gives_the_interpreters_answer() {
    let (case, program) = (every_kernel(), Program::new(PACKED).unwrap());
    let mut memory = vec![0xA5; program.peak()];
    let mut session = program.session(&mut memory, kernels::ALL).unwrap();
    assert_eq!(
        outputs(session.run_with(feed(&case, program))),
        case.outputs
    );
    for kernel in kernels::ALL {
        assert!(
            program.layers().any(|layer| kernel.accepts(&layer)),
            "{kernel:?}"
        );
    }
}

#[test]
fn a_stored_program_with_plain_weights_gives_it_too() {
    let case = every_kernel();
    assert_eq!(
        own_kernels::run(&case, Program::new(PLAIN).unwrap()),
        case.outputs
    );
}
