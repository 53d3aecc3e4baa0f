//! The bytes of a program, in the layout of `program::format`.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use crate::program::Program;
use crate::program::format::{self, header};

/// A header and its four tables, and then the data that they point to.
pub(super) struct Writer {
    words: Vec<[u8; 4]>,
    /// Where each piece of data was put, so that equal ones are stored once.
    stored: BTreeMap<Vec<u8>, usize>,
}

/// The count's field in the header, and the length of an entry.
pub(super) type Table = (usize, usize);

pub(super) const INPUTS: Table = (header::INPUTS, format::port::LEN);
pub(super) const OUTPUTS: Table = (header::OUTPUTS, format::port::LEN);
pub(super) const LAYERS: Table = (header::LAYERS, format::layer::LEN);
pub(super) const STEPS: Table = (header::STEPS, format::step::LEN);

fn word(number: usize) -> [u8; 4] {
    (number as u32).to_le_bytes()
}

/// Four bytes as one field.
pub(super) fn tags(bytes: [u8; 4]) -> usize {
    u32::from_le_bytes(bytes) as usize
}

impl Writer {
    pub fn new(counts: [(Table, usize); 4]) -> Self {
        let mut words = vec![[0; 4]; header::LEN];
        for ((field, len), count) in counts {
            words[field] = word(count);
            words[field + header::START] = word(words.len());
            words.resize(words.len() + count * len, [0; 4]);
        }
        let stored = BTreeMap::new();
        Self { words, stored }
    }

    pub fn set(&mut self, field: usize, number: usize) {
        self.words[field] = word(number);
    }

    pub fn set_entry(&mut self, (field, len): Table, index: usize, fields: &[usize]) {
        debug_assert_eq!(fields.len(), len);
        let start = tags(self.words[field + header::START]) + index * len;
        for (at, &number) in fields.iter().enumerate() {
            self.set(start + at, number);
        }
    }

    /// Stores bytes, padded to whole words, and gives their position.
    pub fn bytes(&mut self, bytes: &[u8]) -> usize {
        *self.stored.entry(bytes.to_vec()).or_insert_with(|| {
            let start = self.words.len();
            self.words.resize(start + bytes.len().div_ceil(4), [0; 4]);
            self.words[start..].as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
            start
        })
    }

    /// Stores numbers, and gives their position.
    pub fn numbers(&mut self, numbers: &[usize]) -> usize {
        self.bytes(&numbers.iter().flat_map(|&n| word(n)).collect::<Vec<_>>())
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.words[header::MAGIC] = Program::MAGIC;
        self.set(header::VERSION, Program::VERSION as usize);
        self.set(header::BYTES, self.words.len() * 4);
        self.set(header::CHECKSUM, format::checksum(&self.words) as usize);
        self.words.into_flattened()
    }
}
