//! `tileplan stream`, run as a user runs it.

use std::fs;

use serde_json::Value;

use crate::examples::*;

const DIGITS: &str = "tileplan stream tests/data/models/digits.tflite";

fn figures(flags: &str) -> Value {
    serde_json::from_str(&printed(&mut example(&format!("{DIGITS} --json {flags}")))).unwrap()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn the_report_and_the_json_name_what_holds_the_peak() {
    let (plan, report) = (figures(""), report(DIGITS));
    let (peak, max_live) = (number(&plan["peak"]), number(&plan["max_live"]));
    assert!(max_live <= peak && peak <= 3472, "{plan}");
    let rows = [
        "TensorFlow Lite Micro's rule 37632",
        "Whole layers 37632",
        &format!("Peak {peak}"),
    ];
    assert_rows(&report, &rows);
    assert!(plan["whole_peak"] == 37632 && plan["greedy_peak"] == 37632);

    let holders = plan["holders"].as_array().unwrap();
    assert_eq!(
        holders
            .iter()
            .map(|holder| number(&holder["bytes"]))
            .sum::<u64>(),
        max_live
    );
    for holder in holders {
        let [layer, holds] = ["layer", "holds"].map(|field| holder[field].as_str().unwrap());
        assert_rows(&report, &[&format!("{} {layer} {holds}", holder["bytes"])]);
    }
}

#[test]
fn options_shape_the_plan() {
    assert!(number(&figures("--arriving")["peak"]) <= 2784);
    assert_eq!(number(&figures("--align 256 --effort 0")["peak"]) % 256, 0);
    let gestures = "tileplan stream tests/data/models/gestures.tflite --effort 0";
    assert!(report(gestures).contains("try --arriving"));
    assert!(!report(&format!("{gestures} --arriving")).contains("try --arriving"));
    let roomy = figures("--capacity 1MiB");
    assert_eq!(
        [&roomy["steps"], &roomy["peak"]],
        [&roomy["layers"], &roomy["whole_peak"]]
    );
}

#[test]
fn a_capacity_that_is_too_small_gets_the_best_peak() {
    let mut command = example(&format!("{DIGITS} --json --capacity 2KiB"));
    let cause = format!(
        "the best peak is {} bytes.\nThe most memory",
        figures("")["peak"]
    );
    assert_refused(&mut command, &cause);
}

#[test]
fn a_bad_file_or_flag_is_named() {
    let model = fs::read("tests/data/models/digits.tflite").unwrap();
    let cut = scratch_file("cut.tflite", &model[..model.len() / 2]);
    for subcommand in ["stream", "compile", "place", "run --input Cargo.toml"] {
        let command = || example(&format!("tileplan {subcommand}"));
        assert_refused(command().arg(&cut), "cut.tflite\": the model is damaged");
        assert_refused(
            command().arg(scratch_file("empty.tflite", "")),
            "the file is empty",
        );
        assert_refused(command().arg("absent.tflite"), "cannot read");
    }
    assert_refused(&mut example("tileplan stream --align 0"), "--align");
    assert_refused(
        example("tileplan stream --svg").arg(&cut),
        "would replace a model",
    );
    let notes = scratch_file("notes.txt", "notes");
    assert_refused(example("tileplan stream --svg").arg(notes), "not a picture");
}

#[test]
fn the_picture_in_the_manual_is_current() {
    assert_picture_is_current("tileplan stream", "stream.svg");
}
