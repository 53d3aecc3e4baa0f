//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes a line to stderr. `eprintln!` would panic when the reader has left.
pub fn warn(line: impl Display) {
    // There is nowhere left to report this failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Tells the user how their input was taken.
pub fn note(line: impl Display) {
    warn(format_args!("note: {line}"));
}

/// A reader that has left, as `head` does, is no error.
pub fn send(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Shows that work goes on, if stderr is a terminal, until it is dropped.
pub fn spinner(work: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.expect("the template is valid"))
        .with_message(work)
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
