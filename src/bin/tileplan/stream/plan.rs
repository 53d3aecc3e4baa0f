//! A streamed plan in the model's own terms.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tileplan::Word;
use tileplan::placement::FirstFit;
use tileplan::stream::StreamBuffer;
use tileplan::tflite::{Model, Network};

use crate::Result;
use crate::busiest::busiest_step;
use crate::text::{counted, printable};

pub struct Plan<'a> {
    pub name: &'a str,
    pub model: &'a Model<'a>,
    pub network: Network,
    pub buffers: Vec<StreamBuffer<u32>>,
    pub steps: usize,
    pub peak: u64,
    pub whole_peak: u64,
}

/// The layer that writes a buffer, and the tensor that it belongs to. An input has no layer, and
/// scratch has no tensor.
pub type Owner = (Option<usize>, Option<usize>);

/// The step at which the most memory is alive.
pub struct Busiest {
    pub step: usize,
    pub bytes: u128,
    /// The largest come first.
    pub holders: Vec<Holder>,
}

pub struct Holder {
    pub owner: Owner,
    pub bytes: u64,
    pub layer: String,
    /// Such as "3 of 48 rows of [1, 48, 48, 8]".
    pub holds: String,
    /// The model's name for the tensor.
    pub tensor: Option<String>,
}

impl Plan<'_> {
    /// What TensorFlow Lite Micro's planner needs for the same tensors.
    pub fn greedy_peak(&self) -> Result<Option<u64>> {
        let buffers = self.model.buffers();
        Ok(FirstFit::new(&buffers)?
            .solve(Vec::<Word>::new())?
            .greedy_peak())
    }

    pub fn layer_name(&self, (layer, tensor): Owner) -> String {
        if let Some(name) = layer.and_then(|layer| self.network.name(layer)) {
            return printable(name);
        }
        let is_own = |&input: &usize| self.network.graph_tensor(input) == tensor;
        let position = self.model.inputs().iter().position(is_own);
        format!("input {}", position.unwrap_or(0))
    }

    pub fn busiest(&self) -> Busiest {
        let size = |buffer: &StreamBuffer<u32>| u64::from(buffer.bytes.len());
        let (step, bytes) = busiest_step(self.buffers.iter().map(|one| (one.lifetime, size(one))));
        // For each owner: its bytes alive, its buffers alive, and all of its buffers.
        let mut counts = BTreeMap::<Owner, (u64, usize, usize)>::new();
        for buffer in &self.buffers {
            let (bytes, alive, all) = counts.entry((buffer.layer, buffer.tensor)).or_default();
            *all += 1;
            if buffer.lifetime.to_range().contains(&step) {
                *bytes += size(buffer);
                *alive += 1;
            }
        }
        counts.retain(|_, (bytes, ..)| *bytes > 0);
        let mut holders = Vec::from_iter(counts.into_iter().map(|(owner, (bytes, alive, all))| {
            let tensor = owner.1.and_then(|tensor| self.network.model_tensor(tensor));
            let tensor = tensor.map(|tensor| &self.model.tensors()[tensor]);
            let holds = match tensor.map(|tensor| tensor.shape()) {
                None => "scratch".into(),
                Some(shape) if alive == all => format!("all of {shape:?}"),
                Some(shape) => format!("{} of {shape:?}", counted(alive, "row")),
            };
            let (layer, tensor) = (self.layer_name(owner), tensor.map(|one| one.name().into()));
            Holder {
                owner,
                bytes,
                layer,
                holds,
                tensor,
            }
        }));
        holders.sort_by_key(|holder| Reverse(holder.bytes));
        Busiest {
            step,
            bytes,
            holders,
        }
    }
}
