//! Running one function on all the cores. An idle core sleeps until its mailbox is written.

use core::arch::asm;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

pub const CORES: usize = 4;

/// One register for each core.
const MAILBOX_INTERRUPTS: *mut u32 = 0x4000_0050 as *mut u32;
/// Four registers for each core, of which the first is used. A write sets bits.
const MAILBOX_SET: *mut u32 = 0x4000_0080 as *mut u32;
/// The same mailboxes, to read. A write clears bits.
const MAILBOX_CLEAR: *mut u32 = 0x4000_00C0 as *mut u32;

type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// Points to a [`Job`] while `BUSY` is above 0.
static JOB: AtomicPtr<()> = AtomicPtr::new(null_mut());
static BUSY: AtomicUsize = AtomicUsize::new(0);

/// Core 0's handle on all the cores.
pub struct Cores(());

impl Cores {
    /// # Safety
    /// Only core 0 may call this, and only once.
    pub(super) unsafe fn take() -> Self {
        Self(())
    }

    /// Calls `job` on every core with that core's number, and returns when all have finished.
    pub fn run(&mut self, job: impl Fn(usize) + Sync) {
        let job: Job = &job;
        JOB.store((&raw const job).cast_mut().cast(), Ordering::Release);
        BUSY.store(CORES - 1, Ordering::Release);
        (1..CORES).for_each(wake);
        job(0);
        sleep(0);
    }
}

pub(super) fn serve(core: usize) -> ! {
    loop {
        sleep(core);
        // SAFETY: `run` stored this before it woke the core, and returns only once `BUSY` is 0.
        let job = unsafe { *JOB.load(Ordering::Acquire).cast::<Job>() };
        job(core);
        if BUSY.fetch_sub(1, Ordering::AcqRel) == 1 {
            wake(0);
        }
    }
}

/// Lets the core's mailbox end a `wfi`. Interrupts stay masked, so none is taken.
pub(super) fn listen(core: usize) {
    // SAFETY: the board has this register for each core.
    unsafe { MAILBOX_INTERRUPTS.add(core).write_volatile(1) };
}

fn wake(core: usize) {
    // SAFETY: the board has this register for each core.
    unsafe {
        asm!("dsb sy", options(nostack));
        MAILBOX_SET.add(4 * core).write_volatile(1);
    }
}

fn sleep(core: usize) {
    // SAFETY: the board has this register for each core.
    unsafe {
        let mailbox = MAILBOX_CLEAR.add(4 * core);
        while mailbox.read_volatile() == 0 {
            asm!("wfi", options(nostack));
        }
        mailbox.write_volatile(1);
        asm!("dsb sy", options(nostack));
    }
}
