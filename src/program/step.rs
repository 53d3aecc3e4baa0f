use core::ops::Range;

use super::format::{NONE, layer, operand};
use super::operand::Places;
use super::{Buffers, Kind, Layer, Operand, ProgramError};

/// One call of a kernel, with every offset that it needs. Each accessor takes constant time.
///
/// Its output, its scratch and the rows that it reads lie within the program's peak, and the first
/// two overlap nothing else of the step.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Step<'a> {
    pub(super) layer: Layer<'a>,
    pub(super) index: usize,
    pub(super) scratch: usize,
}

impl<'a> Step<'a> {
    /// The layer that it is a step of.
    #[must_use]
    pub const fn layer(&self) -> &Layer<'a> {
        &self.layer
    }

    /// Its number among the layer's steps, which is the row that it writes or folds.
    #[must_use]
    pub const fn index(&self) -> usize {
        self.index
    }

    /// Whether it starts its sums, which every step does but a fold's later ones.
    #[must_use]
    pub fn starts(&self) -> bool {
        self.layer.kind() != Kind::Fold || self.index == 0
    }

    /// Whether it writes output, which every step does but a fold's earlier ones.
    #[must_use]
    pub fn finishes(&self) -> bool {
        self.layer.kind() != Kind::Fold || self.index.wrapping_add(1) == self.layer.step_count()
    }

    /// The rows of the output that it writes: one, all, or none.
    #[must_use]
    pub fn output_rows(&self) -> Range<usize> {
        if self.layer.kind() == Kind::Rows {
            self.index..self.index.wrapping_add(1)
        } else if self.finishes() {
            0..self.layer.output().rows()
        } else {
            0..0
        }
    }

    /// Where those rows lie in the memory.
    #[must_use]
    pub fn output(&self) -> Range<usize> {
        let (output, rows) = (self.layer.output(), self.output_rows());
        output.places().of(&output, rows.start, rows.len())
    }

    /// Where its kernel's scratch lies in the memory.
    #[must_use]
    pub fn scratch(&self) -> Range<usize> {
        self.scratch..self.scratch.wrapping_add(self.layer.scratch_len())
    }

    /// The rows that it reads of one of the layer's inputs.
    #[must_use]
    pub fn read(&self, input: usize) -> Option<Read<'a>> {
        (input < self.layer.input_count()).then(|| self.read_unchecked(input))
    }

    /// Every step but that of an [`Operator::Input`](super::Operator::Input) has a read 0.
    pub(crate) fn read_unchecked(&self, input: usize) -> Read<'a> {
        let operand = self.layer.input_unchecked(input);
        let (rows, places) = (operand.rows(), operand.places());
        let (mut start, mut end, mut missing_above) = (0, rows, 0);
        let [span, stride, before, repeat] = operand.window();
        if span != 0 {
            let turn = self.index.checked_div(repeat).unwrap_or(0);
            let top = turn.wrapping_mul(stride);
            start = top.saturating_sub(before).min(rows);
            end = top.wrapping_add(span).saturating_sub(before).min(rows);
            missing_above = before.saturating_sub(top).min(span);
        }
        Read {
            operand,
            places,
            start,
            end,
            missing_above,
        }
    }

    /// Splits `memory` into what the step writes and what it may read.
    ///
    /// # Errors
    /// The memory is shorter than the program's peak.
    pub fn buffers<'m>(&self, memory: &'m mut [u8]) -> Result<Buffers<'m>, ProgramError> {
        let memory = self.fit(memory)?;
        Ok(Buffers::new(memory, self.output(), self.scratch()))
    }

    /// Where the rows of read 0 lie together, for a kernel that takes one pointer. If they lie apart,
    /// this copies them to the room that the plan has for that.
    ///
    /// # Errors
    /// The memory is shorter than the program's peak, or the program was compiled without gathered
    /// rows and these lie apart, or the step reads nothing from the memory.
    pub fn gather(&self, memory: &mut [u8]) -> Result<Range<usize>, ProgramError> {
        let memory = self.fit(memory)?;
        let layer = self.layer.index;
        let apart = ProgramError::NotGathered { layer };
        let read = self.read(0).ok_or(apart)?;
        if let Some(together) = read.together() {
            return Ok(together);
        }
        let start = self
            .scratch
            .wrapping_add(self.gather_offset().ok_or(apart)?);
        let mut end = start;
        for row in read.rows() {
            let from = read.row(row).ok_or(apart)?;
            let to = end..end.wrapping_add(read.places.row_bytes);
            end = to.end;
            let buffers = Buffers::new(memory, to, 0..0);
            let source = buffers.inputs.get(from).unwrap_or_default();
            if source.len() == buffers.output.len() {
                buffers.output.copy_from_slice(source);
            }
        }
        Ok(start..end)
    }

    /// How far past the start of the scratch the rows are gathered.
    pub(super) fn gather_offset(&self) -> Option<usize> {
        Some(self.layer.record.get(layer::GATHER)).filter(|&offset| offset != NONE)
    }

    fn fit<'m>(&self, memory: &'m mut [u8]) -> Result<&'m mut [u8], ProgramError> {
        let needed = self.layer.record.jump(0).get(super::header::PEAK);
        let memory = memory.get_mut(..needed);
        memory.ok_or(ProgramError::MemoryTooShort { needed })
    }
}

/// The rows that a step reads of one input. Each accessor takes constant time.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Read<'a> {
    operand: Operand<'a>,
    places: Places,
    start: usize,
    end: usize,
    missing_above: usize,
}

impl<'a> Read<'a> {
    /// The input.
    #[must_use]
    pub const fn operand(&self) -> &Operand<'a> {
        &self.operand
    }

    /// The numbers of the window's rows that exist, which may be none.
    #[must_use]
    pub const fn rows(&self) -> Range<usize> {
        self.start..self.end
    }

    /// How many of the window's rows lie above the input, in its padding.
    #[must_use]
    pub const fn missing_above(&self) -> usize {
        self.missing_above
    }

    /// Where a row lies in the memory, if it is one of [`rows`](Self::rows) and not a constant's.
    #[must_use]
    pub fn row(&self, row: usize) -> Option<Range<usize>> {
        (self.rows().contains(&row) && !self.is_constant()).then(|| self.place(row, 1))
    }

    /// Where all the rows lie in the memory, if the plan keeps them together. It does for a window
    /// of one row, for a read of every row, and for the program's inputs.
    #[must_use]
    pub fn together(&self) -> Option<Range<usize>> {
        match (self.rows().len(), self.places.storage) {
            (_, operand::CONSTANT) => None,
            (0, _) => Some(0..0),
            (rows @ 1, _) | (rows, operand::PACKED) => Some(self.place(self.start, rows)),
            _ => None,
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.places.storage == operand::CONSTANT
    }

    pub(super) fn place(&self, first: usize, rows: usize) -> Range<usize> {
        self.places.of(&self.operand, first, rows)
    }
}
