//! A network's profile, built in or from the user's file. `examples/models/README.md` describes it.

use std::path::Path;

use clap::ValueEnum;
use tileplan::Interval;
use tileplan::checkpoint::{TrainingChain, TrainingStep};

use crate::Result;
use crate::files::Files;
use crate::table::{BYTES, Column, Need, Row, Table, line_limit};
use crate::text::{percent, printable};

pub const BYTES_PER_ELEMENT: u64 = size_of::<f32>() as u64;

const COLUMNS: &[Column] = &[
    Column::new("layer", Need::Optional).or(&["name", "layer name"]),
    Column::new("output", Need::Number).units(BYTES),
    Column::new("inner", Need::Number).units(BYTES),
    Column::new("peak", Need::Number).units(BYTES),
    Column::new("kept", Need::Optional).units(BYTES),
    Column::new("saves_input", Need::Text),
    Column::new("saves_output", Need::Text),
    Column::new("cost", Need::Amount).units(&["macs", "flops", "ops", "cycles", "ns", "us", "ms"]),
];

#[derive(Clone, Copy, ValueEnum)]
pub enum Model {
    Resnet50,
    #[value(name = "mobilenet_v2")]
    MobilenetV2,
    Gpt2,
    #[value(name = "llama_1b")]
    Llama1b,
}

/// A network, with one entry per step in each list. It has at least one step.
pub struct Profile {
    pub name: String,
    pub layers: Vec<String>,
    pub steps: Vec<TrainingStep<u64>>,
    pub outputs: Vec<u64>,
    pub costs: Vec<u64>,
    /// Only copied to the JSON plan.
    pub kept: Option<Vec<u64>>,
}

impl Model {
    pub fn profile(self) -> Result<Profile> {
        let (name, csv) = match self {
            Self::Resnet50 => (
                "ResNet-50",
                include_str!("../../../../examples/models/resnet50.csv"),
            ),
            Self::MobilenetV2 => (
                "MobileNetV2",
                include_str!("../../../../examples/models/mobilenet_v2.csv"),
            ),
            Self::Gpt2 => (
                "GPT-2",
                include_str!("../../../../examples/models/gpt2.csv"),
            ),
            Self::Llama1b => (
                "Llama 1B",
                include_str!("../../../../examples/models/llama_1b.csv"),
            ),
        };
        Profile::new(name, &Table::new(name, csv.as_bytes(), COLUMNS)?)
    }
}

impl Profile {
    pub fn read(path: &Path, files: &mut Files) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let source = format!("{path:?}");
        let bytes = files.read_checked(path, line_limit(&source))?;
        Self::new(&name, &Table::new(&source, &bytes, COLUMNS)?)
    }

    fn new(name: &str, table: &Table) -> Result<Self> {
        let (mut numbers, mut layers, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        let steps = table.rows(|row| {
            numbers.push(row.number);
            layers.push(match row.text("layer") {
                "" => format!("step {}", layers.len()),
                layer => printable(layer),
            });
            kept.push(row.number("kept").ok());
            step(row)
        })?;
        // Other columns were always allowed, so one of this name may be the user's own.
        let kept: Option<Vec<u64>> = kept.into_iter().collect();
        if kept.is_none() && table.name_of("kept").is_some() {
            table.note("ignoring the column \"kept\", which does not have a number in every row");
        }
        if steps.is_empty() {
            return Err(format!("the profile {name:?} has a header but no row for a step").into());
        }
        if TrainingChain::new(&steps).is_err() {
            // A sum is too large, so the first row that cannot end a chain is the one to name.
            let up_to = |last: usize| TrainingChain::new(&steps[..=last]);
            let last = Vec::from_iter(0..steps.len()).partition_point(|&last| up_to(last).is_ok());
            let _ = up_to(last).map_err(|cause| table.error(numbers[last], cause))?;
        }
        Ok(Self {
            name: printable(name),
            layers,
            kept,
            outputs: steps.iter().map(|step| step.output).collect(),
            costs: steps.iter().map(|step| step.cost).collect(),
            steps,
        })
    }

    pub fn chain(&self) -> Result<TrainingChain<'_, u64>> {
        Ok(TrainingChain::new(&self.steps)?)
    }

    pub fn forward_cost(&self) -> u64 {
        self.costs.iter().sum()
    }

    pub fn percent_of_forward(&self, cost: u64) -> f64 {
        percent(cost, self.forward_cost())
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

fn step(row: &Row) -> std::result::Result<TrainingStep<u64>, String> {
    let [output, inner, peak, cost] =
        ["output", "inner", "peak", "cost"].map(|name| row.number(name));
    Ok(TrainingStep::new(output?, inner?, peak?, cost?)
        .saves_input(row.flag("saves_input")?)
        .saves_output(row.flag("saves_output")?))
}
