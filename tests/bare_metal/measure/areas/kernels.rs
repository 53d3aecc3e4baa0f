use tileplan::Error;
use tileplan::kernels::*;
use tileplan::program::{Program, Routine};

pub struct Input {
    program: Program<'static>,
}

pub struct Buffers<'a> {
    memory: &'a mut [u8],
}

/// Runs the steps that are these kernels', and counts them.
fn steps(input: &Input, out: &mut Buffers, kernels: &[Routine]) -> usize {
    let mut count = 0;
    for step in input.program.steps() {
        for kernel in kernels {
            count += usize::from(kernel.run(&step, out.memory).is_ok());
        }
    }
    count
}

fn session(input: &Input, out: &mut Buffers) -> Option<usize> {
    let mut session = input.program.session(out.memory, ALL).ok()?;
    Some(
        session
            .run_with(|_, _, row| row.fill(0x40))
            .output(0)
            .ok()?
            .len(),
    )
}

probes! { |input, out|
    all "Session with kernels::ALL" ("{} steps", input.program.step_count()) => session(input, out).unwrap_or(0);
    conv "CONV" ("8 x 6 x 5 outputs of 18 taps") => steps(input, out, &[CONV]);
    depthwise "DEPTHWISE" ("8 x 6 x 5 outputs of 9 taps") => steps(input, out, &[DEPTHWISE]);
    dense "DENSE" ("120 inputs, 4 outputs") => steps(input, out, &[DENSE]);
    pools "AVERAGE_POOL, MAX_POOL, MEAN" ("192 outputs") => steps(input, out, &[AVERAGE_POOL, MAX_POOL, MEAN]);
    binary "ADD, SUB, MUL" ("960 outputs") => steps(input, out, &[ADD, SUB, MUL]);
    copies "PAD and the other copies" ("1120 outputs") =>
        steps(input, out, &[PAD, CONCATENATION, RESIZE, TRANSPOSE, RESHAPE]);
    functions "SOFTMAX, TABLE" ("124 outputs") => steps(input, out, &[SOFTMAX, TABLE]);
    floats "QUANTIZE, DEQUANTIZE" ("100 outputs") => steps(input, out, &[QUANTIZE, DEQUANTIZE]);
}

/// No kernel's stack depends on its layer, so one model serves both scales.
fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let bytes = include_bytes!("../../../data/kernels/every_kernel.program");
    let program = Program::new(bytes).expect("the stored program is valid");
    let memory = &mut [0; 2048];
    measure(&Input { program }, &mut Buffers { memory });
    Ok(())
}
