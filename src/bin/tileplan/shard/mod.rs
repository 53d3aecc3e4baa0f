//! Reshards a Llama-3-8B weight from 8-way tensor parallel to a 2 × 3 mesh, and checks the moves on
//! a small array.

mod check;
mod picture;
mod placement;
mod report;

use std::path::PathBuf;

use clap::ArgAction;
use tileplan::shard::Rule;

use crate::files::Files;
use crate::{Result, up_to};
use placement::{Placement, Role, joined};

const MAX_RANK: usize = 4;
const MAX_DEVICES: u64 = 2048;

type Sharding = tileplan::shard::Sharding<u64, MAX_RANK>;
type Reshard<'a> = tileplan::shard::Reshard<'a, u64, MAX_RANK>;
type Block = tileplan::layout::Block<u64, MAX_RANK>;

/// Reshards a tensor from one mesh of devices to another, and says who sends how much to whom.
///
/// The default is an MLP weight of Llama-3-8B, from 8-way tensor parallel to a 2x3 mesh.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The tensor's shape, with up to 4 axes
    #[arg(long, value_name = "AxB", value_delimiter = 'x', action = ArgAction::Set)]
    #[arg(default_value = "14336x4096")]
    shape: Vec<u64>,
    /// The shape of the old mesh
    #[arg(long, value_name = "AxB", value_delimiter = 'x', action = ArgAction::Set)]
    #[arg(default_value = "8")]
    from: Vec<usize>,
    /// The shape of the new mesh
    #[arg(long, value_name = "AxB", value_delimiter = 'x', action = ArgAction::Set)]
    #[arg(default_value = "2x3")]
    to: Vec<usize>,
    /// For each axis of the old mesh, the tensor axis that it cuts, or `none` to replicate
    /// [default: the axis of the same number, if the tensor has it]
    #[arg(long, value_name = "AXIS,AXIS", value_delimiter = ',', action = ArgAction::Set)]
    from_cuts: Option<Vec<Role>>,
    /// The same for the new mesh
    #[arg(long, value_name = "AXIS,AXIS", value_delimiter = ',', action = ArgAction::Set)]
    to_cuts: Option<Vec<Role>>,
    /// Cut by the balanced rule, and not as `torch.chunk` does
    #[arg(long)]
    balanced: bool,
    /// The bytes in one element
    #[arg(long, default_value_t = 2, value_parser = up_to(1024))]
    element_bytes: usize,
    /// Also draw both shardings of a matrix to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &Args, files: &mut Files) -> Result<String> {
    let svg = files.claim_picture(args.svg.as_deref())?;
    let (shape, bytes) = (&args.shape, args.element_bytes as u64);
    if shape.len() > MAX_RANK {
        return Err(format!("--shape can have at most {MAX_RANK} axes").into());
    }
    let tensor = Block::whole(shape).ok().map(|whole| whole.elements());
    if tensor
        .and_then(|elements| elements.checked_mul(bytes * MAX_DEVICES))
        .is_none()
    {
        return Err("--shape is too large to count its bytes".into());
    }
    let rule = if args.balanced {
        Rule::Balanced
    } else {
        Rule::Chunk
    };
    let from = Placement::new(
        "--from",
        &args.from,
        args.from_cuts.as_deref(),
        shape.len(),
        rule,
    )?;
    let to = Placement::new("--to", &args.to, args.to_cuts.as_deref(), shape.len(), rule)?;
    let (old, new) = (from.shard(shape)?, to.shard(shape)?);

    let small = check::small_shape(shape);
    check::run_moves(&from.shard(&small)?, &to.shard(&small)?)?;

    if let Some(svg) = svg {
        files.write(
            svg,
            picture::draw([(&from, &old), (&to, &new)])?.to_string(),
        );
    }
    Ok(format!(
        "Tensor: {}, with {bytes}-byte elements\nFrom:   {from}\nTo:     {to}\n\n{}\n\
         On a {} array, the moves gave every device exactly its new block.\n",
        joined(shape, " x "),
        report::traffic(&Reshard::new(&old, &new)?, bytes),
        joined(&small, " x "),
    ))
}
