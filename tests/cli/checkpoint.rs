//! Runs `tileplan checkpoint` as a user does.

use std::fs;
use std::process::Command;

use crate::examples::*;
use crate::model;
use serde::Deserialize;
use serde_json::{Value, json};

const RESNET: &str = include_str!("../../examples/models/resnet50.csv");
const HEADER: &str = "layer,output,inner,peak,saves_input,saves_output,cost";

fn plan_of_file(name: &str, contents: impl AsRef<[u8]>) -> Command {
    let mut command = example("tileplan checkpoint --profile");
    command.arg(scratch_file(name, contents));
    command
}

#[test]
fn defaults_to_resnet50_on_four_devices() {
    assert_rows(
        &report("tileplan checkpoint"),
        &[
            "keep everything 0 689,028,616 0 0.0%",
            "every step 19 224,800,776 32,765,665,088 100.0%",
            "equal segments 3 378,940,936 26,272,956,416 80.2%",
            "decreasing 16 231,217,160 32,765,665,088 100.0%",
            "weighted 12 204,005,384 26,272,956,416 80.2%",
            "outputs only 3 301,867,528 21,027,356,672 64.2%",
            "optimal 15 192,700,424 31,001,542,656 94.6%",
            "0..2 stem to maxpool recomputed 952,139,776",
            "17..20 layer4.2 to loss stored 1,764,122,433",
            "Slowest stage: 9,298,214,912 by cost, 11,215,339,520 by equal layer counts (1.21x)",
            "4 with 1,605,632 elements",
            "1,471 with 1,091 elements",
            "5 with 182 elements",
            "Load balance over all 35,328 workers: 99.9% (mean load over the heaviest)",
        ],
    );
}

#[test]
fn prints_the_optimum_as_json_and_as_a_list() {
    #[derive(Deserialize)]
    struct Printed {
        recomputed: Vec<(usize, usize)>,
        peak: u64,
        recompute: u64,
    }
    // Each of these vectors is a built-in network, with its least peak and a budget's optimum.
    let vectors = include_str!("../data/training.jsonl").lines();
    let vectors = Vec::from_iter(vectors.map(|line| serde_json::from_str::<Value>(line).unwrap()));
    for name in ["resnet50", "mobilenet_v2", "gpt2", "llama_1b"] {
        let steps = model::training::profile(name);
        let is_own = |case: &&Value| case["steps"][0][2] == steps[0].peak;
        let case = vectors.iter().filter(is_own).nth(1).unwrap();
        let run = |flags: &str| {
            let json = printed(&mut example(&format!(
                "tileplan checkpoint --model {name} --json {flags}"
            )));
            let plan: Printed = serde_json::from_str(&json).unwrap();
            let intervals = Vec::from_iter(plan.recomputed.iter().map(|&(start, end)| start..end));
            assert_eq!(
                model::training::score(&intervals, &steps),
                (plan.peak, plan.recompute)
            );

            let report = report(&format!("tileplan checkpoint --model {name} {flags}"));
            let rows = report
                .lines()
                .filter(|row| row.starts_with("  ") && row.contains(" recomputed "));
            let listed = rows.map(|row| row.split_whitespace().next().unwrap());
            assert!(
                listed.eq(intervals.iter().map(|steps| format!("{steps:?}"))),
                "{report}"
            );
            plan
        };
        let (least, within) = (run(""), run(&format!("--budget {}", case["budget"])));
        assert_eq!(
            case["least_peak_and_recompute"],
            json!([least.peak, within.recompute])
        );
        assert!(within.peak <= case["budget"].as_u64().unwrap());
    }
}

#[test]
fn the_json_plan_has_the_sizes_that_it_was_made_for() {
    for (kept, expected) in [("7", json!([5, 7])), ("yes", Value::Null)] {
        let rows = format!("{HEADER},kept\na,1,2,3,1,0,4,5\nb,6,2,9,1,0,4,{kept}");
        let plan = printed(plan_of_file("kept.csv", rows).arg("--json"));
        let plan: Value = serde_json::from_str(&plan).unwrap();
        assert_eq!(
            [&plan["outputs"], &plan["kept"]],
            [&json!([1, 6]), &expected]
        );
    }
}

#[test]
fn says_when_it_has_no_proof() {
    assert!(
        report("tileplan checkpoint --budget 400MiB --trade-offs 1").contains("not proven optimal")
    );
    assert!(!report("tileplan checkpoint --budget 400MiB").contains("not proven optimal"));
}

#[test]
fn reads_a_profile_however_it_was_saved() {
    let (header, rows) = RESNET.split_once('\n').unwrap();
    let each_row = |change: fn(Vec<&str>) -> String| {
        let rows = RESNET
            .lines()
            .map(|row| change(row.split(',').collect()) + "\n");
        rows.collect::<String>()
    };
    let expected = printed(&mut example("tileplan checkpoint --json"));
    for text in [
        RESNET.to_owned(),
        format!("\u{feff}{}\n\n{rows},,,,,,\n", header.to_uppercase()).replace('\n', "\r\n"),
        RESNET
            .replace(",1,1,", ",TRUE,True,")
            .replace(",1,0,", ",true,FALSE,"),
        each_row(|cells| Vec::from_iter(cells.into_iter().rev()).join(" , ")),
        RESNET
            .replace("saves_", "Saves ")
            .replace(",inner", ",Inner (bytes)"),
        format!("ResNet-50\n# batch 8\n{}", RESNET.replace(',', ";")),
        each_row(|cells| cells[1..].join(",")),
    ] {
        assert_eq!(
            printed(plan_of_file("saved.csv", &text).arg("--json")),
            expected,
            "{text}"
        );
    }
}

