//! From operators to the layers of a graph.

mod enlarging;
mod network;
mod rules;
mod state;
mod views;

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use self::network::OwnedLayer;
pub use self::network::{Inputs, Network, Source};
use self::rules::Rule;
use self::views::Views;
use super::error::ModelError;
use super::model::Model;
use super::operator::Operator;
use crate::graph::{self, LayerKind, Read};

impl Model<'_> {
    /// Lowers the model to the tensors and layers of a [`Graph`](graph::Graph), in about linear
    /// time. An operator that is not known to work by rows runs whole. [Example](super#example).
    ///
    /// # Errors
    /// If the model has subgraphs whose memory cannot be bounded, or is too large for a graph.
    pub fn lower(&self, inputs: Inputs) -> Result<Network, ModelError> {
        let subgraph_bytes = state::subgraph_bytes(self)?;
        let shares_state = state::shares_state(self);
        let last_to_share = shares_state.iter().rposition(|&shares| shares);
        let has_work = |&(at, operator): &(usize, &Operator<'_>)| {
            let mut outputs = operator.outputs.iter().map(|&at| &self.tensors[at]);
            shares_state[at] || operator.outputs.is_empty() || outputs.any(|t| t.is_activation())
        };
        let running: Vec<_> = self.operators.iter().enumerate().filter(has_work).collect();
        let mut lowering = Lowering::new(self, Views::new(self, &running), inputs);

        let mut token = None;
        for (at, operator) in running {
            if (operator.outputs.first()).is_some_and(|&y| lowering.views.holder[y] != y) {
                continue;
            }
            let rule = match shares_state[at] {
                true => Rule::Whole,
                false => Rule::of(self, operator, &lowering.views.rows),
            };
            let mut layer = lowering.layer(at, &rule);
            if operator.calls_subgraphs() {
                (layer.scratch, layer.whole_scratch) = (subgraph_bytes, subgraph_bytes);
            }
            // A byte handed from each such layer to the next keeps a planner from reordering them.
            if shares_state[at] {
                layer.reads.extend(token.map(Read::all));
                token = (Some(at) != last_to_share).then(|| lowering.push(None, 1, 1));
                layer.writes.extend(token);
            }
            lowering.network.layers.push(layer);
        }
        let network = lowering.finish();
        let _ = network.graph(&network.layers())?;
        Ok(network)
    }
}

struct Lowering<'m> {
    model: &'m Model<'m>,
    views: Views,
    /// For each of the model's tensors, its position among the inputs.
    input_positions: Vec<Option<usize>>,
    network: Network,
}

impl<'m> Lowering<'m> {
    fn new(model: &'m Model<'m>, views: Views, inputs: Inputs) -> Self {
        let mut lowering = Self {
            model,
            views,
            input_positions: vec![None; model.tensors.len()],
            network: Network::empty(model.tensors.len()),
        };
        for (position, &input) in model.inputs.iter().enumerate() {
            lowering.input_positions[input] = Some(position);
            if inputs == Inputs::Whole && model.tensors[input].is_activation() {
                let tensor = lowering.add(input);
                lowering.network.inputs.push(tensor);
            }
        }
        lowering
    }

    fn push(&mut self, origin: Option<usize>, rows: usize, bytes: usize) -> usize {
        let tensor = graph::Tensor::new(rows, (bytes / rows) as u32);
        self.network.tensors.push(tensor);
        self.network.model_tensors.push(origin);
        self.network.tensors.len() - 1
    }

    fn add(&mut self, origin: usize) -> usize {
        let bytes = self.model.tensors[origin].bytes();
        let tensor = self.push(Some(origin), self.views.rows[origin], bytes);
        self.network.graph_tensors[origin] = Some(tensor);
        tensor
    }

    /// The graph's tensor, if it has been written. An input starts to arrive when it is first needed.
    fn written(&mut self, origin: usize) -> Option<usize> {
        let holder = self.views.holder[origin];
        if let Some(tensor) = self.network.graph_tensors[holder] {
            return Some(tensor);
        }
        let position = self.input_positions[holder]?;
        let writes = vec![self.add(holder)];
        self.network.layers.push(OwnedLayer {
            source: Source::Arrival(position),
            name: format!("input {position}"),
            kind: LayerKind::Rows,
            reads: Vec::new(),
            writes,
            scratch: 0,
            whole_scratch: 0,
        });
        self.network.graph_tensors[holder]
    }

    fn layer(&mut self, at: usize, rule: &Rule) -> OwnedLayer {
        let model = self.model;
        let operator = &model.operators[at];
        let is_planned = |&at: &usize| model.tensors[at].is_activation();
        let (mut reads, mut workspace) = (Vec::new(), Vec::new());
        for (position, input) in operator.inputs.iter().enumerate() {
            let Some(input) = input.filter(is_planned) else {
                continue;
            };
            match (self.written(input), rule.slide(position)) {
                (Some(tensor), Some(slide)) => reads.push(Read::rows(tensor, slide)),
                (Some(tensor), None) => reads.push(Read::all(tensor)),
                (None, _) => workspace.push(self.add(self.views.holder[input])),
            }
        }
        reads.retain(|read| workspace.binary_search(&read.tensor()).is_err());
        let made = operator.written().filter(is_planned);
        let mut writes: Vec<_> = made.map(|y| self.add(y)).collect();
        writes.extend(workspace);
        let (kind, scratch) = match *rule {
            Rule::Rows(_) => (LayerKind::Rows, 0),
            Rule::Fold(sums) => (LayerKind::Fold, sums),
            Rule::Whole => (LayerKind::Whole, 0),
        };
        OwnedLayer {
            source: Source::Operator(at),
            name: format!("{} #{at}", operator.name),
            kind,
            reads,
            writes,
            scratch,
            whole_scratch: 0,
        }
    }

    fn finish(mut self) -> Network {
        let model = self.model;
        let is_planned = |&at: &usize| model.tensors[at].is_activation();
        for input in model.inputs.iter().copied().filter(is_planned) {
            self.written(input);
        }
        let tensors = &mut self.network.graph_tensors;
        *tensors = self.views.holder.iter().map(|&at| tensors[at]).collect();
        self.network.outputs = model.outputs.iter().filter_map(|&at| tensors[at]).collect();
        self.network
    }
}
