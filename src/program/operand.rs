use core::ops::Range;

use super::format::{Record, operand};

/// The type of a tensor's elements. Floats are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u32)]
pub enum ElementType {
    /// `i8`
    Int8 = 0,
    /// `u8`
    UInt8 = 1,
    /// `f32`
    Float32 = 2,
}

impl ElementType {
    /// The bytes of one element.
    #[must_use]
    pub const fn bytes(self) -> usize {
        match self {
            Self::Int8 | Self::UInt8 => 1,
            Self::Float32 => 4,
        }
    }

    /// `int8`, `uint8` or `float32`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int8 => "int8",
            Self::UInt8 => "uint8",
            Self::Float32 => "float32",
        }
    }
}

/// A tensor as one layer sees it: rows of columns of channels, none of them 0.
///
/// The rows are those that the plan streams, so a sequence has a row for each moment whichever axis
/// the model keeps time in. Each accessor takes constant time.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Operand<'a>(pub(super) Record<'a>);

impl<'a> Operand<'a> {
    /// The type of its elements.
    #[must_use]
    pub fn element_type(&self) -> ElementType {
        match self.0.bytes(operand::TAGS) {
            [1, ..] => ElementType::UInt8,
            [2, ..] => ElementType::Float32,
            _ => ElementType::Int8,
        }
    }

    /// The integer that stands for 0.
    #[must_use]
    pub fn zero_point(&self) -> i32 {
        let [.., low, high] = self.0.bytes(operand::TAGS);
        i16::from_le_bytes([low, high]).into()
    }

    /// Its height.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.0.get(operand::ROWS)
    }

    /// Its width.
    #[must_use]
    pub fn columns(&self) -> usize {
        self.0.get(operand::COLUMNS)
    }

    /// Its depth.
    #[must_use]
    pub fn channels(&self) -> usize {
        self.0.get(operand::CHANNELS)
    }

    /// The bytes of one row.
    #[must_use]
    pub fn row_bytes(&self) -> usize {
        let elements = self.columns().wrapping_mul(self.channels());
        elements.wrapping_mul(self.element_type().bytes())
    }

    /// The bytes of all the rows.
    #[must_use]
    pub fn bytes(&self) -> usize {
        self.rows().wrapping_mul(self.row_bytes())
    }

    /// Its elements, if they are in the program and not in the memory.
    #[must_use]
    pub fn constant(&self) -> Option<&'a [u8]> {
        let rest = self.0.follow(operand::PLACE).rest().as_flattened();
        let elements = rest.get(..self.bytes());
        elements.filter(|_| self.storage() == operand::CONSTANT)
    }

    pub(super) fn storage(&self) -> u8 {
        let [_, storage, ..] = self.0.bytes(operand::TAGS);
        storage
    }

    /// The span, stride, rows before and repeat of an operand that is read.
    pub(crate) fn window(&self) -> [usize; 4] {
        [
            self.0.get(operand::SPAN),
            self.0.get(operand::STRIDE),
            self.0.get(operand::BEFORE),
            self.0.get(operand::REPEAT),
        ]
    }

    /// Where its rows lie.
    pub(super) fn places(&self) -> Places {
        Places {
            storage: self.storage(),
            place: self.0.get(operand::PLACE),
            row_bytes: self.row_bytes(),
        }
    }
}

/// The fields of an operand that finding each row needs, read once.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Places {
    pub storage: u8,
    place: usize,
    pub row_bytes: usize,
}

impl Places {
    /// Where `rows` rows from `first` lie, counted from the start of the memory or, for a constant,
    /// of the program.
    pub fn of(&self, operand: &Operand<'_>, first: usize, rows: usize) -> Range<usize> {
        let above = first.wrapping_mul(self.row_bytes);
        let start = match self.storage {
            operand::SCATTERED => operand.0.jump(self.place).get(first),
            operand::CONSTANT => self.place.wrapping_mul(4).wrapping_add(above),
            _ => self.place.wrapping_add(above),
        };
        start..start.wrapping_add(rows.wrapping_mul(self.row_bytes))
    }
}
