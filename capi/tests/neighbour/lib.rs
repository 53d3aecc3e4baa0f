//! Another Rust static library, with its own panic handler, compiler routines and copy of tileplan.

#![no_std]

use tileplan::program::Program;

mod model {
    include!(env!("MODEL_SOURCE"));
}

/// Runs the model as `model_in_c` in `../one_model.c` does.
#[unsafe(no_mangle)]
pub extern "C" fn model_in_rust(memory: &mut [u8; model::MEMORY_BYTES]) -> i32 {
    let mut run = || {
        let program = Program::new(model::PROGRAM).ok()?;
        let mut session = program.session(memory, model::KERNELS).ok()?;
        session.input_mut(0).ok()?.fill(7);
        session.run().ok()?.output(0).ok()?.first().copied()
    };
    run().map_or(-1, i32::from)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
