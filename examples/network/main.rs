//! Every layer of a network, block by block, checked against untiled loops. See docs/runtime.md.

#[path = "../common/cli.rs"]
mod cli;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../src/bin/tileplan/drawing.rs"]
mod drawing;
mod host;
mod kernels;
mod machine;
mod model;
mod picture;
mod runtime;
mod untiled;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use bytesize::ByteSize;
use clap::Parser;
use tileplan::Error;
use tileplan::tiling::OUTPUT;

use cli::Result;
use host::{Host, memory};
use machine::{CORES, NO_BYTES, copy, digest};
use model::{CONSTANT_BYTES, IMAGE, Kind, Layer, MODELS, Network};
use runtime::{Runtime, place};

/// Runs a network on four threads through a small local memory, and checks every layer.
#[derive(Parser)]
struct Args {
    /// One of MLPerf Tiny's architectures, with seeded weights
    #[arg(long, default_value = MODELS[0], value_parser = MODELS)]
    model: String,
    /// The size of local memory, up to 64MiB
    #[arg(long, value_name = "BYTES", default_value = "16KiB")]
    local: ByteSize,
    /// Also draw a layer's blocks and their halos to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The layer to draw
    #[arg(long, default_value_t = 0, requires = "svg")]
    layer: usize,
}

fn main() -> ExitCode {
    cli::main(run)
}

fn run(args: &Args) -> Result<String> {
    let constants = memory(CONSTANT_BYTES);
    let network = Network::new(&args.model, &constants)?;
    if args.layer >= network.layers.len() {
        Err(format!(
            "--layer must be below {}, the number of layers in {}",
            network.layers.len(),
            args.model
        ))?;
    }
    let local = memory(local_bytes(&network, args.local)?);
    let activations = &place(&network)?;
    let arena = memory(activations.peak() as usize);
    let runtime = Runtime {
        activations,
        arena: &arena,
        local: &local,
    };

    let mut report = format!(
        "{} in int8, on {CORES} cores with {} bytes of local memory\n\n",
        args.model,
        local.len()
    );
    writeln!(
        report,
        "layer  kind                  output         block  blocks  footprint  bytes moved  descriptors"
    )?;
    copy(network.image, runtime.memory(IMAGE)?);
    let (mut expected, mut hash) = (vec![untiled::values(network.image)], NO_BYTES);
    for (number, layer) in network.layers.iter().enumerate() {
        let mut host = Host::default();
        let tiling = runtime.run(layer, &mut host)?;
        let output = runtime.memory(layer.tensors[OUTPUT])?;
        expected.push(untiled::output(layer, &expected)?);
        if expected.last() != Some(&untiled::values(output)) {
            Err(format!("layer {number} differs from the untiled loop"))?;
        }
        hash = digest(hash, output);

        let (shape, block) = (
            sides(layer.nest.view(OUTPUT)?.shape()),
            sides(&tiling.sizes()[..3]),
        );
        writeln!(
            report,
            "{number:5}  {:18}{shape:>10}{block:>14}{:8}{:11}{:13}{:13}",
            name(layer),
            tiling.steps().len(),
            tiling.footprint(),
            tiling.bytes_moved()?,
            host.descriptors_run,
        )?;
        if let Some(path) = args.svg.as_ref().filter(|_| number == args.layer) {
            let title = format!(
                "{}, layer {number}: {} in {} bytes",
                args.model,
                name(layer),
                local.len()
            );
            cli::save(path, &picture::draw(&title, &tiling)?)?;
        }
    }

    let greedy = activations
        .greedy_peak()
        .ok_or("the greedy rule needs over 4 GiB")?;
    let proof = if activations.is_optimal() {
        "the least possible"
    } else {
        "not proven least"
    };
    writeln!(
        report,
        "\narena: {} bytes ({proof}), against {greedy} by the greedy rule",
        activations.peak()
    )?;
    writeln!(
        report,
        "every layer equals the untiled loop\ndigest: {hash}"
    )?;
    Ok(report)
}

/// Refuses a local memory that any layer cannot fit, and names the layer that needs most.
fn local_bytes(network: &Network, local: ByteSize) -> Result<usize> {
    if local > ByteSize::mib(64) {
        Err("--local must be at most 64MiB")?;
    }
    let needs = network
        .layers
        .iter()
        .enumerate()
        .filter_map(|(number, layer)| match layer.nest.fit(local.as_u64()) {
            Err(Error::OverLocalMemory { least_footprint }) => Some((least_footprint, number)),
            _ => None,
        });
    match needs.max() {
        Some((bytes, number)) => Err(format!(
            "--local must be at least {bytes} bytes, which layer {number} needs"
        ))?,
        None => Ok(local.as_u64().try_into()?),
    }
}

fn name(layer: &Layer) -> String {
    let (side, stride) = layer.kernel;
    match layer.kind {
        Kind::Convolution => format!("conv {side}×{side} /{stride}"),
        Kind::Depthwise => format!("depthwise {side}×{side} /{stride}"),
        Kind::Pooling => format!("pooling {side}×{side}"),
        Kind::Add => "add".into(),
    }
}

fn sides(shape: &[u32]) -> String {
    Vec::from_iter(shape.iter().map(u32::to_string)).join("×")
}
