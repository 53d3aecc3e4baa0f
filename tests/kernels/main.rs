//! The kernels against TensorFlow Lite Micro's answers, inner tensors included.
#![cfg(feature = "tflite")]

mod cases;

use std::collections::HashSet;
use std::env;

use cases::Case;
use tileplan::kernels;
use tileplan::program::{Event, Kind, Operator};
use tileplan::tflite::{Inputs, Options};

/// Runs in a memory of exactly the peak that is odd in its address and full of junk.
fn differences(case: &Case, options: &Options) -> Option<String> {
    let compiled = case.compile(options);
    let program = compiled.program();
    let mut memory: Vec<_> = (0..=program.peak())
        .map(|at| (at * 89 % 251) as u8)
        .collect();
    let mut session = program.session(&mut memory[1..], kernels::ALL).unwrap();
    for (at, port) in program.inputs().enumerate() {
        if port.place().is_some() {
            (session.input_mut(at).unwrap()).copy_from_slice(case.input(&program, at));
        }
    }
    let mut inner = vec![Vec::<u8>::new(); case.inner.len()];
    loop {
        match session.step().unwrap() {
            Event::Row {
                input, row, bytes, ..
            } => {
                let rows = case.input(&program, input);
                bytes.copy_from_slice(rows.chunks(bytes.len()).nth(row).unwrap());
            }
            Event::Ran(step) => {
                let (origin, place) = (step.layer().origin(), step.output());
                inner[origin].extend(&session.memory()[place]);
            }
            _ => break,
        }
    }
    // An operator that was compiled away writes nothing.
    let differs = |(ours, theirs): (&Vec<u8>, &Vec<u8>)| {
        !ours.is_empty() && !theirs.is_empty() && ours != theirs
    };
    if let Some(operator) = inner.iter().zip(&case.inner).position(differs) {
        return Some(format!("{}: operator {operator}", case.name));
    }
    let outputs = (0..program.output_count()).flat_map(|at| session.output(at).unwrap());
    (!outputs.eq(&case.outputs)).then(|| format!("{}: outputs", case.name))
}

fn equals_the_interpreter(options: Options) {
    let folder = env::var_os("TILEPLAN_CASES").map_or_else(cases::stored, Into::into);
    let cases = cases::all(&folder);
    let wrong: Vec<_> = (cases.iter().filter_map(|case| differences(case, &options))).collect();
    assert!(
        wrong.is_empty(),
        "{} of {}: {wrong:#?}",
        wrong.len(),
        cases.len()
    );
}

#[test]
fn whole_layers_equal_the_interpreter() {
    equals_the_interpreter(Options::new().capacity(u64::MAX));
}

#[test]
fn streamed_layers_equal_the_interpreter() {
    equals_the_interpreter(Options::new());
}

#[test]
fn arriving_inputs_equal_the_interpreter() {
    equals_the_interpreter(Options::new().inputs(Inputs::Arriving).align(16));
}

#[test]
fn the_shortest_steps_equal_the_interpreter() {
    equals_the_interpreter(
        Options::new()
            .inputs(Inputs::Arriving)
            .short_steps(true)
            .align(1),
    );
}

#[test]
fn a_softmax_answers_where_the_interpreter_aborts() {
    let compiled =
        cases::read(&cases::stored().join("wide_softmax.cases"))[0].compile(&Options::new());
    let mut memory = vec![0; compiled.peak()];
    let mut session = compiled
        .program()
        .session(&mut memory, kernels::ALL)
        .unwrap();
    let shares = session.run_with(|_, _, row| row.fill(5)).output(0);
    assert_eq!(shares, Ok(&[i8::MIN as u8; 600][..]));
}

#[test]
fn the_stored_cases_have_every_kernel_in_every_form() {
    let mut seen = HashSet::new();
    for case in cases::all(&cases::stored()) {
        for options in [
            Options::new().capacity(u64::MAX),
            Options::new().short_steps(true),
        ] {
            let compiled = case.compile(&options);
            seen.extend(
                (compiled.program().layers()).map(|layer| (layer.operator(), layer.kind())),
            );
        }
    }
    let operators = (1..).map_while(Operator::from_code);
    assert!(
        operators
            .clone()
            .eq(kernels::ALL.iter().map(|kernel| kernel.operator()))
    );
    for operator in operators {
        use Operator::{AveragePool, Dense, MaxPool, Mean};
        let has =
            [Kind::Whole, Kind::Rows, Kind::Fold].map(|kind| seen.contains(&(operator, kind)));
        let folds = matches!(operator, Dense | AveragePool | MaxPool | Mean);
        assert_eq!(has, [true, true, folds], "{operator:?}");
    }
}
