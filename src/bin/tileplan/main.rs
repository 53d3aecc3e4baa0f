//! The `tileplan` command. See docs/command.md.
#![forbid(unsafe_code)]

mod checkpoint;
mod drawing;
mod files;
mod place;
mod shard;
mod table;
mod terminal;
mod text;

use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Plans where tensors lie in memory, and which device holds what
#[derive(Parser)]
#[command(name = "tileplan", version)]
enum Command {
    Place(place::Args),
    Checkpoint(checkpoint::Args),
    Shard(shard::Args),
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    (1..=most).into()
}

fn main() -> ExitCode {
    let mut files = files::Files::default();
    let report = match Command::parse() {
        Command::Place(args) => place::run(&args, &mut files),
        Command::Checkpoint(args) => checkpoint::run(&args, &mut files),
        Command::Shard(args) => shard::run(&args, &mut files),
    };
    match report.and_then(|report| files.finish(&report)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::warn(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
