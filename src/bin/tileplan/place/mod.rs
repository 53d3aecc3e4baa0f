//! Places a network's buffers in the least memory.

mod list;
mod picture;

use std::fmt::Write;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use tileplan::Word;
use tileplan::placement::{Placed, Placement, Progress};

use crate::Result;
use list::List;

type Solved<'a> = Placed<u64, &'a mut [Word]>;

/// Gives each buffer an offset, so that buffers that are alive together share no byte.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, next_line_help = true)]
pub struct Args {
    /// A CSV file with the columns id, lower, upper and size. A buffer is alive from step `lower`
    /// until just before `upper`. It can also have an `alignment` and a fixed `offset`. The default
    /// is MediaPipe's hand landmark network
    file: Option<PathBuf>,
    /// Search until the peak is within this, such as 1048576 or 1MiB, and fail if it cannot be
    #[arg(long, value_name = "BYTES", allow_hyphen_values = true)]
    capacity: Option<ByteSize>,
    /// Bound the search, where 0 is first fit alone [default: 30000000, or no bound with a capacity]
    #[arg(long, value_name = "STEPS")]
    effort: Option<u64>,
    /// Write the rows to this file, with an `offset` column
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw time against address to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<String> {
    let list = List::read(args.file.as_deref())?;
    let explain = |error| list.explain(error);
    let mut planner = Placement::new(&list.buffers).map_err(explain)?;
    if let Some(capacity) = args.capacity {
        planner = planner.capacity(capacity.as_u64())?.effort(u64::MAX);
    }
    if let Some(effort) = args.effort {
        planner = planner.effort(effort);
    }

    let mut arena = vec![Word::ZERO; planner.arena_len()];
    // The default search is over before anyone would wonder.
    let mut next_line = (args.capacity.is_some() || args.effort.is_some()).then(Instant::now);
    let placed = planner
        .solve_with(&mut arena[..], |progress| show(progress, &mut next_line))
        .map_err(explain)?;

    if let Some(path) = &args.output {
        let rows = list.table.with_column("offset", placed.offsets())?;
        fs::write(path, rows).map_err(|error| format!("cannot write {path:?}: {error}"))?;
    }
    if let Some(path) = &args.svg {
        crate::files::save(path, &picture::draw(&list, &placed))?;
    }
    report(&list, &placed, args.capacity)
}

/// Writes at most a line a second.
fn show(progress: Progress, next_line: &mut Option<Instant>) -> ControlFlow<()> {
    let now = Instant::now();
    if next_line.is_some_and(|due| due <= now) {
        *next_line = Some(now + Duration::from_secs(1));
        crate::terminal::warn(format_args!(
            "searching: the best peak is {} bytes after an effort of {}",
            progress.peak, progress.effort
        ));
    }
    ControlFlow::Continue(())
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
            writeln!(report, "{name:12}{:>12}", "past u64")?;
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
    if placed.is_optimal() {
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
