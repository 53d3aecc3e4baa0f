//! `tileplan compile`, run as a user runs it.

use std::fs;

use serde_json::Value;
use tileplan::program::Program;
use tileplan::tflite::{Inputs, Model, Options};

use crate::examples::*;

const MODEL: &[u8] = include_bytes!("../data/models/gestures.tflite");

/// A folder with the model in it under an odd name, and the command to run there.
fn compile(flags: &str) -> (tempfile::TempDir, std::process::Command) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("2-hands#.tflite"), MODEL).unwrap();
    let mut command = example(&format!(
        "tileplan compile 2-hands#.tflite --effort 0 {flags}"
    ));
    command.current_dir(&folder);
    (folder, command)
}

#[test]
fn it_writes_what_a_build_script_would() {
    let (folder, mut command) =
        compile("--arriving --align 16 --output m.bin --rust m.rs --c new/c --svg m.svg");
    let report = printed(&mut command);
    let options = Options::new().inputs(Inputs::Arriving).align(16).effort(0);
    let compiled = Model::read(MODEL).unwrap().compile(&options).unwrap();
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(read("m.bin") == compiled.bytes());
    assert!(read("m.rs") == compiled.rust_source().as_bytes());
    assert!(read("new/c/model_2_hands_.h") == compiled.c_header("2-hands#").as_bytes());
    assert!(read("new/c/model_2_hands_.c") == compiled.c_source("2-hands#").as_bytes());
    assert!(read("m.svg").starts_with(b"<svg"));
    for (name, bytes) in [
        ("RAM:     ", compiled.peak()),
        ("Flash:   ", compiled.bytes().len()),
    ] {
        assert!(
            report.contains(&format!("{name} {bytes} bytes")),
            "{report}"
        );
    }
}

#[test]
fn it_plans_for_kernels_of_ones_own() {
    let (folder, mut command) =
        compile("--plain-weights --gathered --scratch 8KiB --json --output m.bin");
    let figures: Value = serde_json::from_str(&printed(&mut command)).unwrap();
    let path = folder.path().join("m.bin");
    let bytes = fs::read(&path).unwrap();
    let program = Program::new(&bytes).unwrap();
    assert!(figures["peak"] == program.peak() && figures["program_bytes"] == bytes.len());
    let own = Vec::from_iter(
        program
            .steps()
            .filter(|step| step.layer().weights().is_some()),
    );
    assert!(!own.is_empty() && own.iter().all(|step| step.scratch().len() >= 8 << 10));
    assert_refused(
        example("tileplan run --input Cargo.toml").arg(path),
        "--plain-weights",
    );
}

#[test]
fn cmsis_nn_gets_two_columns_of_16_bit_inputs() {
    let path = scratch("cmsis.plan");
    printed(
        example("tileplan compile tests/data/models/digits.tflite --effort 0 --cmsis-nn --output")
            .arg(&path),
    );
    let bytes = fs::read(path).unwrap();
    let program = Program::new(&bytes).unwrap();
    let first = program
        .steps()
        .find(|step| step.layer().index() == 0)
        .unwrap();
    // Its 3 × 3 × 1 inputs are padded to 12.
    assert!(first.layer().weights().is_some() && first.scratch().len() >= 2 * 12 * 2);
}

#[test]
fn a_failure_leaves_no_file_or_folder() {
    for (flags, cause) in [
        (
            "--output m.bin --c new/c --capacity 100",
            "the best peak is",
        ),
        ("--output m.bin --align 3", "a power of two"),
        ("--output ./2-hands#.tflite", "would replace the input"),
        ("--output model_2_hands_.c --c .", "the same file"),
        ("--c 2-hands#.tflite", "cannot write"),
    ] {
        let (folder, mut command) = compile(flags);
        assert_refused(&mut command, cause);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert!(fs::read(folder.path().join("2-hands#.tflite")).unwrap() == MODEL);
    }
}
