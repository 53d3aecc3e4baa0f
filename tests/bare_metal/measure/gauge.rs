//! What one call costs: bytes of stack on Cortex-M, and instructions on RISC-V.

/// Paints the free stack, and finds the deepest word that `call` wrote over.
#[cfg(target_arch = "arm")]
#[inline(always)]
pub fn measure<R>(call: impl FnOnce() -> R) -> (usize, R) {
    const PAINT: u32 = 0xA5C3_965A;
    const WORDS: usize = 4096;

    let top: *mut u32;
    // SAFETY: this only reads the stack pointer.
    unsafe { core::arch::asm!("mov {}, sp", out(reg) top, options(nomem, nostack)) };
    // These loops call nothing, because a call would write below `top` itself.
    let mut depth = 0;
    while depth < WORDS {
        depth += 1;
        // SAFETY: the RAM below the stack pointer is free, and no interrupt is enabled.
        unsafe { top.wrapping_sub(depth).write_volatile(PAINT) };
    }
    let result = call();
    // SAFETY: these are the words painted above.
    while depth > 0 && unsafe { top.wrapping_sub(depth).read_volatile() } == PAINT {
        depth -= 1;
    }
    assert!(depth < WORDS, "the call went past the painted stack");
    (depth * size_of::<u32>(), result)
}

/// The counter is exact under QEMU's `-icount shift=0`.
#[cfg(target_arch = "riscv32")]
#[inline(always)]
pub fn measure<R>(call: impl FnOnce() -> R) -> (usize, R) {
    use riscv::register::minstret;

    let before = minstret::read();
    let result = call();
    (minstret::read().wrapping_sub(before), result)
}
