//! The `tileplan` command. See docs/command.md.
#![forbid(unsafe_code)]

mod busiest;
mod checkpoint;
mod compile;
mod drawing;
mod files;
mod model;
mod place;
mod run;
mod shard;
mod stream;
mod table;
mod terminal;
mod text;
mod timeline;

use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Fits neural networks into little memory
#[derive(Parser)]
#[command(name = "tileplan", version)]
enum Command {
    Run(run::Args),
    Stream(stream::Args),
    Compile(compile::Args),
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
        Command::Run(args) => run::run(&args, &mut files),
        Command::Stream(args) => stream::run(&args, &mut files),
        Command::Compile(args) => compile::run(&args, &mut files),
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
