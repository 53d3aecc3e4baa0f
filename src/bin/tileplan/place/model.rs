//! Places a model's tensors for TensorFlow Lite Micro, which runs layers whole.

use std::time::Instant;

use super::list::{List, Name, Origin};
use super::{Args, place};
use crate::Result;
use crate::files::Files;
use crate::model::ModelFile;

pub fn run(file: &ModelFile, args: &Args, files: &mut Files, start: Instant) -> Result<String> {
    // The interpreter can need more with a plan than without, so the model itself must stay.
    let output = (args
        .output
        .as_ref()
        .map(|path| files.claim_model("--output", path)))
    .transpose()?;
    let model = file.model()?;
    let all = model.buffers();
    let numbers = (0..all.len()).filter(|&number| all[number].size() > 0);
    let name = |number: usize| Name {
        id: model.tensors()[number].name().into(),
        number,
    };
    let list = List {
        name: file.name.clone(),
        names: numbers.clone().map(name).collect(),
        buffers: numbers.map(|number| all[number]).collect(),
        origin: Origin::Model,
        has_gaps: false,
    };

    let (placed, mut report) = place(&list, args, files, start)?;
    let mut offsets = vec![0; all.len()];
    for (name, offset) in list.names.iter().zip(placed.offsets()) {
        offsets[name.number] = offset;
    }
    match (model.with_offline_plan(&offsets), output) {
        (Ok(planned), Some(output)) => files.write(output, planned),
        (Ok(_), None) => {}
        (Err(error), Some(_)) => return Err(file.error(error).into()),
        (Err(error), None) => {
            return Ok(format!("{report}This plan cannot be written: {error}.\n"));
        }
    }
    report += &match placed
        .greedy_peak()
        .map(|own| own.saturating_sub(placed.peak()))
    {
        None => return Ok(report),
        Some(0) => {
            "This plan gains nothing over TensorFlow Lite Micro's own, the greedy rule.\n".into()
        }
        Some(gain) => format!(
            "This plan takes {gain} bytes less than TensorFlow Lite Micro's own, the greedy rule.\n"
        ),
    };
    Ok(report
        + "Its arena also holds kernels' scratch and persistent data, so measure the total there.\n")
}
