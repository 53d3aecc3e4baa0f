//! Runs a model or a program on the host.

mod input;
mod output;

use std::fmt::Write;
use std::path::PathBuf;

use tileplan::kernels;
use tileplan::program::Program;

use crate::compile::{compile, describe};
use crate::files::Files;
use crate::model::{ModelFile, Planning};
use crate::{Result, terminal};

const DEFAULT_NAME: &str = "mnist.png";
const DEFAULT_PICTURE: &[u8] = include_bytes!("../../../../examples/models/mnist.png");

/// Runs a model or a compiled program here, in exactly the memory that firmware would give it.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, next_line_help = true)]
pub struct Args {
    /// A .tflite file, or a program from `tileplan compile`. The default is a small network that
    /// reads handwritten digits
    #[arg(requires = "input")]
    model: Option<PathBuf>,
    /// A PNG or JPEG of the input's size, or the inputs' raw bytes, one tensor after another. The
    /// default network has a picture of a 7
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the outputs' raw bytes to this file, one tensor after another
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    planning: Planning,
}

pub fn run(args: &Args, files: &mut Files) -> Result<String> {
    let file = ModelFile::open(args.model.as_deref(), files)?;
    let (source, given) = match &args.input {
        Some(path) => (format!("{path:?}"), files.read(path)?),
        None => (
            format!("{DEFAULT_NAME}, a handwritten 7,"),
            DEFAULT_PICTURE.into(),
        ),
    };
    let output = (args
        .output
        .as_ref()
        .map(|path| files.claim("--output", path)))
    .transpose()?;

    let compiled = if !file.bytes.starts_with(&Program::MAGIC) {
        Some(compile(
            &file,
            &file.model()?,
            &args.planning,
            args.planning.options(),
        )?)
    } else if args.planning == Planning::default() {
        None
    } else {
        let cause = "a program has its plan; give the options that shape it to `compile`";
        return Err(file.error(cause).into());
    };
    let program = match &compiled {
        Some(compiled) => compiled.program(),
        None => Program::new(&file.bytes).map_err(|error| file.error(error))?,
    };
    if program.layers().any(|layer| layer.weights().is_some()) {
        let cause = "this program is for kernels of your own; compile it without --plain-weights";
        return Err(file.error(cause).into());
    }
    let (bytes, reading) =
        input::read(&program, given).map_err(|cause| format!("{source} {cause}"))?;

    let mut rest = &bytes[..];
    let mut rows = Vec::from_iter(program.inputs().map(|port| {
        let own = rest.split_off(..port.bytes()).unwrap_or_default();
        own.chunks(port.row_bytes().max(1))
    }));
    let mut memory = vec![0; program.peak()];
    let mut session =
        (program.session(&mut memory, kernels::ALL)).map_err(|error| file.error(error))?;
    let spinner = terminal::spinner("running");
    let finished = session.run_with(|input, _, place| {
        for (to, from) in place.iter_mut().zip(rows[input].next().unwrap_or_default()) {
            *to = *from;
        }
    });
    drop(spinner);

    let mut report = format!("{} ran in {} bytes of RAM.", file.name, program.peak());
    if let Some(compiled) = &compiled {
        write!(report, " Whole layers need {}.", compiled.whole_peak())?;
    }
    writeln!(report, "\n{source} was read as {reading}.")?;
    let mut raw = Vec::new();
    for (position, port) in program.outputs().enumerate() {
        let bytes = finished.output(position)?;
        writeln!(report, "\nOutput {position}: {}", describe(&port))?;
        report += &output::show(&port, bytes);
        raw.extend(bytes);
    }
    if let Some(output) = output {
        files.write(output, raw);
    }
    Ok(report)
}
