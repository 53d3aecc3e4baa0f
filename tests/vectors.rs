//! Runs the expected answers in `tests/data`, or in the folder that `TILEPLAN_VECTORS` names,
//! in every integer type that holds each case. `tests/data/README.md` gives the format.

mod model;
mod support;

use std::fmt::Debug;
use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use support::*;
use tileplan::{Error, Int, Interval, Quantity};

/// `check` gives `None` for each type that cannot hold the case.
fn run<Case: DeserializeOwned + Debug>(name: &str, check: impl Fn(&Case) -> [Option<()>; 10]) {
    let folder = std::env::var_os("TILEPLAN_VECTORS")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data").into());
    let path = PathBuf::from(folder).join(name).with_extension("jsonl");
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut cases = 0;
    for case in serde_json::Deserializer::from_str(&text).into_iter() {
        let case: Case = case.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        cases += 1;
        let types = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&case)));
        let types =
            types.unwrap_or_else(|_| panic!("{}: case {cases} fails: {case:?}", path.display()));
        assert!(
            types.contains(&Some(())),
            "{}: no type holds case {cases}",
            path.display()
        );
    }
    assert!(cases > 0, "{} has no cases", path.display());
}

/// Defines the check of one file. The body runs once for each integer type `T`.
macro_rules! vectors {
    ($name:ident($($field:ident: $type:ty),+) $body:block) => {
        pub fn $name() {
            #[derive(Clone, Debug, Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Case {
                // An absent answer must not pass for `null`.
                $(#[serde(deserialize_with = "Deserialize::deserialize")] $field: $type),+
            }
            fn check<T: Int>(case: &Case) -> Option<()> {
                let Case { $($field),+ } = case.clone();
                $body
                Some(())
            }
            run(stringify!($name), |case| for_each_int!(check(case)));
        }
    };
}

/// Names each test as its file is named. A check that is left out here is dead code, which fails
/// the lints.
macro_rules! tests {
    ($($module:ident: $($name:ident),+;)+) => {$($(
        #[test]
        fn $name() {
            $module::$name();
        }
    )+)+};
}

#[path = "vectors/intervals.rs"]
mod interval_cases;
#[path = "vectors/shard.rs"]
mod shard_cases;
#[path = "vectors/split.rs"]
mod split_cases;
#[path = "vectors/stream.rs"]
mod stream_cases;
#[path = "vectors/tiling.rs"]
mod tiling_cases;
#[path = "vectors/training.rs"]
mod training_cases;
#[path = "vectors/transfer.rs"]
mod transfer_cases;

tests! {
    interval_cases: balanced, spread, workers, tiles, deal, bottleneck, rows, grid, regions,
        decreasing, weighted, least_peak, budget;
    shard_cases: shards, reshard, mesh;
    split_cases: chunk, cyclic, stages, pack;
    stream_cases: stream;
    tiling_cases: window, tiling;
    training_cases: training;
    transfer_cases: transfers;
}

type Pair = (u64, u64);

fn expand(sizes: &[Pair]) -> Ranges {
    model::from_sizes(
        sizes
            .iter()
            .flat_map(|&(repeats, size)| std::iter::repeat_n(size, repeats as usize)),
    )
}

fn to_ranges(pairs: &[Pair]) -> Ranges {
    pairs.iter().map(|&(start, end)| start..end).collect()
}

fn positions(plan: impl IntoIterator<Item = Interval>) -> Vec<Range<usize>> {
    plan.into_iter().map(Range::from).collect()
}
