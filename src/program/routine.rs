use super::{Buffers, Layer, Operator, ProgramError, Step};

/// An entry in a table of kernels: the code for one operator. Firmware links only the entries that
/// it names. The `kernels` feature has one for each operator.
#[derive(Clone, Copy, Debug)]
pub struct Routine {
    pub(super) operator: Operator,
    pub(super) accepts: fn(&Layer<'_>) -> bool,
    pub(super) run: fn(&Step<'_>, &mut Buffers<'_>),
}

impl Routine {
    /// A kernel for `operator`. A session asks `accepts` once about each of that operator's layers,
    /// and then calls `run` for each of their steps.
    #[must_use]
    pub const fn new(
        operator: Operator,
        accepts: fn(&Layer<'_>) -> bool,
        run: fn(&Step<'_>, &mut Buffers<'_>),
    ) -> Self {
        Self {
            operator,
            accepts,
            run,
        }
    }

    /// The operator that it computes.
    #[must_use]
    pub const fn operator(&self) -> Operator {
        self.operator
    }

    /// Whether it can run the layer.
    #[must_use]
    pub fn accepts(&self, layer: &Layer<'_>) -> bool {
        layer.operator() == self.operator && (self.accepts)(layer)
    }

    /// Checks a step's layer and runs the step, for a caller that walks the steps itself and has no
    /// kernel of its own for this one.
    ///
    /// # Errors
    /// The memory is shorter than the program's peak, or the kernel does not accept the layer.
    pub fn run(&self, step: &Step<'_>, memory: &mut [u8]) -> Result<(), ProgramError> {
        if !self.accepts(step.layer()) {
            let layer = step.layer().index();
            return Err(ProgramError::Refused { layer });
        }
        (self.run)(step, &mut step.buffers(memory)?);
        Ok(())
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Routine {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Routine({})", self.operator);
    }
}
