//! Compiles the model that `MODEL` names.

use std::error::Error;
use std::{env, fs, path::Path};

use tileplan::tflite::{Inputs, Model, Options};

fn compile() -> Result<(), Box<dyn Error>> {
    let path = env::var("MODEL").map_err(|_| "set MODEL to the path of a .tflite file")?;
    println!("cargo::rerun-if-changed={path}");
    let compiled = Model::read(&fs::read(path)?)?.compile(&options()?)?;
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("model.rs"), compiled.rust_source())?;

    // The rest is for `../model`, which checks the input and prints the outputs.
    let program = compiled.program();
    let inputs: usize = program.inputs().map(|port| port.bytes()).sum();
    let mut sizes = format!("{} {} {inputs}\n", program.peak(), program.bytes().len());
    for port in program.outputs() {
        sizes += &format!("{} {}\n", port.element_type().name(), port.bytes());
    }
    Ok(fs::write(Path::new(&out).join("sizes.txt"), sizes)?)
}

fn options() -> Result<Options, Box<dyn Error>> {
    let mut options = Options::new();
    if env::var_os("MODEL_ARRIVES").is_some() {
        options = options.inputs(Inputs::Arriving);
    }
    if let Ok(bytes) = env::var("MODEL_CAPACITY") {
        options = options.capacity(bytes.parse()?);
    }
    Ok(options)
}

fn main() {
    for name in ["MODEL", "MODEL_ARRIVES", "MODEL_CAPACITY"] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    if let Err(error) = compile() {
        println!("cargo::error={error}");
    }
}
