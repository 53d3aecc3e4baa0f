//! Maps GPT-2's attention tensor, heads first, onto tiles and workers, and copies data through the
//! regions that result. Try `cargo run --example map -- --help`.

mod attention;
#[path = "../common/cli.rs"]
mod cli;
mod copy;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../src/bin/tileplan/drawing.rs"]
mod drawing;
mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use attention::Attention;
use cli::{MAX_COUNT, Result, up_to};

const GPT2: Attention = Attention {
    tokens: 1024,
    heads: 12,
    features: 64,
};

/// Maps GPT-2's attention tensor onto tiles and workers, and checks a copy through its regions.
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Args {
    /// Tiles to spread the tensor over
    #[arg(long, default_value_t = 1472, value_parser = up_to(MAX_COUNT))]
    tiles: usize,
    /// Workers on each tile
    #[arg(long, default_value_t = 6, value_parser = up_to(MAX_COUNT))]
    workers: usize,
    /// Also draw a small tensor of the same kind to this file, coloured by tile
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn run(args: &Args) -> Result<String> {
    // Every value is distinct, and a NaN equals nothing, so no misplaced or missed element passes.
    let source: Vec<f32> = (0..GPT2.elements()).map(|offset| offset as f32).collect();
    let mut target = vec![f32::NAN; source.len()];

    let mut arena = Vec::new();
    let tiles = GPT2.regions(args.tiles, &mut arena)?;
    let (by_tile, by_worker) = copy::through_regions(&tiles, args.workers, &source, &mut target)?;
    GPT2.check_heads_first(&source, &target)?;

    if let Some(path) = &args.svg {
        cli::save(path, &picture::draw()?)?;
    }

    let mut report = format!(
        "GPT-2 attention: {GPT2}, permuted to heads first\n\
         Tiles: {}, workers on each: {}\n\n\
         {:8}{:>10}{:>10}{:>10}{:>10}{:>10}\n",
        args.tiles, args.workers, "", "busy", "regions", "intervals", "elements", "heaviest",
    );
    for (name, counts) in [("tiles", by_tile), ("workers", by_worker)] {
        report += &format!("{name:8}{counts}\n");
    }
    Ok(report + "\nThe copy through the workers' regions equals plain indexing.\n")
}

fn main() -> ExitCode {
    cli::main(run)
}
