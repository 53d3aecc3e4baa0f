//! Runs the stored cases of `tests/data/kernels` on a board, where Arm's DSP instructions may stand in
//! for the safe loops, and compares every step's output with the host's.
//!
//! On the host, this writes the programs, inputs and digests to the file that its argument names. An
//! image is built with that file's path in `BUNDLE`. With the argument `spoil`, it must fail.
#![cfg_attr(target_os = "none", no_std, no_main)]
#![cfg_attr(not(any(target_os = "none", feature = "tflite")), allow(dead_code))]

#[cfg(target_os = "none")]
mod board;
#[cfg(feature = "tflite")]
#[allow(dead_code)]
#[path = "../../kernels/cases.rs"]
mod cases;
#[cfg(not(feature = "tflite"))]
#[path = "../entry.rs"]
mod entry;

#[cfg(target_os = "none")]
use board::run;
use tileplan::kernels;
use tileplan::program::{Event, Program};

#[cfg(not(any(target_os = "none", feature = "tflite")))]
use entry::main;

/// What a micro:bit has room for, beside a stack.
const MEMORY_BYTES: usize = 12 << 10;

/// FNV-1a of all that the steps write, and then of the bytes around the memory.
fn digest(program: &[u8], inputs: &[u8]) -> u32 {
    let program = Program::new(program).expect("a valid program");
    let input = |index: usize| {
        let earlier = program.inputs().take(index).map(|port| port.bytes());
        &inputs[earlier.sum()..][..program.input(index).unwrap().bytes()]
    };
    let mut digest = 0x811C_9DC5u32;
    let mut add = |bytes: &[u8]| {
        for &byte in bytes {
            digest = (digest ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    };

    // The memory's address is odd.
    #[repr(align(4))]
    struct Aligned([u8; MEMORY_BYTES]);
    let mut room = Aligned([0xA5; MEMORY_BYTES]);
    let (before, rest) = room.0.split_at_mut(5);
    let (memory, after) = rest.split_at_mut(program.peak());
    let mut session = program.session(memory, kernels::ALL).expect("kernels");
    for index in 0..program.input_count() {
        if let Ok(bytes) = session.input_mut(index) {
            bytes.copy_from_slice(input(index));
        }
    }
    loop {
        match session.step().expect("filled inputs") {
            Event::Row {
                input: index,
                row,
                bytes,
                ..
            } => {
                bytes.copy_from_slice(&input(index)[row * bytes.len()..][..bytes.len()]);
            }
            Event::Ran(step) => {
                let place = step.output();
                add(&session.memory()[place]);
            }
            _ => break,
        }
    }
    add(before);
    add(after);
    digest
}

#[cfg(feature = "tflite")]
fn main() {
    use tileplan::tflite::{Inputs, Options};

    let path = std::env::args().nth(1).expect("the path of the bundle");
    let folder = std::env::var_os("TILEPLAN_CASES").map_or_else(cases::stored, Into::into);
    let whole = Options::new().capacity(u64::MAX);
    let by_rows = Options::new()
        .inputs(Inputs::Arriving)
        .short_steps(true)
        .align(1);
    let mut bundle = Vec::new();
    for case in cases::all(&folder) {
        for options in [&whole, &by_rows] {
            let compiled = case.compile(options);
            let digest = digest(compiled.bytes(), &case.inputs).to_le_bytes();
            for field in [
                case.name.as_bytes(),
                compiled.bytes(),
                &case.inputs,
                &digest,
            ] {
                bundle.extend((field.len() as u32).to_le_bytes());
                bundle.extend(field);
            }
        }
    }
    std::fs::write(path, bundle).expect("a file to write");
}
