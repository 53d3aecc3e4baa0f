use tileplan::Error;
use tileplan::program::Program;

pub struct Input {
    bytes: &'static [u8],
}

pub struct Buffers;

/// Checks a program, and adds up the bytes that its steps write.
fn walk(bytes: &[u8]) -> usize {
    let written = |program: Program| program.steps().map(|step| step.output().len()).sum();
    Program::new(bytes).map_or(0, written)
}

probes! { |input, out|
    program "Program" ("{} bytes, checked and stepped", input.bytes.len()) => walk(input.bytes);
}

/// Nothing here grows with the input but the time.
fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let bytes = include_bytes!("../../../data/kernels/every_kernel.program");
    measure(&Input { bytes }, &mut Buffers);
    Ok(())
}
