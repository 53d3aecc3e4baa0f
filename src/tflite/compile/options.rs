use alloc::sync::Arc;
use core::fmt;

use crate::placement::Placement;
use crate::program::{Filter, Kind, Operator};
use crate::tflite::Inputs;

type Scratch = dyn Fn(&Outline) -> usize + Send + Sync;

/// How to [compile](crate::tflite::Model::compile) a model. The defaults give the least RAM for this
/// crate's kernels, with inputs that are filled whole.
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(super) align: usize,
    pub(super) capacity: Option<u64>,
    pub(super) effort: u64,
    pub(super) inputs: Inputs,
    pub(super) short_steps: bool,
    pub(super) plain_weights: bool,
    pub(super) gathered: bool,
    pub(super) scratch: Option<Arc<Scratch>>,
}

/// A layer, as [`Options::scratch`] is asked about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Outline {
    /// What it computes.
    pub operator: Operator,
    /// How it would be cut into steps.
    pub kind: Kind,
    /// Its first input's rows, columns and channels.
    pub input: [usize; 3],
    /// Its output's rows, columns and channels.
    pub output: [usize; 3],
    /// How its taps move.
    pub filter: Filter,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            align: 4,
            capacity: None,
            effort: Placement::DEFAULT_EFFORT,
            inputs: Inputs::Whole,
            short_steps: false,
            plain_weights: false,
            gathered: false,
            scratch: None,
        }
    }

    /// Makes each buffer's offset a multiple of `bytes`, which is a power of two. The default is 4.
    pub fn align(mut self, bytes: usize) -> Self {
        self.align = bytes;
        self
    }

    /// Makes a peak above `bytes` an error, and spends any room below it on running layers whole.
    pub fn capacity(mut self, bytes: u64) -> Self {
        self.capacity = Some(bytes);
        self
    }

    /// Sets the [effort](Placement::effort) of each placement that the search makes.
    pub fn effort(mut self, effort: u64) -> Self {
        self.effort = effort;
        self
    }

    /// Sets whether the inputs are filled whole or arrive row by row.
    pub fn inputs(mut self, inputs: Inputs) -> Self {
        self.inputs = inputs;
        self
    }

    /// Runs every layer by rows if it can, even where it would fit whole, so that firmware which
    /// does other work between steps waits less for each.
    pub fn short_steps(mut self, short: bool) -> Self {
        self.short_steps = short;
        self
    }

    /// Stores convolutions and dense layers as [`Weights`](crate::program::Weights), for the caller's
    /// kernels. This crate's kernels then run every layer but those.
    pub fn plain_weights(mut self, plain: bool) -> Self {
        self.plain_weights = plain;
        self
    }

    /// Gives convolutions and pools room to [gather](crate::program::Step::gather) their rows in, for
    /// kernels that take one pointer. For the same reason, no dense layer is then a fold.
    pub fn gathered(mut self, gathered: bool) -> Self {
        self.gathered = gathered;
        self
    }

    /// Gives each step at least the scratch that `bytes` returns for its layer. A layer that can
    /// stream is asked about twice, since the plan may run it whole.
    pub fn scratch(mut self, bytes: impl Fn(&Outline) -> usize + Send + Sync + 'static) -> Self {
        self.scratch = Some(Arc::new(bytes));
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("align", &self.align)
            .field("capacity", &self.capacity)
            .field("effort", &self.effort)
            .field("inputs", &self.inputs)
            .field("short_steps", &self.short_steps)
            .field("plain_weights", &self.plain_weights)
            .field("gathered", &self.gathered)
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Options {
    fn format(&self, f: defmt::Formatter<'_>) {
        let (align, capacity) = (self.align, self.capacity);
        defmt::write!(
            f,
            "Options {{ align: {}, capacity: {}, .. }}",
            align,
            capacity
        );
    }
}
