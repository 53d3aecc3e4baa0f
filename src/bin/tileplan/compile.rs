//! Compiles a model to a program.

use std::fmt::Write;
use std::path::PathBuf;

use bytesize::ByteSize;
use tileplan::Error;
use tileplan::program::{ElementType, Operator, Port};
use tileplan::tflite::{Compiled, Model, ModelError, Options, Outline};

use crate::files::Files;
use crate::model::{ModelFile, Planning};
use crate::stream::{self, Plan};
use crate::{Result, terminal};

/// Compiles a TensorFlow Lite model to a program for firmware, and prints its RAM and flash.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, next_line_help = true)]
pub struct Args {
    /// A .tflite file of an int8 model
    model: PathBuf,
    /// Write the program's bytes to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the program, its sizes and its kernels as NAME.c and NAME.h in this folder, where NAME
    /// is the model's
    #[arg(long, value_name = "DIR")]
    c: Option<PathBuf>,
    /// Write the program, its sizes and its kernels to this file, for Rust firmware to include
    #[arg(long, value_name = "FILE")]
    rust: Option<PathBuf>,
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    show: stream::Show,
    /// Run every layer by rows if it can, so that firmware waits less for each step
    #[arg(long)]
    short_steps: bool,
    /// Keep the weights of convolutions and dense layers in the model's order
    #[arg(long, help_heading = OWN_KERNELS)]
    plain_weights: bool,
    /// Give convolutions and pools room to gather their rows behind one pointer
    #[arg(long, help_heading = OWN_KERNELS)]
    gathered: bool,
    /// Give each convolution, dense layer and average pool at least this much scratch
    #[arg(long, value_name = "BYTES", help_heading = OWN_KERNELS)]
    scratch: Option<ByteSize>,
    /// Compile for CMSIS-NN without Helium: plain weights, gathered rows, and each layer's scratch
    #[arg(long, help_heading = OWN_KERNELS)]
    cmsis_nn: bool,
}

const OWN_KERNELS: &str = "For kernels of your own";

impl Args {
    fn options(&self) -> Result<Options> {
        let scratch = usize::try_from(self.scratch.unwrap_or_default().as_u64())?;
        let cmsis_nn = self.cmsis_nn;
        Ok((self.planning.options())
            .short_steps(self.short_steps)
            .plain_weights(self.plain_weights || cmsis_nn)
            .gathered(self.gathered || cmsis_nn)
            .scratch(move |layer| match layer.operator {
                Operator::Conv | Operator::Depthwise | Operator::Dense | Operator::AveragePool => {
                    scratch.max(if cmsis_nn { cmsis_nn_scratch(layer) } else { 0 })
                }
                _ => 0,
            }))
    }
}

/// What CMSIS-NN's `*_get_buffer_size_dsp` functions ask for, at most.
fn cmsis_nn_scratch(layer: &Outline) -> usize {
    let ([rows, columns], channels) = (layer.filter.size, layer.input[2]);
    let window = rows.saturating_mul(columns).saturating_mul(channels);
    match layer.operator {
        Operator::Conv => window.div_ceil(4).saturating_mul(16),
        Operator::Depthwise if layer.output[2] == channels && [rows, columns] != [3, 3] => {
            window.saturating_mul(2)
        }
        _ => 0,
    }
}

pub fn run(args: &Args, files: &mut Files) -> Result<String> {
    let file = ModelFile::open(Some(&args.model), files)?;
    let name = Compiled::c_name(&args.model.file_stem().unwrap_or_default().to_string_lossy());
    let mut claim = |flag, path: &Option<PathBuf>| {
        (path.as_ref().map(|path| files.claim(flag, path))).transpose()
    };
    let (output, rust) = (
        claim("--output", &args.output)?,
        claim("--rust", &args.rust)?,
    );
    let mut c = None;
    if let Some(folder) = &args.c {
        files.make_folder(folder)?;
        let mut claim = |ending| files.claim("--c", &folder.join(format!("{name}.{ending}")));
        c = Some((claim("h")?, claim("c")?));
    }
    let svg = files.claim_picture(args.show.svg.as_deref())?;

    let model = file.model()?;
    let compiled = compile(&file, &model, &args.planning, args.options()?)?;
    let plan = plan(&file, &model, &args.planning, &compiled)?;
    if let Some(output) = output {
        files.write(output, compiled.bytes());
    }
    if let Some(rust) = rust {
        files.write(rust, compiled.rust_source());
    }
    if let Some((header, source)) = c {
        files.write(header, compiled.c_header(&name));
        files.write(source, compiled.c_source(&name));
    }
    if let Some(svg) = svg {
        files.write(svg, stream::draw(&plan)?.to_string());
    }

    let kernels = Vec::from_iter(compiled.operators().iter().map(|operator| operator.name()));
    if args.show.json {
        let mut json = stream::json(&plan)?;
        json["program_bytes"] = compiled.bytes().len().into();
        json["kernels"] = kernels.into();
        return Ok(format!("{json}\n"));
    }
    let mut report = format!(
        "{}\n\n\
         RAM:      {} bytes, without the stack; whole layers need {}\n\
         Flash:    {} bytes, without the kernels' code\n\
         Kernels:  {}\n",
        file.name,
        plan.peak,
        plan.whole_peak,
        compiled.bytes().len(),
        if kernels.is_empty() {
            "none".into()
        } else {
            kernels.join(", ")
        },
    );
    for (position, port) in compiled.program().inputs().enumerate() {
        writeln!(report, "Input {position}:  {}", describe(&port))?;
    }
    for (position, port) in compiled.program().outputs().enumerate() {
        writeln!(report, "Output {position}: {}", describe(&port))?;
    }
    if args.output.is_none() && args.c.is_none() && args.rust.is_none() {
        terminal::note("give --output, --c or --rust to write the program");
    }
    Ok(report)
}

/// If the capacity is too small, the error says what takes the memory.
pub fn compile(
    file: &ModelFile,
    model: &Model,
    planning: &Planning,
    options: Options,
) -> Result<Compiled> {
    let _spinner = terminal::spinner("compiling");
    let Some(capacity) = planning.capacity() else {
        return Ok(model.compile(&options).map_err(|error| file.error(error))?);
    };
    match model.compile(&options.clone().capacity(capacity)) {
        Err(ModelError::Plan(Error::OverCapacity { best_peak, .. })) => {
            let least = model.compile(&options).map_err(|error| file.error(error))?;
            let least = plan(file, model, planning, &least)?;
            Err(stream::over_capacity(&least, capacity, best_peak).into())
        }
        result => Ok(result.map_err(|error| file.error(error))?),
    }
}

fn plan<'a>(
    file: &'a ModelFile,
    model: &'a Model,
    planning: &Planning,
    compiled: &Compiled,
) -> Result<Plan<'a>> {
    Ok(Plan {
        name: &file.name,
        model,
        network: model.lower(planning.inputs())?,
        buffers: compiled.buffers().to_vec(),
        steps: compiled.program().step_count(),
        peak: compiled.peak() as u64,
        whole_peak: compiled.whole_peak(),
    })
}

/// Such as "int8 [1, 10], 10 bytes, scale 0.00390625, zero point -128".
pub fn describe(port: &Port) -> String {
    let element = format!("{:?}", port.element_type()).to_lowercase();
    let shape = Vec::from_iter(port.shape());
    let mut text = format!(
        "{element} {shape:?}, {}",
        crate::text::counted(port.bytes(), "byte")
    );
    if port.element_type() != ElementType::Float32 && port.scale() != 0.0 {
        text += &format!(", scale {}, zero point {}", port.scale(), port.zero_point());
    }
    text
}
