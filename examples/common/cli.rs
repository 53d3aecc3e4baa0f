//! The command line that the host examples share: a whole report, or an error.
#![allow(dead_code, reason = "each example uses a part")]

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const MAX_COUNT: u64 = 1_000_000;

pub fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    (1..=most).into()
}

pub fn save(path: &Path, picture: &svg::Document) -> Result {
    Ok(svg::save(path, picture).map_err(|error| format!("cannot write {path:?}: {error}"))?)
}

pub fn main<Args: Parser>(run: fn(&Args) -> Result<String>) -> ExitCode {
    match run(&Args::parse()).and_then(|report| print(&report)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            warn(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Writes a line to stderr. `eprintln!` would panic when the reader has left.
pub fn warn(line: impl Display) {
    // There is nowhere left to report this failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// `print!` would panic when the reader, such as `head`, has left.
pub fn print(report: &str) -> Result {
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
