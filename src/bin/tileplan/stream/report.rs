//! A streamed plan as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::plan::Plan;
use crate::Result;
use crate::text::{bar, counted};

const SHOWN: usize = 10;

pub fn text(plan: &Plan, capacity: Option<u64>) -> Result<String> {
    let layers = counted(plan.network.layers().len(), "layer");
    let steps = counted(plan.steps, "step");
    let mut out = format!("{}: {layers} in {steps}\n\n{:>42}\n", plan.name, "Bytes");
    let greedy_peak = plan.greedy_peak()?;
    let highest = plan.whole_peak.max(greedy_peak.unwrap_or(0)).max(plan.peak);
    for (name, bytes) in [
        ("TensorFlow Lite Micro's rule", greedy_peak),
        ("Whole layers", Some(plan.whole_peak)),
        ("Peak", Some(plan.peak)),
    ] {
        if let Some(bytes) = bytes {
            writeln!(out, "{name:30}{bytes:>12} {}", bar(bytes, highest))?;
        }
    }
    writeln!(out)?;
    if plan.peak < plan.whole_peak {
        let share = 100.0 * plan.peak as f64 / plan.whole_peak as f64;
        writeln!(
            out,
            "Streaming takes {share:.1}% of the memory of whole layers."
        )?;
    } else if capacity.is_none() {
        writeln!(out, "Streaming gains nothing on this model.")?;
    }
    if let Some(capacity) = capacity {
        writeln!(out, "The peak fits the capacity of {capacity} bytes.")?;
    }
    Ok(out + "\n" + &holders(plan) + "\n")
}

pub fn over_capacity(least: &Plan, capacity: u64, best_peak: u64) -> String {
    format!(
        "no plan was found within the capacity of {capacity} bytes: \
         the best peak is {best_peak} bytes.\n{}",
        holders(least)
    )
}

fn holders(plan: &Plan) -> String {
    let busiest = plan.busiest();
    let (step, bytes) = (busiest.step, busiest.bytes);
    let mut out = format!("The most memory is alive at step {step}, {bytes} bytes:");
    let (shown, rest) = busiest.holders.split_at(busiest.holders.len().min(SHOWN));
    for holder in shown {
        out += &format!(
            "\n{:>12}  {:26}  {}",
            holder.bytes, holder.layer, holder.holds
        );
    }
    if !rest.is_empty() {
        let bytes: u64 = rest.iter().map(|holder| holder.bytes).sum();
        out += &format!("\n{bytes:>12}  {} more", rest.len());
    }
    if shown
        .first()
        .is_some_and(|largest| largest.owner.0.is_none())
    {
        out += "\nAn input holds the most. If you can supply it row by row, try --arriving.";
    }
    out
}

pub fn json(plan: &Plan) -> Result<Value> {
    let busiest = plan.busiest();
    let holders = busiest.holders.iter().map(|holder| {
        json!({
            "layer": holder.layer,
            "tensor": holder.tensor,
            "holds": holder.holds,
            "bytes": holder.bytes,
        })
    });
    Ok(json!({
        "peak": plan.peak,
        "max_live": busiest.bytes,
        "whole_peak": plan.whole_peak,
        "greedy_peak": plan.greedy_peak()?,
        "layers": plan.network.layers().len(),
        "steps": plan.steps,
        "busiest_step": busiest.step,
        "holders": Vec::from_iter(holders),
    }))
}
