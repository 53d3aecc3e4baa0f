//! What the runtime asks of a machine. The host and the Raspberry Pi each have a driver.

use core::sync::atomic::{AtomicI8, Ordering};

use tileplan::transfer::{Descriptor, Engine};

pub const CORES: usize = 4;

/// QEMU's model of this engine moves whole words.
pub const ENGINE: Engine<1> = Engine::BCM2835.align(WORD_BYTES);
pub const WORD_BYTES: u32 = 4;

pub trait Machine<'m> {
    /// Starts the descriptors, whose offsets count from the starts of the two memories.
    fn start(
        &mut self,
        descriptors: impl IntoIterator<Item = Descriptor<u32, 1>>,
        source: &'m [Byte],
        destination: &'m [Byte],
    );

    /// Returns once all that was started has been copied.
    fn wait(&mut self);

    /// Calls `job` on every core with that core's number, and returns when all have finished.
    fn on_each_core(&mut self, job: impl Fn(usize) + Sync);
}

/// A byte that the cores and the engine share. The schedule keeps them apart, so these loads and
/// stores need no ordering, and compile to plain ones.
#[derive(Default)]
#[repr(transparent)]
pub struct Byte(AtomicI8);

impl Byte {
    pub const fn new(value: i8) -> Self {
        Self(AtomicI8::new(value))
    }

    pub fn get(&self) -> i8 {
        self.0.load(Ordering::Relaxed)
    }

    pub fn set(&self, value: i8) {
        self.0.store(value, Ordering::Relaxed);
    }
}

pub fn copy(source: &[Byte], destination: &[Byte]) {
    for (from, to) in source.iter().zip(destination) {
        to.set(from.get());
    }
}

/// Continues an FNV-1a hash, which starts from [`NO_BYTES`].
pub fn digest(earlier: u32, bytes: &[Byte]) -> u32 {
    let mix =
        |hash: u32, byte: &Byte| (hash ^ u32::from(byte.get() as u8)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(earlier, mix)
}

pub const NO_BYTES: u32 = 0x811C_9DC5;
