use core::ops::Range;

use super::format::{Le32, Record, operand, port};
use super::{ElementType, Operand};

/// An input or an output of a program. A value stands for `(value − zero_point) × scale`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Port<'a>(pub(super) Record<'a>);

impl<'a> Port<'a> {
    /// The type of its elements.
    #[must_use]
    pub fn element_type(&self) -> ElementType {
        self.operand().element_type()
    }

    /// The lengths of its axes, as the model has them.
    #[must_use]
    pub fn shape(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<'a> {
        let lengths = self.lengths().unwrap_or_default().iter();
        lengths.map(|&len| u32::from_le_bytes(len) as usize)
    }

    /// The size of one quantum, or 0 if it is not quantised.
    #[must_use]
    pub fn scale(&self) -> f32 {
        f32::from_le_bytes(self.0.bytes(port::SCALE))
    }

    /// The integer that stands for 0.
    #[must_use]
    pub fn zero_point(&self) -> i32 {
        self.operand().zero_point()
    }

    /// The number of its rows.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.operand().rows()
    }

    /// The bytes of one row.
    #[must_use]
    pub fn row_bytes(&self) -> usize {
        self.operand().row_bytes()
    }

    /// The bytes of all the rows.
    #[must_use]
    pub fn bytes(&self) -> usize {
        self.operand().bytes()
    }

    /// Where it lies in the memory, or `None` for an input that arrives row by row.
    #[must_use]
    pub fn place(&self) -> Option<Range<usize>> {
        let start = self.0.get(operand::PLACE);
        (self.operand().storage() == operand::PACKED)
            .then(|| start..start.wrapping_add(self.bytes()))
    }

    pub(super) const fn operand(&self) -> Operand<'a> {
        Operand(self.0)
    }

    pub(super) fn lengths(&self) -> Option<&'a [Le32]> {
        let rest = self.0.follow(port::SHAPE).rest();
        rest.get(..self.0.get(port::RANK))
    }
}
