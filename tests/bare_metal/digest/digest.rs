//! A hash that does not depend on the machine's word size or byte order.

use core::hash::{Hash, Hasher};

/// FNV-1a. A slice of integers would reach it as native bytes, so lists go through `add_all`.
pub struct Digest(u64);

impl Digest {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }

    pub fn add_all(&mut self, values: impl IntoIterator<Item: Hash>) {
        let count = values.into_iter().map(|value| self.add(value)).count();
        self.add(count);
    }
}

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn write_u16(&mut self, value: u16) {
        self.write_u64(value.into());
    }

    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    #[inline(never)]
    fn write_u64(&mut self, value: u64) {
        self.write(&value.to_le_bytes());
    }
}
