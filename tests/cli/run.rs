//! `tileplan run`, run as a user runs it.

use std::fs;
use std::process::Command;

use image::{GrayImage, RgbaImage};
use tileplan::tflite::Model;

use crate::cases;
use crate::examples::*;

const RUN: &str = "tileplan run --effort 0 --input";

/// The report and the raw outputs.
fn outputs(command: &mut Command) -> (String, Vec<u8>) {
    let output = tempfile::NamedTempFile::new().unwrap();
    let report = printed(command.arg("--output").arg(output.path()));
    (report, fs::read(output.path()).unwrap())
}

fn stored(file: &str) -> Vec<cases::Case> {
    cases::read(&cases::stored().join(file))
}

#[test]
fn with_no_arguments_it_reads_a_seven() {
    let report = report("tileplan run");
    assert!(report.contains("The highest is at index 7,"), "{report}");
    assert!(
        report.contains("28 × 28 grey pixels, each as pixel − 128"),
        "{report}"
    );

    let photo = scratch("seven.jpg");
    image::open("examples/models/mnist.png")
        .unwrap()
        .to_rgb8()
        .save(&photo)
        .unwrap();
    assert!(printed(example(RUN).arg(photo)).contains("at index 7,"));
}

#[test]
fn a_model_and_its_program_give_the_interpreters_bytes() {
    let ports = |case: &cases::Case| {
        let model = Model::read(&case.model).unwrap();
        [model.inputs().len(), model.outputs().len()]
    };
    let all = [stored("binary.cases"), stored("networks.cases")];
    for side in 0..2 {
        let case = all
            .iter()
            .flatten()
            .find(|case| ports(case)[side] > 1)
            .unwrap();
        let (model, program) = (scratch_file("run.tflite", &case.model), scratch("run.plan"));
        printed(
            example("tileplan compile --effort 0 --arriving --output").args([&program, &model]),
        );
        for file in [model, program] {
            let mut command = example("tileplan run --input");
            command.arg(scratch_file("run.bin", &case.inputs)).arg(file);
            assert_eq!(outputs(&mut command).1, case.outputs, "{}", case.name);
        }
    }
}

#[test]
fn a_picture_gives_what_its_raw_bytes_give() {
    let picture = image::open("examples/models/mnist.png")
        .unwrap()
        .into_luma8();
    let raw = scratch_file(
        "seven.bin",
        Vec::from_iter(picture.iter().map(|pixel| pixel ^ 0x80)),
    );
    let from_bytes = outputs(example(RUN).arg(raw)).1;
    assert_eq!(
        outputs(example(RUN).arg("examples/models/mnist.png")).1,
        from_bytes
    );
}

#[test]
fn a_wrong_input_is_named() {
    GrayImage::new(30, 20).save(scratch("wide.png")).unwrap();
    RgbaImage::new(28, 28).save(scratch("clear.png")).unwrap();
    let picture = fs::read("examples/models/mnist.png").unwrap();
    for (input, cause) in [
        (
            scratch_file("short.bin", [0; 783]),
            "has 783 bytes where the model takes 784",
        ),
        (
            scratch_file("long.bin", [0; 785]),
            "has 785 bytes where the model takes 784",
        ),
        (
            scratch("wide.png"),
            "is 30 × 20 pixels, but the model takes 28 × 28",
        ),
        (scratch("clear.png"), "transparent"),
        (
            scratch_file("cut.png", &picture[..60]),
            "cannot be read as a picture",
        ),
    ] {
        assert_refused(example(RUN).arg(input), cause);
    }
    assert_refused(
        &mut example("tileplan run examples/models/mnist.tflite"),
        "--input",
    );

    let raw = scratch_file("like_jpeg.bin", [0xff, 0xd8, 0xff, 0].repeat(196));
    assert!(printed(example(RUN).arg(&raw)).contains("raw data of 784 bytes"));
    let mut over_input = example(RUN);
    assert_refused(
        over_input.arg(&raw).arg("--output").arg(&raw),
        "would replace the input",
    );
}

#[test]
fn a_program_is_checked_and_keeps_its_plan() {
    let path = scratch("mnist.plan");
    printed(
        example("tileplan compile --effort 0 examples/models/mnist.tflite --output").arg(&path),
    );
    let run = || example("tileplan run --input examples/models/mnist.png");
    assert_refused(run().arg(&path).arg("--arriving"), "a program has its plan");
    let mut program = fs::read(path).unwrap();
    program[500] ^= 1;
    assert_refused(run().arg(scratch_file("flipped.plan", program)), "damaged");
}
