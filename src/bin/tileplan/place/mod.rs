//! Places a network's buffers in the least memory.

mod list;
mod model;
mod overflow;
mod picture;

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use tileplan::placement::{Placed, Placement};
use tileplan::{Error, Word};

use crate::files::Files;
use crate::model::{ModelFile, is_model};
use crate::table::line_limit;
use crate::{Result, terminal};
use list::{List, Origin};

const DEFAULT_NAME: &str = "hand_landmark_full.csv";
const DEFAULT_LIST: &str = include_str!("../../../../examples/buffers/hand_landmark_full.csv");
const DEFAULT_SECONDS: u64 = 50;
const MAX_DRAWN: usize = 200_000;

type Solved = Placed<u64, Vec<Word>>;

/// Gives each buffer an offset, so that buffers that are alive together share no byte.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, next_line_help = true)]
pub struct Args {
    /// A CSV file with the columns id, lower, upper and size. A buffer is alive from step `lower`
    /// until just before `upper`. It can also have an `alignment` and a fixed `offset`. Or a .tflite
    /// file, for TensorFlow Lite Micro. The default is MediaPipe's hand landmark network
    file: Option<PathBuf>,
    /// Search until the peak is within this, such as 1048576 or 1MiB, and fail if it cannot be
    #[arg(long, value_name = "BYTES", allow_hyphen_values = true)]
    capacity: Option<ByteSize>,
    /// Bound the search, where 0 is first fit alone [default: 30000000, or no bound with a capacity]
    #[arg(long, value_name = "STEPS")]
    effort: Option<u64>,
    /// Stop the search after this long [default: 50, or no limit with --effort]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Write the rows to this file, with an `offset` column, or the model with an offline plan
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw time against address to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &Args, files: &mut Files) -> Result<String> {
    let start = Instant::now();
    let list = match &args.file {
        None => List::new(DEFAULT_NAME, DEFAULT_NAME, DEFAULT_LIST.as_bytes())?,
        Some(path) => {
            let source = format!("{path:?}");
            let (mut is_table, mut check_lines) = (None, line_limit(&source));
            let bytes = files.read_checked(path, |part| {
                match is_table.get_or_insert_with(|| !is_model(path, part)) {
                    true => check_lines(part),
                    false => Ok(()),
                }
            })?;
            if is_model(path, &bytes) {
                return model::run(&ModelFile::new(path, bytes), args, files, start);
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            List::new(&name, &source, &bytes)?
        }
    };
    let output = args.output.as_ref();
    let output = (output.map(|path| files.claim_for_update("--output", path))).transpose()?;
    if let (Some(output), None) = (&output, &args.file)
        && is_users_list(&output.old_start(1 << 20)?)
    {
        let cause = output.would_replace("your list with the default one");
        return Err(format!("{cause}; to place yours, also give it as the input").into());
    }
    let (placed, report) = place(&list, args, files, start)?;
    if let (Some(output), Origin::Table(table)) = (output, &list.origin) {
        files.write(output, table.with_column("offset", placed.offsets())?);
    }
    Ok(report)
}

/// Whether a file that starts so is a list of buffers, and no earlier plan of the default list.
fn is_users_list(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    let without_offsets = (text.lines()).map(|line| Some(line.rsplit_once(',')?.0));
    List::has_header(start) && !without_offsets.eq(DEFAULT_LIST.lines().map(Some))
}

/// Solves, draws and reports.
fn place(list: &List, args: &Args, files: &mut Files, start: Instant) -> Result<(Solved, String)> {
    let svg = files.claim_picture(args.svg.as_deref())?;
    if svg.is_some() && list.buffers.len() > MAX_DRAWN {
        return Err(format!("--svg draws at most {MAX_DRAWN} buffers").into());
    }

    let placed = solve(list, args, start)?;
    if let Some(svg) = svg {
        files.write(svg, picture::draw(list, &placed).to_string());
    }
    let report = report(list, &placed, args.capacity)?;
    Ok((placed, report))
}

fn solve(list: &List, args: &Args, start: Instant) -> Result<Solved> {
    let mut planner = Placement::new(&list.buffers).map_err(|error| list.explain(error))?;
    if let Some(capacity) = args.capacity {
        planner = planner.capacity(capacity.as_u64())?.effort(u64::MAX);
    }
    if let Some(effort) = args.effort {
        planner = planner.effort(effort);
    }
    let seconds = (args.timeout).or(args.effort.is_none().then_some(DEFAULT_SECONDS));

    let spinner = terminal::spinner("searching");
    let mut is_late = false;
    let result = planner.solve_with(vec![Word::ZERO; planner.arena_len()], |progress| {
        if progress.peak < u64::MAX {
            spinner.set_message(format!(
                "searching: the best peak is {} bytes",
                progress.peak
            ));
        }
        is_late = seconds.is_some_and(|seconds| start.elapsed() >= Duration::from_secs(seconds));
        if is_late {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    drop(spinner);
    match (result, args.capacity) {
        (Ok(placed), capacity) => {
            if is_late && capacity.is_none() && !placed.is_optimal() {
                terminal::note("the search ran out of time; a longer --timeout may lower the peak");
            }
            Ok(placed)
        }
        (
            Err(Error::OverCapacity {
                is_proven,
                best_peak,
            }),
            Some(capacity),
        ) => {
            let remedy = if is_late {
                "A longer --timeout"
            } else {
                "More --effort"
            };
            let remedy = (!is_proven).then_some(remedy);
            Err(overflow::explain(list, capacity.as_u64(), best_peak, remedy).into())
        }
        (Err(error), _) => Err(list.explain(error).into()),
    }
}

fn report(list: &List, placed: &Solved, capacity: Option<ByteSize>) -> Result<String> {
    let mut report = format!("{}\n\n", list.title());
    writeln!(report, "{:12}{:>12}{:>16}", "", "Bytes", "Over max-live")?;
    for (name, bytes) in [
        ("Max-live", Some(placed.max_live())),
        ("Greedy rule", placed.greedy_peak()),
        ("Peak", Some(placed.peak())),
    ] {
        let Some(bytes) = bytes else {
            writeln!(report, "{name:12}{:>12}", "unknown")?;
            continue;
        };
        let over = match placed.max_live() {
            0 => "-".to_owned(),
            least => format!("{:.1}%", (bytes - least) as f64 * 100.0 / least as f64),
        };
        writeln!(report, "{name:12}{bytes:>12} {over:>15}")?;
    }
    writeln!(report)?;
    if let Some(capacity) = capacity {
        writeln!(
            report,
            "The peak fits the capacity of {} bytes.",
            capacity.as_u64()
        )?;
    }
    if list.has_gaps {
        writeln!(
            report,
            "These figures leave the gaps unused. Using them may give a lower peak."
        )?;
    } else if placed.is_optimal() {
        writeln!(report, "No placement has a lower peak.")?;
    } else if capacity.is_none() {
        let least = placed.lower_bound();
        writeln!(
            report,
            "More --effort may lower the peak, but not below {least} bytes."
        )?;
    }
    Ok(report)
}
