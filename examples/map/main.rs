//! Maps GPT-2's attention tensor, heads first, onto tiles and workers, and copies data through the
//! regions that result. Try `cargo run --example map -- --help`.

mod attention;
mod copy;
mod picture;

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

use attention::Attention;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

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
    #[arg(long, default_value_t = 1472, value_parser = count())]
    tiles: usize,
    /// Workers on each tile
    #[arg(long, default_value_t = 6, value_parser = count())]
    workers: usize,
    /// Also draw a small tensor of the same kind to this file, coloured by tile
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn count() -> RangedU64ValueParser<usize> {
    (1..=1_000_000).into()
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
        svg::save(path, &picture::draw()?)
            .map_err(|error| format!("cannot write {path:?}: {error}"))?;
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
