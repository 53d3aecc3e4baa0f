//! The report on pipeline stages, one for each device.

use std::fmt::Write;

use tileplan::Interval;
use tileplan::split::{Balanced, Bottleneck};

use super::model::Profile;
use crate::Result;
use crate::text::{bar, commas};

pub fn compare(out: &mut String, profile: &Profile, devices: usize) -> Result {
    let steps = profile.layers.len();
    let by_cost = with_costs(profile, Bottleneck::new(&profile.costs, devices)?);
    let by_count = with_costs(profile, Balanced::new(steps, devices)?);
    let (best, plain) = (slowest(&by_cost), slowest(&by_count));

    writeln!(
        out,
        "\nPIPELINE STAGES (devices: {devices}, idle: {})",
        devices - by_cost.len()
    )?;
    for (rule, stages) in [("by cost", by_cost), ("by equal layer counts", by_count)] {
        writeln!(out, "  {rule:53} {:>17}", "cost")?;
        for (stage, cost) in stages {
            writeln!(
                out,
                "  {:6} {:46} {:>17} {}",
                stage.to_string(),
                profile.describe(stage),
                commas(cost),
                bar(cost, plain),
            )?;
        }
    }
    writeln!(
        out,
        "  Slowest stage: {} by cost, {} by equal layer counts ({:.2}x)",
        commas(best),
        commas(plain),
        plain.max(1) as f64 / best.max(1) as f64,
    )?;
    Ok(())
}

fn with_costs(
    profile: &Profile,
    stages: impl IntoIterator<Item = Interval>,
) -> Vec<(Interval, u64)> {
    stages
        .into_iter()
        .take_while(|stage| !stage.is_empty())
        .map(|stage| (stage, profile.costs[stage.to_range()].iter().sum()))
        .collect()
}

fn slowest(stages: &[(Interval, u64)]) -> u64 {
    stages.iter().map(|&(_, cost)| cost).fold(0, u64::max)
}
