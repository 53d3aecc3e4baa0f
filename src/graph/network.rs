use super::{Layer, LayerKind, Lifetimes, Tensor, check};
use crate::storage::{read, read_or_default};
use crate::{Error, Int};

/// A checked network. It borrows its lists, so they can be `static`. [Example](super#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Graph<'a, T = usize> {
    tensors: &'a [Tensor<T>],
    layers: &'a [Layer<'a, T>],
    inputs: &'a [usize],
    outputs: &'a [usize],
}

impl Graph<'_> {
    /// The most rows that a graph's tensors may have together, and the most steps of its layers.
    pub const MAX_ROWS: u32 = 1 << 20;
}

impl<'a, T: Int> Graph<'a, T> {
    /// Checks a network, in one pass over the layers for each 256 tensors.
    ///
    /// The caller fills the tensors in `inputs` before the first step, and those in `outputs` are
    /// kept to the end. Every other tensor is written by one layer, before any layer reads it.
    ///
    /// # Errors
    /// [`Error::BadTensor`] or [`Error::BadLayer`], which name the one at fault.
    pub fn new(
        tensors: &'a [Tensor<T>],
        layers: &'a [Layer<'a, T>],
        inputs: &'a [usize],
        outputs: &'a [usize],
    ) -> Result<Self, Error> {
        let graph = Self {
            tensors,
            layers,
            inputs,
            outputs,
        };
        check::all(&graph)?;
        Ok(graph)
    }

    /// The tensors, as given.
    #[inline]
    pub const fn tensors(&self) -> &'a [Tensor<T>] {
        self.tensors
    }

    /// The layers, as given.
    #[inline]
    pub const fn layers(&self) -> &'a [Layer<'a, T>] {
        self.layers
    }

    /// The tensors that the caller fills before the first step.
    #[inline]
    #[must_use]
    pub const fn inputs(&self) -> &'a [usize] {
        self.inputs
    }

    /// The tensors that are kept to the end.
    #[inline]
    #[must_use]
    pub const fn outputs(&self) -> &'a [usize] {
        self.outputs
    }

    /// The buffers that running the layers whole, in their order, needs.
    #[inline]
    pub const fn lifetimes(&self) -> Lifetimes<'a, T> {
        Lifetimes(*self)
    }

    /// The number of a layer's own steps.
    #[inline]
    pub(crate) fn steps_of(&self, layer: &Layer<'_, T>) -> usize {
        let tensor = match layer.kind() {
            LayerKind::Rows => read(layer.writes(), 0),
            LayerKind::Fold => read(layer.reads(), 0).tensor(),
            LayerKind::Whole => return 1,
        };
        read_or_default(self.tensors, tensor).rows()
    }
}
