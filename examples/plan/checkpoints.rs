//! The report on checkpoints.

use std::fmt::Write;

use bytesize::ByteSize;

use crate::Result;
use crate::model::Profile;
use crate::strategy::Strategy;
use crate::text::{BAR_WIDTH, bar, commas};

pub fn compare(out: &mut String, profile: &Profile, strategies: &[Strategy]) -> Result {
    let all_bytes = profile.all_bytes();
    writeln!(
        out,
        "{}: {} steps, {} of activations, forward cost {}\n\
         A step costs its multiply-accumulates plus one per output element.\n\n\
         CHECKPOINTS (optimal is the least recompute at the least peak)\n  \
         strategy        segments   peak bytes {:BAR_WIDTH$}       recompute  share of forward cost",
        profile.name,
        profile.layers.len(),
        ByteSize(all_bytes),
        commas(profile.forward_cost()),
        "",
    )?;
    for Strategy {
        name,
        segments,
        score,
        unproven,
    } in strategies
    {
        writeln!(
            out,
            "  {name:15} {:8} {:>12} {:BAR_WIDTH$} {:>15} {:5.1}% {}",
            segments.len(),
            commas(score.peak),
            bar(score.peak, all_bytes),
            commas(score.recompute),
            profile.percent_of_forward(score.recompute),
            bar(score.recompute, profile.forward_cost()),
        )?;
        if *unproven {
            writeln!(
                out,
                "    This plan fits, but is not proven optimal. Raise --trade-offs."
            )?;
        }
    }
    Ok(())
}

pub fn list_segments(out: &mut String, profile: &Profile, plan: &Strategy) -> Result {
    writeln!(
        out,
        "\nSEGMENTS ({}: peak {}; each keeps its last output)\n  \
         {:6} {:46} {:>15} {:>11}",
        plan.name,
        ByteSize(plan.score.peak),
        "steps",
        "layers",
        "recompute",
        "bytes held",
    )?;
    let mut kept = 0;
    for &segment in &plan.segments {
        let last = segment.end - 1;
        let held = kept + segment.slice(&profile.bytes)?.iter().sum::<u64>();
        // The last segment's outputs are still there when the backward pass starts.
        let recompute = if segment.end == profile.layers.len() {
            0
        } else {
            profile.costs[segment.start..last].iter().sum()
        };
        writeln!(
            out,
            "  {:6} {:46} {:>15} {:>11} {}",
            segment.to_string(),
            profile.describe(segment),
            commas(recompute),
            commas(held),
            bar(held, plan.score.peak),
        )?;
        kept += profile.bytes[last];
    }
    Ok(())
}
