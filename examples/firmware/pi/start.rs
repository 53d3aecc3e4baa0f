//! From reset to Rust. QEMU starts every core here, in EL3 with the MMU off and `.bss` zeroed.

use super::{Board, CORES, Cores, Dma, cores, exit};

const STACK_BYTES: usize = 256 << 10;

core::arch::global_asm!(
    r#".section .text.start, "ax"
    .global _start
    _start:
        adr x1, 2f
        msr vbar_el3, x1
        mrs x0, mpidr_el1
        and x0, x0, #0xff
        ldr x1, =3f
        ldr x2, ={STACK_BYTES}
        msub x1, x0, x2, x1
        mov sp, x1
        b {enter}

        // Each of the 16 kinds of exception is a fault.
        .balign 2048
    2:  .rept 16
        .balign 128
        mrs x0, esr_el3
        mrs x1, elr_el3
        b {fault}
        .endr

    .section .bss.stacks, "aw", %nobits
        .balign 16
        .skip {CORES} * {STACK_BYTES}
    3:
    .text"#,
    STACK_BYTES = const STACK_BYTES,
    CORES = const CORES,
    enter = sym enter,
    fault = sym fault,
);

extern "C" fn enter(core: usize) -> ! {
    cores::listen(core);
    if core != 0 {
        cores::serve(core);
    }
    // SAFETY: only core 0 gets here, once.
    let (cores, dma) = unsafe { (Cores::take(), Dma::take()) };
    crate::run(Board { cores, dma });
    exit(0)
}

extern "C" fn fault(syndrome: u64, address: u64) -> ! {
    panic!("the instruction at {address:#x} faulted, with syndrome {syndrome:#x}")
}
