//! Measures the stack, and counts instructions under QEMU's `-icount`.

use core::arch::asm;

const PAINT: u32 = 0xA5C3_965A;

unsafe extern "C" {
    /// The end of the statics, and the top of the stack.
    static mut __sheap: u32;
    static mut _stack_start: u32;
}

/// The lowest word that is watched.
fn floor() -> *mut u32 {
    (&raw mut _stack_start)
        .wrapping_sub(2048)
        .max(&raw mut __sheap)
}

#[inline(always)]
pub fn paint_stack() {
    let (mut word, top): (_, *mut u32);
    word = floor();
    // SAFETY: the RAM between the statics and the stack pointer is free, and this calls nothing.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) top);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) top);
        while word < top {
            word.write_volatile(PAINT);
            word = word.wrapping_add(1);
        }
    }
}

/// The most bytes of stack that were in use since reset, or 0 if it reached the statics.
pub fn stack_used() -> u32 {
    let mut word = floor();
    // SAFETY: these are the painted words, and the stack in use ends them.
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    let used = (&raw mut _stack_start).addr() - word.addr();
    if word == floor() { 0 } else { used as u32 }
}

pub fn instructions<R>(run: impl FnOnce() -> R) -> (u32, R) {
    let before = now();
    let result = run();
    (now().wrapping_sub(before), result)
}

/// The count for a loop of a million instructions, by which the counter is checked.
pub fn known_loop() -> u32 {
    // SAFETY: it only counts a register down.
    let spin = || unsafe {
        #[cfg(target_arch = "arm")]
        asm!("2: subs r0, #1", "bne 2b", inout("r0") 500_000 => _);
        #[cfg(target_arch = "riscv32")]
        asm!("2: addi a0, a0, -1", "bnez a0, 2b", inout("a0") 500_000 => _);
    };
    instructions(spin).0
}

#[cfg(target_arch = "riscv32")]
fn now() -> u32 {
    riscv::register::minstret::read() as u32
}

/// The MPS2's first timer ticks every 40 ns, and at `shift=5` an instruction takes 32.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
fn now() -> u32 {
    let [control, value] = [0x4000_0000, 0x4000_0004].map(|address| address as *mut u32);
    // SAFETY: these are that timer's registers, and nothing else uses it.
    let ticks = unsafe {
        if control.read_volatile() == 0 {
            value.write_volatile(u32::MAX);
            control.write_volatile(1);
        }
        !value.read_volatile()
    };
    ticks.wrapping_add(ticks / 4)
}

/// The micro:bit's instructions are not counted.
#[cfg(all(target_arch = "arm", not(target_abi = "eabihf")))]
const fn now() -> u32 {
    0
}
