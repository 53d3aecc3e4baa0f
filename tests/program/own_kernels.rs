//! Stepping as firmware with another library does: plain weights, and one pointer to the rows.

use tileplan::kernels;
use tileplan::program::{Kind, Operator, Program, ProgramError, Step, Weights};
use tileplan::tflite::{Inputs, Options};

use crate::cases::{self, Case};
use crate::{every_kernel, feed};

fn requantize(sum: i32, weights: &Weights, channel: usize) -> i32 {
    let [multiplier, shift] =
        [weights.multipliers, weights.shifts].map(|all| i32::from_le_bytes(all[channel]));
    let high = (i64::from(sum << shift.max(0)) * i64::from(multiplier) + (1 << 30)) >> 31;
    (high as f64 / 2f64.powi(-shift.min(0))).round() as i32
}

/// Convolutions and dense layers. A fold is a convolution with a tap for each row, summed in scratch.
fn weighted(step: &Step, weights: &Weights, memory: &mut [u8]) {
    let (layer, read) = (step.layer(), step.read(0).unwrap());
    let (mut filter, input, output) = (layer.filter(), read.operand(), layer.output());
    let folds = layer.kind() == Kind::Fold;
    filter.size[0] = if folds { input.rows() } else { filter.size[0] };
    let rows = match input.constant() {
        Some(all) => all[read.rows().start * input.row_bytes()..].to_vec(),
        None => step.gather(memory).map(|at| memory[at].to_vec()).unwrap(),
    };
    let (depth, outputs) = (input.channels() / weights.groups, output.channels());
    let taps = filter.size[0] * filter.size[1];
    let (mut results, mut sums) = (Vec::new(), Vec::new());

    let pixels = if folds { 0..1 } else { step.output_rows() };
    let pixels = pixels.flat_map(|y| (0..output.columns()).map(move |x| [y, x]));
    for (pixel, channel) in pixels.flat_map(|pixel| (0..outputs).map(move |at| (pixel, at))) {
        let mut sum = i32::from_le_bytes(match step.starts() {
            true => weights.bias[channel],
            false => memory[step.scratch()].as_chunks().0[channel],
        });
        for tap in 0..taps {
            let [y, x] = [(0, tap / filter.size[1]), (1, tap % filter.size[1])].map(|(axis, k)| {
                let padded = pixel[axis] * filter.stride[axis] + k * filter.dilation[axis];
                padded.wrapping_sub(filter.padding[axis])
            });
            if !read.rows().contains(&y) || x >= input.columns() {
                continue;
            }
            let at = ((y - read.rows().start) * input.columns() + x) * input.channels();
            let group = channel / (outputs / weights.groups);
            for (k, &value) in rows[at + group * depth..][..depth].iter().enumerate() {
                let weight = weights.values[match layer.operator() {
                    Operator::Depthwise => tap * outputs + channel,
                    _ => (channel * taps + tap) * depth + k,
                }];
                sum += (i32::from(value as i8) - input.zero_point())
                    * (i32::from(weight as i8) - weights.zero_point);
            }
        }
        let ([least, greatest], value) = (layer.bounds(), requantize(sum, weights, channel));
        results.push((value + output.zero_point()).clamp(least.into(), greatest.into()) as u8);
        sums.extend(sum.to_le_bytes());
    }
    match step.finishes() {
        true => memory[step.output()].copy_from_slice(&results),
        false => memory[step.scratch()][..sums.len()].copy_from_slice(&sums),
    }
}

pub fn run(case: &Case, program: Program) -> Vec<u8> {
    let mut memory = vec![0x5A; program.peak()];
    for (at, port) in program.inputs().enumerate() {
        if let Some(place) = port.place() {
            memory[place].copy_from_slice(case.input(&program, at));
        }
    }
    for step in program.steps() {
        let layer = step.layer();
        if step.starts() {
            memory[step.scratch()].fill(0xEE);
        }
        if layer.operator() == Operator::Input {
            feed(case, program)(layer.origin(), step.index(), &mut memory[step.output()]);
        } else if let Some(weights) = layer.weights() {
            weighted(&step, &weights, &mut memory);
        } else {
            let kernel = kernels::ALL.iter().find(|kernel| kernel.accepts(layer));
            kernel.unwrap().run(&step, &mut memory).unwrap();
        }
    }
    let output = |port: tileplan::program::Port| memory[port.place().unwrap()].to_vec();
    program.outputs().flat_map(output).collect()
}

#[test]
fn plain_weights_and_gathered_rows_give_the_interpreters_answers() {
    let whole = Options::new()
        .plain_weights(true)
        .gathered(true)
        .scratch(|layer| layer.input[2] + 1);
    let streamed = whole
        .clone()
        .inputs(Inputs::Arriving)
        .short_steps(true)
        .align(8);
    for case in cases::all(&cases::stored()) {
        for options in [&whole.clone().capacity(u64::MAX), &streamed] {
            let compiled = case.compile(options);
            assert_eq!(
                run(&case, compiled.program()),
                case.outputs,
                "{}",
                case.name
            );
        }
    }
}

#[test]
fn a_dense_layer_is_a_fold_unless_rows_are_gathered() {
    for gathered in [false, true] {
        let options = Options::new()
            .plain_weights(true)
            .short_steps(true)
            .gathered(gathered);
        let mut folds = false;
        for case in cases::read(&cases::stored().join("dense.cases")) {
            let compiled = case.compile(&options);
            folds |= compiled
                .program()
                .layers()
                .any(|layer| layer.kind() == Kind::Fold);
            assert_eq!(
                run(&case, compiled.program()),
                case.outputs,
                "{}",
                case.name
            );
        }
        assert_eq!(folds, !gathered);
    }
}

#[test]
fn each_step_has_the_scratch_that_was_asked_for_and_aligned_buffers() {
    let bytes = |operator, kind, channels| 100 * operator as usize + kind as usize + channels;
    let options = Options::new().align(32).gathered(true).short_steps(true);
    let options = options.scratch(move |layer| bytes(layer.operator, layer.kind, layer.output[2]));
    let compiled = every_kernel().compile(&options);
    assert_eq!(compiled.program().align(), 32);
    for step in compiled.program().steps() {
        let layer = step.layer();
        let asked = bytes(layer.operator(), layer.kind(), layer.output().channels());
        assert_eq!(
            (step.scratch().len(), step.scratch().start % 32),
            (asked, 0)
        );
    }
}

#[test]
fn reads_count_the_rows_that_are_missing_and_say_when_they_cannot_gather() {
    let program = Program::new(crate::stored::PACKED).unwrap();
    let steps: Vec<_> = (program
        .steps()
        .filter(|step| step.layer().operator() == Operator::Depthwise))
    .collect();
    let rows = |step: &Step| step.read(0).map(|read| (read.missing_above(), read.rows()));
    assert_eq!(
        [0, 1, 7].map(|at| rows(&steps[at]).unwrap()),
        [(1, 0..2), (0, 0..3), (0, 6..8)]
    );
    let (step, layer) = (steps[1], steps[1].layer().index());
    assert!(step.read(1).is_none() && step.read(0).unwrap().row(3).is_none());
    assert!(step.layer().weights().is_none());
    let refused = step.gather(&mut vec![0; program.peak()]);
    assert_eq!(refused, Err(ProgramError::NotGathered { layer }));
}
