//! A model's file, and the options with which it is planned.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use bytesize::ByteSize;
use tileplan::placement::Placement;
use tileplan::program::Program;
use tileplan::tflite::{Inputs, Model, Options};

use crate::Result;
use crate::files::Files;
use crate::text::printable;

const DEFAULT_NAME: &str = "mnist.tflite";
const DEFAULT_MODEL: &[u8] = include_bytes!("../../../examples/models/mnist.tflite");
const DEFAULT_ALIGN: usize = 4;

#[derive(clap::Args, Default, PartialEq)]
pub struct Planning {
    /// Make each buffer's offset a multiple of this [default: 4]
    #[arg(long, value_name = "BYTES", value_parser = crate::up_to(1 << 20))]
    align: Option<usize>,
    /// Take each input row by row, as from a camera, so that it never exists whole
    #[arg(long)]
    arriving: bool,
    /// Fail if the peak is above this, such as 16384 or 16KiB, and spend any room on speed
    #[arg(long, value_name = "BYTES", allow_hyphen_values = true)]
    capacity: Option<ByteSize>,
    /// Bound each search for offsets, where 0 is first fit alone [default: 30000000]
    #[arg(long, value_name = "STEPS")]
    effort: Option<u64>,
}

impl Planning {
    pub fn align(&self) -> usize {
        self.align.unwrap_or(DEFAULT_ALIGN)
    }

    pub fn inputs(&self) -> Inputs {
        if self.arriving {
            Inputs::Arriving
        } else {
            Inputs::Whole
        }
    }

    pub fn capacity(&self) -> Option<u64> {
        self.capacity.map(|bytes| bytes.as_u64())
    }

    pub fn effort(&self) -> u64 {
        self.effort.unwrap_or(Placement::DEFAULT_EFFORT)
    }

    /// The options without the capacity.
    pub fn options(&self) -> Options {
        Options::new()
            .align(self.align())
            .inputs(self.inputs())
            .effort(self.effort())
    }
}

pub struct ModelFile {
    /// What a report calls it.
    pub name: String,
    /// What an error calls it.
    source: String,
    pub bytes: Cow<'static, [u8]>,
}

impl ModelFile {
    /// The file at `path`, or else the embedded model.
    pub fn open(path: Option<&Path>, files: &mut Files) -> Result<Self> {
        Ok(match path {
            Some(path) => Self::new(path, files.read(path)?),
            None => Self::new(DEFAULT_NAME.as_ref(), DEFAULT_MODEL),
        })
    }

    pub fn new(path: &Path, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self {
            name: printable(&path.file_name().unwrap_or_default().to_string_lossy()),
            source: format!("{path:?}"),
            bytes: bytes.into(),
        }
    }

    pub fn model(&self) -> Result<Model<'_>> {
        Ok(Model::read(&self.bytes).map_err(|error| match error {
            _ if self.bytes.is_empty() => self.error("the file is empty: copy or convert it again"),
            _ if self.bytes.starts_with(&Program::MAGIC) => {
                self.error("this is a compiled program: give the .tflite file that it came from")
            }
            error => self.error(error),
        })?)
    }

    pub fn error(&self, cause: impl Display) -> String {
        format!("{}: {cause}", self.source)
    }
}

/// Whether a file that starts with these bytes is meant for a model.
pub fn is_model(path: &Path, start: &[u8]) -> bool {
    starts_as_model(start) || path.extension().is_some_and(|ending| ending == "tflite")
}

pub fn starts_as_model(start: &[u8]) -> bool {
    matches!(start, [_, _, _, 0, b'T', b'F', b'L', b'3', ..])
}
