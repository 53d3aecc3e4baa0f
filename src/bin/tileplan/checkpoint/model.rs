//! A network's profile, built in or from the user's file. `examples/models/README.md` describes it.

use std::path::Path;

use clap::ValueEnum;
use serde::Deserialize;
use tileplan::Interval;
use tileplan::checkpoint::{TrainingChain, TrainingStep};

use crate::Result;
use crate::table::{Row, Table};
use crate::text::{percent, printable};

pub const BYTES_PER_ELEMENT: u64 = size_of::<f32>() as u64;

const COLUMNS: &[&str] = &[
    "output",
    "inner",
    "peak",
    "saves_input",
    "saves_output",
    "cost",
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

#[derive(Deserialize)]
struct Cells {
    #[serde(default)]
    layer: String,
    output: u64,
    inner: u64,
    peak: u64,
    saves_input: String,
    saves_output: String,
    cost: u64,
}

/// A network, with one entry per step in each list. It has at least one step.
pub struct Profile {
    pub name: String,
    pub layers: Vec<String>,
    pub steps: Vec<TrainingStep<u64>>,
    pub outputs: Vec<u64>,
    pub costs: Vec<u64>,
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
        Profile::new(name, &Table::parse(name, csv, COLUMNS)?)
    }
}

impl Profile {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::new(&name, &Table::read(path, COLUMNS)?)
    }

    fn new(name: &str, table: &Table<Cells>) -> Result<Self> {
        let rows = &table.rows;
        if rows.is_empty() {
            return Err(format!("the profile {name:?} has a header but no row for a step").into());
        }
        let steps = (rows.iter())
            .map(|row| step(&row.value).map_err(|cause| table.error(row.number, cause)))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        if TrainingChain::new(&steps).is_err() {
            // A sum is too large, so the first row that cannot end a chain is the one to name.
            let up_to = |last: usize| TrainingChain::new(&steps[..=last]);
            let last = Vec::from_iter(0..steps.len()).partition_point(|&last| up_to(last).is_ok());
            let _ = up_to(last).map_err(|cause| table.error(rows[last].number, cause))?;
        }
        let layer = |(position, row): (usize, &Row<Cells>)| match row.value.layer.as_str() {
            "" => format!("step {position}"),
            layer => printable(layer),
        };
        Ok(Self {
            name: printable(name),
            layers: rows.iter().enumerate().map(layer).collect(),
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

fn step(cells: &Cells) -> Result<TrainingStep<u64>> {
    let flag = |column: &str, cell: &str| match cell.to_lowercase().as_str() {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(format!(
            "`{column}` is {cell:?}, but must be 0, 1, true or false"
        )),
    };
    Ok(
        TrainingStep::new(cells.output, cells.inner, cells.peak, cells.cost)
            .saves_input(flag("saves_input", &cells.saves_input)?)
            .saves_output(flag("saves_output", &cells.saves_output)?),
    )
}
