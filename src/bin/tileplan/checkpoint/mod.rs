//! Plans a real network: its checkpoints, its pipeline stages, and its largest activation's split
//! over a machine.

mod activation;
mod checkpoints;
mod model;
mod plot;
mod stages;
mod strategy;

use std::path::PathBuf;

use bytesize::ByteSize;
use tileplan::checkpoint::TrainingWithinBudget;
use tileplan::split::Topology;

use crate::files::Files;
use crate::{Result, terminal, up_to};
use model::{Model, Profile};
use strategy::Search;

const MAX_COUNT: u64 = 1_000_000;

/// Plans a network's checkpoints and pipeline stages, and splits its largest activation.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, next_line_help = true)]
pub struct Args {
    /// The network
    #[arg(long, value_enum, default_value_t = Model::Resnet50)]
    model: Model,
    /// Plan your own network: a CSV file with a row per step, and the columns
    /// layer, output, inner, peak, saves_input, saves_output and cost
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "model",
        verbatim_doc_comment
    )]
    profile: Option<PathBuf>,
    /// Devices in the machine, and so pipeline stages
    #[arg(long, default_value_t = 4, value_parser = up_to(MAX_COUNT))]
    devices: usize,
    /// Tiles on each device
    #[arg(long, default_value_t = 1472, value_parser = up_to(MAX_COUNT))]
    tiles: usize,
    /// Workers on each tile
    #[arg(long, default_value_t = 6, value_parser = up_to(MAX_COUNT))]
    workers: usize,
    /// Elements that stay together on one worker
    #[arg(long, default_value_t = 1, value_parser = up_to(MAX_COUNT))]
    group: usize,
    /// Memory for activations, such as 268435456 or 256MiB
    #[arg(long, value_name = "BYTES", allow_hyphen_values = true)]
    budget: Option<ByteSize>,
    /// Trade-offs to remember: more can prove a plan optimal
    #[arg(long, default_value_t = TrainingWithinBudget::DEFAULT_TRADE_OFFS, value_parser = up_to(65_536))]
    trade_offs: usize,
    /// Also plot peak against recompute to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print only the checkpoint plan, as JSON: for the budget, or else for the least peak
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, files: &mut Files) -> Result<String> {
    let profile = match &args.profile {
        Some(path) => Profile::read(path, files)?,
        None => args.model.profile()?,
    };
    let svg = files.claim_picture(args.svg.as_deref())?;
    let _spinner = terminal::spinner("searching");
    let machine = Topology::new(args.devices, args.tiles)?;
    let mut search = Search::new(&profile, args.trade_offs)?;
    let chosen = search.best(args.budget.map(|budget| budget.as_u64()))?;

    let json = checkpoints::json(&profile, &chosen);
    let mut strategies = strategy::rules_of_thumb(&profile)?;
    if args.budget.is_some() && (!args.json || args.svg.is_some()) {
        strategies.push(search.best(None)?);
    }
    strategies.push(chosen);
    if let Some(svg) = svg {
        let plot = plot::draw(&profile, &strategies, &search.frontier()?);
        files.write(svg, plot.to_string());
    }
    if args.json {
        return Ok(json);
    }

    let mut report = String::new();
    checkpoints::compare(&mut report, &profile, &strategies)?;
    checkpoints::list_steps(&mut report, &profile, &strategies[strategies.len() - 1])?;
    stages::compare(&mut report, &profile, args.devices)?;
    activation::split(&mut report, &profile, machine, args.workers, args.group)?;
    Ok(report)
}
