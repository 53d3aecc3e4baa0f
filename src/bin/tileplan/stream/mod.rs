//! Plans a model row by row.

mod picture;
mod plan;
mod report;

use std::path::PathBuf;

use tileplan::stream::Stream;
use tileplan::{Error, Word};

use crate::files::Files;
use crate::model::{ModelFile, Planning};
use crate::{Result, terminal};
pub use picture::draw;
pub use plan::Plan;
pub use report::{json, over_capacity};

/// Plans a TensorFlow Lite model row by row, in less memory than its layers need whole.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, next_line_help = true)]
pub struct Args {
    /// A .tflite file. The default is a small network that reads handwritten digits
    model: Option<PathBuf>,
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    show: Show,
}

#[derive(clap::Args)]
pub struct Show {
    /// Draw time against address to this file, coloured by layer
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Print only the figures, as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Args, files: &mut Files) -> Result<String> {
    let file = ModelFile::open(args.model.as_deref(), files)?;
    let svg = files.claim_picture(args.show.svg.as_deref())?;
    let model = file.model()?;
    if model.has_offline_plan() {
        terminal::note(file.error("these figures leave out the model's own offline plan"));
    }
    let _spinner = terminal::spinner("planning");
    let network = (model.lower(args.planning.inputs())).map_err(|error| file.error(error))?;
    let layers = network.layers();
    let stream = Stream::new(&network.graph(&layers)?).align(args.planning.align())?;
    let stream = stream.effort(args.planning.effort());
    let solve = |stream: Stream<u32>| {
        let streamed = stream.solve(Vec::<Word>::new())?;
        Ok(Plan {
            name: &file.name,
            model: &model,
            network: network.clone(),
            buffers: streamed.buffers().into_iter().collect(),
            steps: streamed.into_iter().len(),
            peak: streamed.peak().into(),
            whole_peak: streamed.whole_peak(),
        })
    };
    let capacity = args.planning.capacity();
    let plan = match (
        solve(capacity.map_or(stream, |bytes| stream.capacity(bytes))),
        capacity,
    ) {
        (Ok(plan), _) => plan,
        (Err(Error::OverCapacity { best_peak, .. }), Some(capacity)) => {
            return Err(over_capacity(&solve(stream)?, capacity, best_peak).into());
        }
        (Err(error), _) => return Err(file.error(error).into()),
    };
    if let Some(svg) = svg {
        files.write(svg, draw(&plan)?.to_string());
    }
    if args.show.json {
        Ok(format!("{}\n", json(&plan)?))
    } else {
        report::text(&plan, capacity)
    }
}
