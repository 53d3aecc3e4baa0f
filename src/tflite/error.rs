use alloc::string::String;
use core::fmt;

/// Why a model cannot be read or planned. It prints as one line, with the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ModelError {
    /// The bytes are not a TensorFlow Lite file.
    Foreign,
    /// The file is cut short or contradicts itself, in the way that the text says.
    Damaged(String),
    /// The file does not fix the size of the tensor with this name.
    UnknownShape(String),
    /// The model is sound, but beyond a limit of this reader. The text has the remedy.
    Unsupported(String),
    /// The model has an offline plan already.
    AlreadyPlanned,
    /// A planner refused the model's graph.
    Plan(crate::Error),
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str(
                "this is not a TensorFlow Lite model: convert it to a .tflite file, \
                 or unpack it if it is an archive",
            ),
            Self::Damaged(cause) => {
                write!(
                    f,
                    "the model is damaged ({cause}): copy or convert it again"
                )
            }
            Self::UnknownShape(tensor) => write!(
                f,
                "the file does not fix the shape of {tensor}: convert the model with \
                 batch_size=1 and a fixed length for every axis"
            ),
            Self::Unsupported(text) => f.write_str(text),
            Self::AlreadyPlanned => f.write_str(
                "the model has an offline plan already, which its operators may rely on: \
                 start from the model without it",
            ),
            Self::Plan(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for ModelError {}

impl From<crate::Error> for ModelError {
    fn from(error: crate::Error) -> Self {
        Self::Plan(error)
    }
}

/// Text from a file, made fit for one line of a terminal.
pub(super) fn printable(bytes: &[u8]) -> String {
    const LONGEST: usize = 200;
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)])
        .replace(|c: char| c.is_control(), "\u{fffd}")
}