#[test]
fn names_the_row_of_a_bad_profile() {
    for (rows, cause) in [
        ("", "no row for a step"),
        (
            "a,1,2,3,1,0,4\n\nb,1,2.5,3,1,0,4",
            "row 4: `inner` is \"2.5\"",
        ),
        ("a,1,2,3,2,0,4", "row 2: `saves_input` is \"2\""),
        ("a,1,2,3,1,0,4\nTotal,1,2,3,,,4", "row 3: this is a total"),
        (
            "a,1,2,3,1,0,4\nb,1,2,3,1,0,4\n,2,4,6,2,0,8",
            "row 4: this is a total",
        ),
        (
            "a,1,2,3,1,0,4\nb,1,2,3,0,0,4\nTotal,2,4,6,1,0,8",
            "row 4: this is a total",
        ),
        ("a,1,2,3,1,0,-4", "row 2: `cost` is \"-4\""),
        (
            "a,1,2,3,1,0",
            "row 2: the header has 7 cells, but this row has 6",
        ),
        (
            "a,1,2,3,1,0,4\nb,1,2,3,1,0,18446744073709551615\nc,1,2,3,1,0,4",
            "row 3: the sum of `costs`",
        ),
    ] {
        assert_refused(
            &mut plan_of_file("bad.csv", format!("{HEADER}\n{rows}")),
            cause,
        );
    }
    assert_refused(
        &mut plan_of_file("bad.csv", "layer,output\na,1"),
        "no column `inner`",
    );
    assert_refused(
        &mut plan_of_file("bad.csv", b"layer\n\xe9"),
        "row 2: the text is not UTF-8",
    );
}

#[test]
fn reports_and_draws_extreme_profiles() {
    let half = u64::MAX / 2;
    for (rows, optimal) in [
        ("a,0,0,0,0,0,0".to_owned(), "optimal 0 0 0 0.0%"),
        (
            "\"\u{1b}\n\",1,5,0,1,0,3\nb,1,5,0,1,0,1".to_owned(),
            "optimal 1 7 3 75.0%",
        ),
        (
            format!("a,{half},0,0,0,1,{half}\nb,0,{half},0,0,0,{half}"),
            "optimal 1 9,223,372,036,854,775,807 9,223,372,036,854,775,807 50.0%",
        ),
    ] {
        let picture = scratch("extreme.svg");
        let mut command = plan_of_file("a&b.csv", format!("{HEADER}\n{rows}"));
        let report = printed(command.arg("--svg").arg(&picture));
        assert_rows(&report, &[optimal]);
        assert!(
            !report.contains("NaN") && !report.contains('\u{1b}'),
            "{report}"
        );
        assert!(
            fs::read_to_string(picture)
                .unwrap()
                .contains("a&amp;b: peak memory")
        );
    }
}

#[test]
fn keeps_groups_whole_or_says_that_it_cannot() {
    let rows = [
        "1,393 with 1,152 elements",
        "1 with 896 elements",
        "6 with 192 elements",
    ];
    assert_rows(&report("tileplan checkpoint --group 64"), &rows);
    assert!(report("tileplan checkpoint --group 3").contains("Groups of 3 do not divide"));
}

#[test]
fn handles_a_trillion_tiles() {
    assert_rows(
        &report(
            "tileplan checkpoint --model gpt2 --devices 1000000 --tiles 1000000 --workers 1000000",
        ),
        &[
            "PIPELINE STAGES (devices: 1000000, idle: 999972)",
            "989,676 with 52 elements",
        ],
    );
}

#[test]
fn a_bad_value_gets_an_error_and_no_report() {
    for (command_line, cause) in [
        (
            "tileplan checkpoint --model vgg",
            "resnet50, mobilenet_v2, gpt2, llama_1b",
        ),
        ("tileplan checkpoint --devices 0", "--devices"),
        ("tileplan checkpoint --tiles -3", "--tiles"),
        ("tileplan checkpoint --workers six", "--workers"),
        (
            "tileplan checkpoint --devices 18446744073709551615",
            "1..=1000000",
        ),
        (
            "tileplan checkpoint --tiles 99999999999999999999999",
            "--tiles",
        ),
        ("tileplan checkpoint --group 0", "--group"),
        ("tileplan checkpoint --trade-offs 0", "--trade-offs"),
        ("tileplan checkpoint --budget lots", "--budget"),
        ("tileplan checkpoint --budget -1MiB", "--budget"),
        (
            "tileplan checkpoint --budget 192700423",
            "the least peak is 192700424 bytes",
        ),
        (
            "tileplan checkpoint --svg Cargo.toml/plot.svg",
            "cannot write",
        ),
        ("tileplan checkpoint --profile absent.csv", "cannot read"),
        (
            "tileplan checkpoint --profile a.csv --model gpt2",
            "cannot be used with",
        ),
        ("tileplan checkpoint --colour", "--colour"),
    ] {
        assert_refused(&mut example(command_line), cause);
    }
}

#[test]
fn help_lists_the_flags() {
    assert!(report("tileplan checkpoint --help").contains("--budget <BYTES>"));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    assert_survives_closed_pipes("tileplan checkpoint", "tileplan checkpoint --colour");
    assert_survives_closed_pipes(
        "tileplan checkpoint --help",
        "tileplan checkpoint --budget 1",
    );
}

#[test]
fn committed_pictures_are_current() {
    for (command_line, file) in [
        ("tileplan checkpoint --model resnet50", "resnet50.svg"),
        (
            "tileplan checkpoint --model mobilenet_v2",
            "mobilenet_v2.svg",
        ),
        ("tileplan checkpoint --model gpt2", "gpt2.svg"),
        ("tileplan checkpoint --model llama_1b", "llama_1b.svg"),
    ] {
        assert_picture_is_current(command_line, file);
    }
}
