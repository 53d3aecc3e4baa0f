//! Plans a real network: its checkpoints, its pipeline stages, and its largest activation's split
//! over a machine. Try `cargo run --example plan -- --help`.

mod activation;
mod checkpoints;
mod model;
mod plot;
mod stages;
mod strategy;
mod text;

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use bytesize::ByteSize;
use clap::Parser;
use clap::builder::RangedU64ValueParser;
use tileplan::checkpoint::WithinBudget;
use tileplan::split::Topology;

use model::Model;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const MAX_COUNT: u64 = 1_000_000;

/// Plans a network's checkpoints and pipeline stages, and splits its largest activation.
#[derive(Parser)]
#[command(allow_negative_numbers = true, next_line_help = true)]
struct Args {
    /// The network to plan
    #[arg(long, value_enum, default_value_t = Model::Resnet50)]
    model: Model,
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
    /// Memory for activations, such as 16777216 or 16MiB
    #[arg(long, value_name = "BYTES", allow_hyphen_values = true)]
    budget: Option<ByteSize>,
    /// Trade-offs to remember: more can prove a plan optimal
    #[arg(long, default_value_t = WithinBudget::DEFAULT_TRADE_OFFS, value_parser = up_to(65_536))]
    trade_offs: usize,
    /// Also plot peak against recompute to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    (1..=most).into()
}

fn run(args: &Args) -> Result<String> {
    let profile = args.model.profile()?;
    let machine = Topology::new(args.devices, args.tiles)?;
    let budget = args.budget.map(|budget| budget.as_u64());
    let strategies = strategy::all(&profile, budget, args.trade_offs)?;

    let mut report = String::new();
    checkpoints::compare(&mut report, &profile, &strategies)?;
    checkpoints::list_segments(&mut report, &profile, &strategies[strategies.len() - 1])?;
    stages::compare(&mut report, &profile, args.devices)?;
    activation::split(&mut report, &profile, machine, args.workers, args.group)?;

    if let Some(path) = &args.svg {
        let frontier = strategy::frontier(&profile, args.trade_offs)?;
        svg::save(path, &plot::draw(&profile, &strategies, &frontier))
            .map_err(|error| format!("cannot write {path:?}: {error}"))?;
    }
    Ok(report)
}

fn main() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            // The first paragraph has the cause, and the rest is usage.
            let message = error.to_string();
            let cause = message.lines().take_while(|line| !line.is_empty());
            eprintln!("{}", cause.map(str::trim).collect::<Vec<_>>().join(" "));
            return ExitCode::from(2);
        }
    };
    match run(&args).and_then(|report| print(&report)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// `print!` would panic when the reader, such as `head`, has left.
fn print(report: &str) -> Result {
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
