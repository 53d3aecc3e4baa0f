use tileplan::Error;

pub struct Input {}

pub struct Buffers {}

probes! { |input, out|
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    measure(&Input {}, &mut Buffers {});
    Ok(())
}
