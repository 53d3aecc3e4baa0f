use core::fmt;

use super::{Operator, Program};

/// Why a program was refused, or a call on a session made no sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u32)]
pub enum ProgramError {
    /// The bytes do not start with [`Program::MAGIC`].
    NotAProgram,
    /// The format's version is not one that this library knows.
    UnknownVersion {
        /// The program's version.
        version: u32,
    },
    /// The bytes end before the program does.
    CutShort {
        /// The bytes that the program should have, at least.
        needed: usize,
    },
    /// The checksum is wrong.
    Damaged,
    /// The checksum is right, but the header, an input or an output is not valid.
    BadHeader,
    /// The checksum is right, but a layer is not valid.
    BadLayer {
        /// The layer's number.
        layer: usize,
    },
    /// The checksum is right, but a step leaves the memory or writes over what it reads.
    BadStep {
        /// The step's position in the run.
        step: usize,
    },
    /// The memory is shorter than the program's peak.
    MemoryTooShort {
        /// The peak, in bytes.
        needed: usize,
    },
    /// The table of kernels has none for this operator.
    NoKernel(Operator),
    /// A kernel cannot run one of its layers.
    Refused {
        /// The layer's number.
        layer: usize,
    },
    /// The program has no input or output with this number.
    NoSuchPort {
        /// The number of inputs or outputs that it has.
        count: usize,
    },
    /// The input arrives row by row, so it has no one place to fill.
    InputArrives {
        /// The input's number.
        input: usize,
    },
    /// The input was not filled for this run. A run writes over its inputs.
    InputNotFilled {
        /// The input's number.
        input: usize,
    },
    /// Outputs were asked for before the run's last step.
    NotFinished,
    /// The rows lie apart, and the program has no room to gather them in.
    NotGathered {
        /// The layer's number.
        layer: usize,
    },
}

impl fmt::Display for ProgramError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, number, after) = match *self {
            Self::NotAProgram => return f.write_str("this is not a tileplan program"),
            Self::Damaged => return f.write_str("the program is damaged: its checksum is wrong"),
            Self::BadHeader => return f.write_str("the program's header is not valid"),
            Self::NotFinished => return f.write_str("the run has not finished"),
            Self::NoKernel(operator) => {
                f.write_str("the table of kernels has none for ")?;
                return f.write_str(operator.name());
            }
            Self::UnknownVersion { version } => {
                const { assert!(Program::VERSION == 1) };
                let remedy = ", and this tileplan reads version 1: compile the model again";
                ("the program has format version ", version as usize, remedy)
            }
            Self::CutShort { needed } => ("the program is cut short: it needs ", needed, " bytes"),
            Self::BadLayer { layer } => ("layer ", layer, " of the program is not valid"),
            Self::BadStep { step } => ("step ", step, " of the program is not valid"),
            Self::MemoryTooShort { needed } => ("the program needs ", needed, " bytes of memory"),
            Self::Refused { layer } => (
                "the kernel for layer ",
                layer,
                " cannot run it: was the program compiled for other kernels?",
            ),
            Self::NoSuchPort { count } => ("no such input or output: there are ", count, ""),
            Self::InputArrives { input } => ("input ", input, " arrives row by row"),
            Self::InputNotFilled { input } => ("input ", input, " was not filled for this run"),
            Self::NotGathered { layer } => (
                "the rows that layer ",
                layer,
                " reads lie apart: compile the model with gathered rows",
            ),
        };
        write!(f, "{before}{number}{after}")
    }
}

impl core::error::Error for ProgramError {}
