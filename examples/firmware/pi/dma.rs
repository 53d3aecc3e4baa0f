//! Channel 0 of the BCM2835's DMA controller, in 2-D mode.

use core::arch::asm;

use tileplan::transfer::{Descriptor, Engine, Side};

/// The chip takes runs of any length, but QEMU's model of it moves whole words.
pub const ENGINE: Engine<1> = Engine::BCM2835.align(4);

const STATUS: *mut u32 = 0x3F00_7000 as *mut u32;
const FIRST_BLOCK: *mut u32 = 0x3F00_7004 as *mut u32;
const ACTIVE: u32 = 1 << 0;
const ERROR: u32 = 1 << 8;

const TWO_DIMENSIONS: u32 = 1 << 1;
const ADVANCE_DESTINATION: u32 = 1 << 4;
const ADVANCE_SOURCE: u32 = 1 << 8;

/// Where the controller sees RAM, past its own cache.
const BUS_RAM: u32 = 0xC000_0000;
const CHAIN_LEN: usize = 64;
const MAX_POLLS: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The descriptor is not one for [`ENGINE`].
    OutOfRange(Descriptor<u32, 1>),
    /// The channel reports an error.
    Failed,
    /// The channel did not finish.
    Stuck,
}

#[repr(C, align(32))]
struct ControlBlock {
    flags: u32,
    source: u32,
    destination: u32,
    len: u16,
    further_rows: u16,
    source_gap: i16,
    destination_gap: i16,
    next: u32,
    reserved: [u32; 2],
}

impl ControlBlock {
    fn new(descriptor: &Descriptor<u32, 1>, source: u32, destination: u32) -> Option<Self> {
        let gap = |side| descriptor.gaps(side)[0].try_into().ok();
        let further_rows = descriptor.loops[0].count.checked_sub(1)?;
        if further_rows >= 1 << 14 || !descriptor.len.is_multiple_of(4) {
            return None;
        }
        Some(Self {
            flags: TWO_DIMENSIONS | ADVANCE_SOURCE | ADVANCE_DESTINATION,
            source: source.checked_add(descriptor.source)?,
            destination: destination.checked_add(descriptor.destination)?,
            len: descriptor.len.try_into().ok()?,
            further_rows: further_rows as u16,
            source_gap: gap(Side::Source)?,
            destination_gap: gap(Side::Destination)?,
            next: 0,
            reserved: [0; 2],
        })
    }
}

// SAFETY: a control block is plain integers.
static mut CHAIN: [ControlBlock; CHAIN_LEN] = unsafe { core::mem::zeroed() };

/// The channel, and the chain of control blocks that it reads.
pub struct Dma(());

impl Dma {
    /// # Safety
    /// It may be called only once.
    pub(super) unsafe fn take() -> Self {
        Self(())
    }

    /// Starts the descriptors, whose offsets count from `source` and `destination`. It first waits
    /// for the last transfer, and returns while up to 64 of these are under way.
    ///
    /// # Safety
    /// Until the next [`wait`](Self::wait) returns, the bytes that they read must be valid and
    /// unchanged, and those that they write must be valid and otherwise unused.
    pub unsafe fn start(
        &mut self,
        descriptors: impl IntoIterator<Item = Descriptor<u32, 1>>,
        source: *const u8,
        destination: *mut u8,
    ) -> Result<(), Fault> {
        let (source, destination) = (on_bus(source), on_bus(destination));
        let chain = (&raw mut CHAIN).cast::<ControlBlock>();
        let mut descriptors = descriptors.into_iter().peekable();
        while descriptors.peek().is_some() {
            self.wait()?;
            for (position, descriptor) in descriptors.by_ref().take(CHAIN_LEN).enumerate() {
                let block = ControlBlock::new(&descriptor, source, destination);
                let block = block.ok_or(Fault::OutOfRange(descriptor))?;
                // SAFETY: the position is within the chain, which the idle channel does not read.
                unsafe {
                    chain.add(position).write(block);
                    if position > 0 {
                        (*chain.add(position - 1)).next = on_bus(chain.add(position));
                    }
                }
            }
            // SAFETY: these are the channel's registers, and the caller vouches for the memory.
            unsafe {
                asm!("dsb sy", options(nostack));
                FIRST_BLOCK.write_volatile(on_bus(chain));
                STATUS.write_volatile(ACTIVE);
            }
        }
        Ok(())
    }

    /// Returns once all that was started has been copied.
    pub fn wait(&mut self) -> Result<(), Fault> {
        for _ in 0..MAX_POLLS {
            // SAFETY: this is the channel's register.
            let status = unsafe { STATUS.read_volatile() };
            if status & ERROR != 0 {
                return Err(Fault::Failed);
            }
            if status & ACTIVE == 0 {
                // SAFETY: it only keeps later accesses after the copy.
                unsafe { asm!("dsb sy", options(nostack)) };
                return Ok(());
            }
        }
        Err(Fault::Stuck)
    }
}

/// The board has 1 GiB of RAM, so no bits are lost.
fn on_bus<X>(pointer: *const X) -> u32 {
    pointer.expose_provenance() as u32 | BUS_RAM
}
