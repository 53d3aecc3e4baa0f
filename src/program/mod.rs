//! A compiled model: its plan, weights and quantisation, as bytes that firmware keeps in flash.
//!
//! [`Program::new`] checks the bytes once. After that no step can fail or leave the memory. A
//! [`Session`] runs the steps with a table of [`Routine`]s, such as those of the `kernels` feature.
//! Firmware with kernels of its own can instead walk [`Program::steps`], which give every address.
//!
//! Neither the bytes nor the memory need any alignment here. Offsets in the memory are multiples of
//! [`Program::align`], and arrays in the program are multiples of 4 bytes from its start.
//!
//! `docs/program.md` has examples, and describes the format.

mod buffers;
mod check;
mod error;
pub(crate) mod format;
mod layer;
mod operand;
#[cfg(any(feature = "kernels", feature = "tflite"))]
pub(crate) mod packed;
mod port;
mod routine;
mod session;
mod step;
mod weights;

pub use buffers::{Buffers, Readable};
pub use error::ProgramError;
pub use layer::{Filter, Kind, Layer, Operator};
pub use operand::{ElementType, Operand};
pub use port::Port;
pub use routine::Routine;
pub use session::{Event, Session};
pub use step::{Read, Step};
pub use weights::Weights;

use core::borrow::Borrow;

use format::{Record, header};

/// A checked program. It borrows its bytes and copies nothing.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Program<'a> {
    header: Record<'a>,
}

impl<'a> Program<'a> {
    /// The four bytes that every program starts with.
    pub const MAGIC: [u8; 4] = *b"TPLN";
    /// The version of the format that this library writes and reads.
    pub const VERSION: u32 = 1;

    /// Checks a program, in time linear in its bytes and in the rows that its steps read. Bytes
    /// after its end, such as the rest of a flash partition, are ignored.
    ///
    /// # Errors
    /// The bytes are not a program, or are cut short, damaged or of a newer version.
    pub fn new(bytes: &'a [u8]) -> Result<Self, ProgramError> {
        let header = check::envelope(bytes)?;
        let program = Self { header };
        check::structure(&program)?;
        Ok(program)
    }

    /// For bytes that [`new`](Self::new) has accepted.
    #[cfg(feature = "tflite")]
    pub(crate) const fn trusted(bytes: &'a [u8]) -> Self {
        let header = Record::first(bytes.as_chunks().0);
        Self { header }
    }

    /// The program's bytes.
    #[must_use]
    pub const fn bytes(&self) -> &'a [u8] {
        self.header.program().as_flattened()
    }

    /// The bytes of memory that a run needs.
    #[must_use]
    pub fn peak(&self) -> usize {
        self.header.get(header::PEAK)
    }

    /// The alignment that the plan was made for.
    #[must_use]
    pub fn align(&self) -> usize {
        self.header.get(header::ALIGN)
    }

    /// The number of inputs.
    #[must_use]
    pub fn input_count(&self) -> usize {
        self.header.get(header::INPUTS)
    }

    /// The number of outputs.
    #[must_use]
    pub fn output_count(&self) -> usize {
        self.header.get(header::OUTPUTS)
    }

    /// The number of layers.
    #[must_use]
    pub fn layer_count(&self) -> usize {
        self.header.get(header::LAYERS)
    }

    /// The number of steps in a run.
    #[must_use]
    pub fn step_count(&self) -> usize {
        self.header.get(header::STEPS)
    }

    /// An input, in the model's order.
    #[must_use]
    pub fn input(&self, index: usize) -> Option<Port<'a>> {
        (index < self.input_count()).then(|| self.port(header::INPUTS, index))
    }

    /// An output, in the model's order.
    #[must_use]
    pub fn output(&self, index: usize) -> Option<Port<'a>> {
        (index < self.output_count()).then(|| self.port(header::OUTPUTS, index))
    }

    /// A layer.
    #[must_use]
    pub fn layer(&self, index: usize) -> Option<Layer<'a>> {
        (index < self.layer_count()).then(|| self.layer_unchecked(index))
    }

    /// The step at a position in the run, in constant time.
    #[must_use]
    pub fn step(&self, position: usize) -> Option<Step<'a>> {
        (position < self.step_count()).then(|| self.step_unchecked(position))
    }

    /// The inputs.
    pub fn inputs(&self) -> impl Iterator<Item = Port<'a>> + Clone + use<'a> {
        let program = *self;
        (0..self.input_count()).map(move |index| program.port(header::INPUTS, index))
    }

    /// The outputs.
    pub fn outputs(&self) -> impl Iterator<Item = Port<'a>> + Clone + use<'a> {
        let program = *self;
        (0..self.output_count()).map(move |index| program.port(header::OUTPUTS, index))
    }

    /// The layers.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'a>> + Clone + use<'a> {
        let program = *self;
        (0..self.layer_count()).map(move |index| program.layer_unchecked(index))
    }

    /// The steps, in the order in which they must run.
    pub fn steps(&self) -> impl Iterator<Item = Step<'a>> + Clone + use<'a> {
        let program = *self;
        (0..self.step_count()).map(move |position| program.step_unchecked(position))
    }

    /// Prepares to run in `memory` with `kernels`, each of which checks its own layers now. The
    /// memory may hold anything, and only its first [`peak`](Self::peak) bytes are used. Where
    /// two kernels have one operator, the first is taken.
    ///
    /// # Errors
    /// The memory is too short, or a layer has no kernel or is refused by it.
    pub fn session<K: Borrow<Routine>>(
        &self,
        memory: &'a mut [u8],
        kernels: &'a [K],
    ) -> Result<Session<'a, K>, ProgramError> {
        Session::new(*self, memory, kernels)
    }

    /// An entry of the table whose count is the header's field `table`.
    fn entry(&self, table: usize, index: usize, len: usize) -> Record<'a> {
        let start = self.header.follow(table.wrapping_add(header::START));
        start.skip(index.wrapping_mul(len))
    }

    fn port(&self, table: usize, index: usize) -> Port<'a> {
        Port(self.entry(table, index, format::port::LEN))
    }

    fn layer_unchecked(&self, index: usize) -> Layer<'a> {
        let record = self.entry(header::LAYERS, index, format::layer::LEN);
        Layer { record, index }
    }

    fn step_unchecked(&self, position: usize) -> Step<'a> {
        let record = self.entry(header::STEPS, position, format::step::LEN);
        Step {
            layer: self.layer_unchecked(record.get(format::step::LAYER)),
            index: record.get(format::step::INDEX),
            scratch: record.get(format::step::SCRATCH),
        }
    }
}
