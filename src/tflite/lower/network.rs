use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::Error;
use crate::graph::{Graph, Layer, LayerKind, Read, Tensor};

/// How a model's inputs reach memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Inputs {
    /// Each is filled before the first step.
    #[default]
    Whole,
    /// Each arrives row by row, as from a camera, so it need never exist whole.
    Arriving,
}

/// What a layer of a [`Network`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Source {
    /// It runs the model's operator with this index. It reads the operator's inputs in their order,
    /// without the constants and variables.
    Operator(usize),
    /// It receives the rows of the model's input at this position.
    Arrival(usize),
}

#[derive(Clone, Debug)]
pub(super) struct OwnedLayer {
    pub source: Source,
    pub name: String,
    pub kind: LayerKind,
    pub reads: Vec<Read>,
    pub writes: Vec<usize>,
    pub scratch: u32,
    pub whole_scratch: u32,
}

/// A [lowered](crate::tflite::Model::lower) model: the lists that a [`Graph`] borrows, and what
/// each of their entries is in the model. [Example](crate::tflite#example).
#[derive(Clone, Debug)]
pub struct Network {
    pub(super) tensors: Vec<Tensor<u32>>,
    pub(super) layers: Vec<OwnedLayer>,
    pub(super) inputs: Vec<usize>,
    pub(super) outputs: Vec<usize>,
    pub(super) model_tensors: Vec<Option<usize>>,
    pub(super) graph_tensors: Vec<Option<usize>>,
}

impl Network {
    pub(super) fn empty(model_tensors: usize) -> Self {
        Self {
            tensors: Vec::new(),
            layers: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            model_tensors: Vec::new(),
            graph_tensors: vec![None; model_tensors],
        }
    }

    /// The layers, for [`graph`](Self::graph). You may first give them more
    /// [`scratch`](Layer::scratch) for your kernels, or ask for their rows
    /// [`gathered`](Layer::gathered).
    #[must_use]
    pub fn layers(&self) -> Vec<Layer<'_, u32>> {
        let borrowed = self.layers.iter().map(|own| {
            let layer = match own.kind {
                LayerKind::Rows => Layer::rows(&own.reads, &own.writes),
                LayerKind::Fold => Layer::fold(&own.reads, &own.writes),
                LayerKind::Whole => Layer::whole(&own.reads, &own.writes),
            };
            layer.scratch(own.scratch).whole_scratch(own.whole_scratch)
        });
        borrowed.collect()
    }

    /// The graph of these [`layers`](Self::layers), at the cost of [`Graph::new`].
    ///
    /// # Errors
    /// Only if the layers were changed so that [`Graph::new`] refuses them.
    pub fn graph<'a>(&'a self, layers: &'a [Layer<'a, u32>]) -> Result<Graph<'a, u32>, Error> {
        Graph::new(&self.tensors, layers, &self.inputs, &self.outputs)
    }

    /// What a layer does, or `None` if there is no such layer.
    #[must_use]
    pub fn source(&self, layer: usize) -> Option<Source> {
        Some(self.layers.get(layer)?.source)
    }

    /// A layer's name, such as `CONV_2D #3` for the operator with index 3, or `input 0`.
    #[must_use]
    pub fn name(&self, layer: usize) -> Option<&str> {
        Some(&self.layers.get(layer)?.name)
    }

    /// Which of the [model's tensors](crate::tflite::Model::tensors) a tensor of the graph is.
    /// The bytes that only keep layers with shared state in order are none of them.
    #[must_use]
    pub fn model_tensor(&self, graph_tensor: usize) -> Option<usize> {
        *self.model_tensors.get(graph_tensor)?
    }

    /// The graph's tensor that holds one of the model's. A reshape's input and output may share
    /// one, and constants and variables have none.
    #[must_use]
    pub fn graph_tensor(&self, model_tensor: usize) -> Option<usize> {
        *self.graph_tensors.get(model_tensor)?
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Network {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Network of {} layers", self.layers.len());
    }
}
