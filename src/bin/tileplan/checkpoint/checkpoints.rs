//! The report on checkpoints.

use std::fmt::Write;

use bytesize::ByteSize;
use tileplan::Interval;

use super::model::Profile;
use super::strategy::Strategy;
use crate::Result;
use crate::text::{BAR_WIDTH, bar, commas};

pub fn compare(out: &mut String, profile: &Profile, strategies: &[Strategy]) -> Result {
    let stored = profile.chain()?.score_stored().peak;
    let greatest = (strategies.iter()).fold(stored, |most, plan| most.max(plan.score.peak));
    writeln!(
        out,
        "{}: {} steps, a peak of {} with no checkpoints, forward cost {}\n\
         Peaks leave out parameters, their gradients and the optimiser's state.\n\n\
         CHECKPOINTS (optimal is the least recompute at the least peak)\n  \
         strategy        calls     peak bytes {:BAR_WIDTH$}         recompute  share of forward cost",
        profile.name,
        profile.layers.len(),
        ByteSize(stored),
        commas(profile.forward_cost()),
        "",
    )?;
    for plan in strategies {
        let score = plan.score;
        writeln!(
            out,
            "  {:15} {:5} {:>14} {:BAR_WIDTH$} {:>17} {:5.1}% {}",
            plan.name,
            plan.recomputed.len(),
            commas(score.peak),
            bar(score.peak, greatest),
            commas(score.recompute),
            profile.percent_of_forward(score.recompute),
            bar(score.recompute, profile.forward_cost()),
        )?;
        if let Some(bound) = plan.lower_bound.filter(|_| plan.is_unproven()) {
            writeln!(
                out,
                "    This plan fits, but is not proven optimal. None can recompute less than {}.\n    \
                 More --trade-offs may close the gap.",
                commas(bound),
            )?;
        }
    }
    Ok(())
}

pub fn list_steps(out: &mut String, profile: &Profile, plan: &Strategy) -> Result {
    writeln!(
        out,
        "\nPLAN ({}: peak {}; each recomputed row is one call of checkpoint)\n  \
         {:6} {:46} {:10} {:>17}",
        plan.name,
        ByteSize(plan.score.peak),
        "steps",
        "layers",
        "",
        "cost",
    )?;
    let mut row = |steps: Interval, treatment: &str| {
        if steps.is_empty() {
            return Ok(());
        }
        writeln!(
            out,
            "  {steps:6} {:46} {treatment:10} {:>17}",
            profile.describe(steps),
            commas(profile.costs[steps.to_range()].iter().sum()),
        )
    };
    let mut position = 0;
    for &interval in &plan.recomputed {
        row(Interval::new(position, interval.start), "stored")?;
        row(interval, "recomputed")?;
        position = interval.end;
    }
    Ok(row(Interval::new(position, profile.steps.len()), "stored")?)
}

/// One line, which `examples/pytorch` reads.
pub fn json(profile: &Profile, plan: &Strategy) -> String {
    let recomputed = plan.recomputed.iter().map(|steps| [steps.start, steps.end]);
    let mut object = serde_json::json!({
        "steps": profile.steps.len(),
        "recomputed": Vec::from_iter(recomputed),
        "peak": plan.score.peak,
        "recompute": plan.score.recompute,
        "forward_cost": profile.forward_cost(),
        "lower_bound": plan.lower_bound,
        "is_optimal": !plan.is_unproven(),
        "outputs": profile.outputs,
    });
    if let Some(kept) = &profile.kept {
        object["kept"] = kept.as_slice().into();
    }
    format!("{object}\n")
}
