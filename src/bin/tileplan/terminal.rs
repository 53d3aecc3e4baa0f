//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use crate::Result;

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
