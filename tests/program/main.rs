//! Programs: their check, their sessions, stepping with other kernels, and the compiler's refusals.
#![cfg(feature = "tflite")]

#[allow(dead_code, reason = "inner tensors are for the kernels' tests")]
#[path = "../kernels/cases.rs"]
mod cases;
mod compiling;
mod damage;
mod own_kernels;
mod session;
mod stored;

use cases::Case;
use tileplan::program::{Program, Session};

/// A model that needs every kernel, with a float input and three outputs.
fn every_kernel() -> Case {
    cases::read(&cases::stored().join("every_kernel.cases")).remove(0)
}

/// Fills any input's row from a case.
fn feed<'a>(case: &'a Case, program: Program<'a>) -> impl Fn(usize, usize, &mut [u8]) + 'a {
    move |input, row, bytes| {
        let mut rows = case.input(&program, input).chunks(bytes.len());
        bytes.copy_from_slice(rows.nth(row).unwrap());
    }
}

fn outputs(session: &Session) -> Vec<u8> {
    let output = |at| session.output(at).unwrap().to_vec();
    (0..session.program().output_count())
        .flat_map(output)
        .collect()
}
