//! Placing real networks, hard lists and long lists.
//!
//! `TILEPLAN_BUFFERS` names a folder of folders of `id,lower,upper,size` files. Those in
//! `minimalloc` must fit [`HARD_CAPACITY`], and all others must reach their max-live.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::{env, fs};

use criterion::{Criterion, SamplingMode};
use rand::RngExt;
use rand::seq::SliceRandom;
use tileplan::placement::{Buffer, FirstFit, Placement};

use crate::inputs::{rng, time};

type List = Vec<Buffer<u32>>;

const HARD_CAPACITY: u32 = 1 << 20;

pub fn cases(criterion: &mut Criterion) {
    growth(criterion);
    crowded(criterion);
    let Some(root) = env::var_os("TILEPLAN_BUFFERS") else {
        eprintln!(
            "TILEPLAN_BUFFERS is not set, so `placement/hard` does not run, and `placement/network` \
             has only examples/buffers. See docs/placement.md."
        );
        return networks(
            criterion,
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/buffers"),
        );
    };
    let hard_folder = Path::new(&root).join("minimalloc");
    hard(criterion, &hard_folder);
    for folder in entries(Path::new(&root)) {
        if folder.is_dir() && folder != hard_folder {
            networks(criterion, &folder);
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder:?}: {error}"));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn lists(folder: &Path) -> Vec<(String, List)> {
    let read = |path: PathBuf| {
        let rows = csv::Reader::from_path(&path).unwrap().into_deserialize();
        let buffers = rows.map(|row| {
            let (_, lower, upper, size): (String, usize, usize, u32) =
                row.unwrap_or_else(|error| panic!("{path:?}: {error}"));
            Buffer::new(size, lower..upper)
        });
        (
            path.file_stem().unwrap().display().to_string(),
            buffers.collect(),
        )
    };
    let is_csv = |path: &PathBuf| path.extension().is_some_and(|kind| kind == "csv");
    let lists: Vec<_> = entries(folder)
        .into_iter()
        .filter(is_csv)
        .map(read)
        .collect();
    assert!(!lists.is_empty(), "{folder:?} has no lists");
    lists
}

fn shuffled(mut buffers: List) -> List {
    buffers.shuffle(&mut rng());
    buffers
}

fn reversed(buffers: List) -> List {
    let reverse = |buffer: Buffer<u32>| {
        let steps = buffer.lifetime();
        Buffer::new(buffer.size(), !steps.end..!steps.start)
    };
    buffers.into_iter().map(reverse).collect()
}

fn networks(criterion: &mut Criterion, folder: &Path) {
    let mut arena = Vec::new();
    for (name, buffers) in lists(folder) {
        time(criterion, &format!("placement/network/{name}"), || {
            let placed = Placement::new(black_box(&buffers))?.solve(&mut arena)?;
            assert_eq!(placed.peak(), placed.max_live(), "{name}");
            Ok(())
        });
    }
}

/// One iteration fits every list.
fn hard(criterion: &mut Criterion, folder: &Path) {
    let (lists, mut arena) = (lists(folder), Vec::new());
    let mut group = criterion.benchmark_group("placement/hard");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for (name, change) in [
        ("given", (|buffers| buffers) as fn(List) -> List),
        ("shuffled", shuffled),
        ("reversed", reversed),
        ("both", |buffers| shuffled(reversed(buffers))),
    ] {
        let lists: Vec<_> = lists.iter().map(|(_, list)| change(list.clone())).collect();
        let mut fit = |buffers: &List| {
            let planner = Placement::new(buffers)?.capacity(HARD_CAPACITY)?;
            planner.effort(u64::MAX).solve(&mut arena).map(drop)
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| lists.iter().try_for_each(&mut fit).expect("each list fits"))
        });
    }
}

/// Random sizes, of which thousands are alive at once.
fn crowded(criterion: &mut Criterion) {
    let (mut rng, mut arena) = (rng(), Vec::new());
    let buffer = |step| {
        Buffer::new(
            rng.random_range(1..=1000),
            step..step + rng.random_range(1..=10_000),
        )
    };
    let buffers: List = (0..10_000).map(buffer).collect();
    time(criterion, "placement/crowded", || {
        Placement::new(black_box(&buffers))?
            .solve(&mut arena)
            .map(drop)
    });
}

/// Random sizes that live for up to 8 steps. No order reaches max-live, so first fit tries all.
fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("placement/growth");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for scale in [1, 10] {
        let (mut rng, mut arena) = (rng(), Vec::new());
        let buffer = |step| {
            Buffer::new(
                rng.random_range(1..=1000),
                step..step + rng.random_range(1..=8),
            )
        };
        let buffers: List = (0..100_000 * scale).map(buffer).collect();
        for (name, buffers) in [
            ("shuffled", shuffled(buffers.clone())),
            ("in_order", buffers),
        ] {
            group.bench_function(format!("{name}/x{scale}"), |bencher| {
                bencher.iter(|| {
                    let placed =
                        FirstFit::new(&buffers).and_then(|planner| planner.solve(&mut arena));
                    placed.expect("the input is valid").peak()
                })
            });
        }
    }
}
