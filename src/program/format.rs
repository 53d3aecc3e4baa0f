//! Where each field of a program lies, counted in 32-bit words. `docs/program.md` says what they mean.

use core::fmt;

/// A little-endian word, at any alignment.
pub(crate) type Le32 = [u8; 4];

/// A field that may be absent, where it is.
pub(crate) const NONE: usize = u32::MAX as usize;

/// Sizes, offsets and counts stay below this, so that sums of two cannot wrap and each fits an `i32`.
pub(crate) const LIMIT: usize = i32::MAX as usize;

pub(crate) mod header {
    pub(crate) const MAGIC: usize = 0;
    pub(crate) const VERSION: usize = 1;
    pub(crate) const BYTES: usize = 2;
    pub(crate) const CHECKSUM: usize = 3;
    pub(crate) const PEAK: usize = 4;
    pub(crate) const ALIGN: usize = 5;
    pub(crate) const PLAIN: usize = 6;
    pub(crate) const INPUTS: usize = 7;
    pub(crate) const OUTPUTS: usize = 9;
    pub(crate) const LAYERS: usize = 11;
    pub(crate) const STEPS: usize = 13;
    /// From a table's count to the field that says where it starts.
    pub(crate) const START: usize = 1;
    pub(crate) const LEN: usize = 15;
}

pub(crate) mod port {
    /// A port starts as an operand does.
    pub(crate) const SCALE: usize = 5;
    pub(crate) const RANK: usize = 6;
    pub(crate) const SHAPE: usize = 7;
    pub(crate) const LEN: usize = 8;
}

pub(crate) mod layer {
    /// Four bytes: the operator, the kind, and the least and greatest output.
    pub(crate) const TAGS: usize = 0;
    pub(crate) const ORIGIN: usize = 1;
    pub(crate) const READS: usize = 2;
    pub(crate) const OPERANDS: usize = 3;
    pub(crate) const FILTER: usize = 4;
    pub(crate) const SCRATCH: usize = 5;
    pub(crate) const GATHER: usize = 6;
    pub(crate) const PARAMETERS: usize = 7;
    pub(crate) const PARAMETER_BYTES: usize = 8;
    pub(crate) const LEN: usize = 9;
}

pub(crate) mod operand {
    /// A byte for the element type, a byte for the storage, and two for the zero point.
    pub(crate) const TAGS: usize = 0;
    pub(crate) const ROWS: usize = 1;
    pub(crate) const COLUMNS: usize = 2;
    pub(crate) const CHANNELS: usize = 3;
    pub(crate) const PLACE: usize = 4;
    pub(crate) const LEN: usize = 5;
    /// An operand that is read is followed by its window. A span of 0 reads every row.
    pub(crate) const SPAN: usize = 5;
    pub(crate) const STRIDE: usize = 6;
    pub(crate) const BEFORE: usize = 7;
    pub(crate) const REPEAT: usize = 8;
    pub(crate) const READ_LEN: usize = 9;

    /// The place is the offset of the first row, and the others follow it.
    pub(crate) const PACKED: u8 = 0;
    /// The place is the position of a table of each row's offset.
    pub(crate) const SCATTERED: u8 = 1;
    /// The place is the position of the elements themselves.
    pub(crate) const CONSTANT: u8 = 2;
    /// An input that has no place, since a layer takes its rows as they arrive.
    pub(crate) const ARRIVING: u8 = 3;
}

pub(crate) mod step {
    pub(crate) const LAYER: usize = 0;
    pub(crate) const INDEX: usize = 1;
    pub(crate) const SCRATCH: usize = 2;
    pub(crate) const LEN: usize = 3;
}

/// The checksum of the words after its own. Each round is a bijection, so damage within one word
/// always shows, and it costs a tenth of a CRC without a table.
pub(crate) fn checksum(program: &[Le32]) -> u32 {
    let covered = program.get(header::PEAK..).unwrap_or_default();
    covered.iter().fold(0, |sum, &word| {
        (sum.rotate_left(13) ^ u32::from_le_bytes(word)).wrapping_mul(0x9E37_79B1)
    })
}

/// A position in a program. A field past the program's end reads as 0.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    program: &'a [Le32],
    at: usize,
}

impl<'a> Record<'a> {
    pub(crate) const fn first(program: &'a [Le32]) -> Self {
        Self { program, at: 0 }
    }

    pub(crate) const fn program(&self) -> &'a [Le32] {
        self.program
    }

    // An unaligned load is ten instructions on a small chip, but one where there is DSP.
    #[cfg_attr(all(target_os = "none", not(tileplan_dsp)), inline(never))]
    #[cfg_attr(tileplan_dsp, inline(always))]
    pub(crate) fn get(&self, field: usize) -> usize {
        let word = self.program.get(self.at.wrapping_add(field));
        word.map_or(0, |&word| u32::from_le_bytes(word) as usize)
    }

    pub(crate) fn bytes(&self, field: usize) -> Le32 {
        (self.get(field) as u32).to_le_bytes()
    }

    pub(crate) const fn skip(&self, words: usize) -> Self {
        self.jump(self.at.wrapping_add(words))
    }

    pub(crate) const fn jump(&self, at: usize) -> Self {
        let program = self.program;
        Self { program, at }
    }

    /// The record whose position is in `field`.
    pub(crate) fn follow(&self, field: usize) -> Self {
        self.jump(self.get(field))
    }

    /// The words from here to the program's end.
    pub(crate) fn rest(&self) -> &'a [Le32] {
        self.program.get(self.at..).unwrap_or_default()
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "word {} of {}", self.at, self.program.len())
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Record<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "word {} of {}", self.at, self.program.len());
    }
}

/// The product of `factors`, or [`LIMIT`] if it is not below that.
#[inline(never)]
pub(crate) fn product(factors: &[usize]) -> usize {
    let times = |product: usize, &factor| product.saturating_mul(factor).min(LIMIT);
    factors.iter().fold(1, times)
}
