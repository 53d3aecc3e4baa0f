//! Starting the harts of QEMU's `virt` board.

use crate::{HARTS, join_and_exit, work};

/// The CLINT's software-interrupt registers, one for each hart.
const SOFTWARE_INTERRUPTS: *mut u32 = 0x0200_0000 as *mut u32;

// `riscv-rt` calls this before RAM is ready, so it cannot be Rust. Hart 0 answers true and
// initialises RAM. The others sleep until it raises their software interrupt.
core::arch::global_asm!(
    ".global _mp_hook
    _mp_hook:
        beqz a0, 2f
        csrsi mie, {SOFTWARE}
    1:  wfi
        csrr t0, mip
        andi t0, t0, {SOFTWARE}
        beqz t0, 1b
        csrci mie, {SOFTWARE}
        fence
    2:  seqz a0, a0
        ret",
    SOFTWARE = const 1 << 3,
);

#[riscv_rt::entry]
fn main(hart: usize) -> ! {
    if hart != 0 {
        work(hart);
        loop {
            riscv::asm::wfi();
        }
    }
    riscv::asm::fence();
    for other in 1..HARTS {
        // SAFETY: the board has this register for each of its harts.
        unsafe { SOFTWARE_INTERRUPTS.add(other).write_volatile(1) };
    }
    work(hart);
    join_and_exit()
}
