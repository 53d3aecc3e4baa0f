use core::borrow::Borrow;

use super::format::header;
use super::{Buffers, Operator, Port, Program, ProgramError, Routine, Step};

/// A program with its memory and its kernels, which serves run after run.
///
/// Fill each input, run, and read the outputs. A run reuses its inputs' memory, so each run needs
/// them filled again.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Session<'a, K = Routine> {
    program: Program<'a>,
    memory: &'a mut [u8],
    kernels: &'a [K],
    position: usize,
    finished: bool,
    /// The inputs that were filled for the coming run, by [`bit`].
    filled: u32,
}

/// What a call of [`Session::step`] did.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event<'a> {
    /// It ran this step.
    Ran(Step<'a>),
    /// A row of an arriving input is due. Fill it before the next call.
    #[non_exhaustive]
    Row {
        /// The input's number.
        input: usize,
        /// The row's number. An input's rows are asked for in order, each once.
        row: usize,
        /// Its place.
        bytes: &'a mut [u8],
    },
    /// No step was left, so the outputs are ready. A further call starts a new run.
    Finished,
}

/// Past 32 inputs, several share a bit, and a forgotten one may go unnoticed.
const fn bit(input: usize) -> u32 {
    1u32.wrapping_shl(input as u32)
}

fn find(kernels: &[impl Borrow<Routine>], operator: Operator) -> Option<&Routine> {
    let mut kernels = kernels.iter().map(Borrow::borrow);
    kernels.find(|kernel: &&Routine| kernel.operator == operator)
}

impl<'a, K: Borrow<Routine>> Session<'a, K> {
    pub(super) fn new(
        program: Program<'a>,
        memory: &'a mut [u8],
        kernels: &'a [K],
    ) -> Result<Self, ProgramError> {
        let needed = program.peak();
        let memory = memory.get_mut(..needed);
        let memory = memory.ok_or(ProgramError::MemoryTooShort { needed })?;
        for layer in program.layers() {
            let operator = layer.operator();
            if operator != Operator::Input {
                let kernel = find(kernels, operator).ok_or(ProgramError::NoKernel(operator))?;
                if !(kernel.accepts)(&layer) {
                    return Err(ProgramError::Refused { layer: layer.index });
                }
            }
        }
        Ok(Self {
            program,
            memory,
            kernels,
            position: 0,
            finished: false,
            filled: 0,
        })
    }

    /// The program.
    #[must_use]
    pub const fn program(&self) -> &Program<'a> {
        &self.program
    }

    /// The memory, in which a [`Step`]'s offsets lie.
    #[must_use]
    pub const fn memory(&self) -> &[u8] {
        self.memory
    }

    /// The number of steps that this run has taken.
    #[must_use]
    pub const fn position(&self) -> usize {
        self.position
    }

    /// Gives up the run under way, or the last run's outputs.
    pub const fn restart(&mut self) {
        self.position = 0;
        self.finished = false;
    }

    /// An input's bytes, to fill for the next run. This [restarts](Self::restart) the session.
    ///
    /// # Errors
    /// There is no such input, or it arrives row by row.
    pub fn input_mut(&mut self, input: usize) -> Result<&mut [u8], ProgramError> {
        let count = self.program.input_count();
        let port = self.program.input(input);
        let place = port.ok_or(ProgramError::NoSuchPort { count })?.place();
        let place = place.ok_or(ProgramError::InputArrives { input })?;
        self.restart();
        self.filled |= bit(input);
        Ok(self.memory.get_mut(place).unwrap_or_default())
    }

    /// An output's bytes.
    ///
    /// # Errors
    /// There is no such output, or the run has not finished.
    pub fn output(&self, output: usize) -> Result<&[u8], ProgramError> {
        let count = self.program.output_count();
        let place = self.program.output(output).and_then(|port| port.place());
        let place = place.ok_or(ProgramError::NoSuchPort { count })?;
        let bytes = self.memory.get(place).filter(|_| self.finished);
        bytes.ok_or(ProgramError::NotFinished)
    }

    /// Takes one step, so that the caller can do other work between steps.
    ///
    /// # Errors
    /// At a run's first step only: an input was not filled.
    pub fn step(&mut self) -> Result<Event<'_>, ProgramError> {
        if self.finished || self.position == 0 {
            self.start()?;
        }
        let Some(step) = self.program.step(self.position) else {
            self.finished = true;
            return Ok(Event::Finished);
        };
        self.position = self.position.wrapping_add(1);
        let mut buffers = Buffers::new(self.memory, step.output(), step.scratch());
        let operator = step.layer.operator();
        if operator == Operator::Input {
            return Ok(Event::Row {
                input: step.layer.origin(),
                row: step.index,
                bytes: buffers.output,
            });
        }
        if let Some(kernel) = find(self.kernels, operator) {
            (kernel.run)(&step, &mut buffers);
        }
        Ok(Event::Ran(step))
    }

    /// Takes all the steps that are left, for a program whose inputs are filled whole.
    ///
    /// # Errors
    /// An input was not filled, or arrives row by row.
    pub fn run(&mut self) -> Result<&Self, ProgramError> {
        let arrives = |&input: &usize| self.port(input).place().is_none();
        if let Some(input) = (0..self.program.input_count()).find(arrives) {
            return Err(ProgramError::InputArrives { input });
        }
        while !matches!(self.step()?, Event::Finished) {}
        Ok(self)
    }

    /// Makes a whole new run, and calls `fill(input, row, bytes)` for each row of each input, in the
    /// order of its rows. That is when the row is due if the input arrives, and otherwise at the start.
    pub fn run_with(&mut self, mut fill: impl FnMut(usize, usize, &mut [u8])) -> &Self {
        self.restart();
        for input in 0..self.program.input_count() {
            let port = self.port(input);
            let bytes = self.input_mut(input).unwrap_or_default();
            for (row, bytes) in (0..port.rows()).zip(bytes.chunks_mut(port.row_bytes().max(1))) {
                fill(input, row, bytes);
            }
        }
        loop {
            match self.step() {
                Ok(Event::Row { input, row, bytes }) => fill(input, row, bytes),
                Ok(Event::Ran(_)) => {}
                Ok(Event::Finished) | Err(_) => return self,
            }
        }
    }

    fn port(&self, input: usize) -> Port<'a> {
        self.program.port(header::INPUTS, input)
    }

    fn start(&mut self) -> Result<(), ProgramError> {
        for input in 0..self.program.input_count() {
            if self.port(input).place().is_some() && self.filled & bit(input) == 0 {
                return Err(ProgramError::InputNotFilled { input });
            }
        }
        self.restart();
        self.filled = 0;
        Ok(())
    }
}
