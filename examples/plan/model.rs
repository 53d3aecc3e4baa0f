//! The embedded profiles. `examples/models/README.md` describes them.

use clap::ValueEnum;
use serde::Deserialize;
use tileplan::Interval;
use tileplan::checkpoint::Chain;

use crate::Result;

pub const BYTES_PER_ELEMENT: u64 = size_of::<f32>() as u64;

#[derive(Clone, Copy, ValueEnum)]
pub enum Model {
    Resnet50,
    #[value(name = "mobilenet_v2")]
    MobilenetV2,
    Gpt2,
}

#[derive(Deserialize)]
struct Step {
    layer: String,
    activation_bytes: u64,
    macs: u64,
}

/// A network, with one entry per step in each list.
pub struct Profile {
    pub name: &'static str,
    pub layers: Vec<String>,
    pub bytes: Vec<u64>,
    pub costs: Vec<u64>,
}

impl Model {
    pub fn profile(self) -> Result<Profile> {
        let (name, csv) = match self {
            Self::Resnet50 => ("ResNet-50", include_str!("../models/resnet50.csv")),
            Self::MobilenetV2 => ("MobileNetV2", include_str!("../models/mobilenet_v2.csv")),
            Self::Gpt2 => ("GPT-2", include_str!("../models/gpt2.csv")),
        };
        let steps = csv::Reader::from_reader(csv.as_bytes())
            .deserialize()
            .collect::<csv::Result<Vec<Step>>>()?;
        // Counting output elements keeps a step with no macs, such as a ReLU, from being free.
        let cost = |step: &Step| step.macs + step.activation_bytes / BYTES_PER_ELEMENT;
        Ok(Profile {
            name,
            bytes: steps.iter().map(|step| step.activation_bytes).collect(),
            costs: steps.iter().map(cost).collect(),
            layers: steps.into_iter().map(|step| step.layer).collect(),
        })
    }
}

impl Profile {
    pub fn chain(&self) -> Result<Chain<'_, u64>> {
        Ok(Chain::new(&self.bytes)?.costs(&self.costs)?)
    }

    pub fn all_bytes(&self) -> u64 {
        self.bytes.iter().sum()
    }

    pub fn forward_cost(&self) -> u64 {
        self.costs.iter().sum()
    }

    pub fn percent_of_forward(&self, cost: u64) -> f64 {
        100.0 * cost as f64 / self.forward_cost() as f64
    }

    /// Names a non-empty run of steps by its first and last layers.
    pub fn describe(&self, steps: Interval) -> String {
        let (first, last) = (&self.layers[steps.start], &self.layers[steps.end - 1]);
        match steps.len() {
            1 => first.clone(),
            _ => format!("{first} to {last}"),
        }
    }
}
