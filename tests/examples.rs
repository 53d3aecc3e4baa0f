//! Runs `plan` and `map` as a user does.

#[path = "support/examples.rs"]
mod examples;

use examples::*;

#[test]
fn plan_defaults_to_resnet50_on_four_devices() {
    assert_rows(
        &report("plan"),
        &[
            "keep everything 1 54,611,872 0 0.0%",
            "equal segments 6 19,267,584 3,288,936,448 80.2%",
            "decreasing 29 28,118,944 933,875,712 22.8%",
            "weighted 24 42,569,632 1,084,403,712 26.4%",
            "optimal 17 13,647,872 1,451,390,976 35.4%",
            "0..4 conv1 to maxpool 120,422,400 10,436,608",
            "Slowest stage: 1,166,290,944 by cost, 1,403,723,776 by equal layer counts (1.20x)",
            "4 with 200,704 elements",
            "1,464 with 137 elements",
            "5 with 23 elements",
            "Load balance over all 35,328 workers: 98.8% (mean load over the heaviest)",
        ],
    );
}

/// The expected values are from `data/least_peak.jsonl` and `data/budget.jsonl`.
#[test]
fn plan_lists_segments_that_reach_the_optimum() {
    for (flags, budget, recompute) in [
        ("--model resnet50", 13_647_872, 1_451_390_976),
        ("--model mobilenet_v2", 11_640_832, 105_491_616),
        ("--model gpt2", 208_998_400, 106_320_101_376),
        ("--budget 15353856", 15_353_856, 795_791_360),
        ("--budget 19992KiB", 20_471_808, 345_010_176),
        ("--budget 1GiB", 1 << 30, 0),
    ] {
        let report = report(&format!("plan {flags}"));
        let section = report
            .split("\n\n")
            .find(|section| section.starts_with("SEGMENTS"));
        let mut total = 0;
        for row in section.unwrap().lines().skip(2) {
            let figures: Vec<u64> = row
                .split_whitespace()
                .filter_map(|word| word.replace(',', "").parse().ok())
                .collect();
            total += figures[0];
            assert!(figures[1] <= budget, "{flags}: {row}");
        }
        assert_eq!(total, recompute, "{flags}");
    }
}

#[test]
fn plan_says_when_it_has_no_proof() {
    assert!(report("plan --budget 20MiB --trade-offs 1").contains("not proven optimal"));
    assert!(!report("plan --budget 20MiB").contains("not proven optimal"));
}

#[test]
fn plan_keeps_groups_whole_or_says_that_it_cannot() {
    let rows = [
        "1,045 with 192 elements",
        "1 with 64 elements",
        "3 with 64 elements",
    ];
    assert_rows(&report("plan --group 64"), &rows);
    assert!(report("plan --group 3").contains("Groups of 3 do not divide"));
}

#[test]
fn plan_handles_a_trillion_tiles() {
    assert_rows(
        &report("plan --model gpt2 --devices 1000000 --tiles 1000000 --workers 1000000"),
        &[
            "PIPELINE STAGES (devices: 1000000, idle: 999973)",
            "989,676 with 52 elements",
        ],
    );
}

#[test]
fn map_counts_regions_and_intervals() {
    let rows = [
        "tiles 1470 13734 13734 786432 535",
        "workers 8820 20958 20958 786432 90",
        "The copy through the workers' regions equals plain indexing.",
    ];
    assert_rows(&report("map"), &rows);

    // Each tile has three heads, which adjoin in memory once per token.
    let rows = [
        "tiles 4 4096 12288 786432 196608",
        "workers 8 4096 12288 786432 98304",
    ];
    assert_rows(&report("map --tiles 4 --workers 2"), &rows);
    assert_rows(&report("map --tiles 1"), &["tiles 1 1 12288 786432 786432"]);
}

#[test]
fn a_bad_value_gets_one_line_and_no_report() {
    for (command_line, cause) in [
        ("plan --model vgg", "resnet50, mobilenet_v2, gpt2"),
        ("plan --devices 0", "--devices"),
        ("plan --tiles -3", "--tiles"),
        ("plan --workers six", "--workers"),
        ("plan --devices 18446744073709551615", "1..=1000000"),
        ("plan --tiles 99999999999999999999999", "--tiles"),
        ("plan --group 0", "--group"),
        ("plan --trade-offs 0", "--trade-offs"),
        ("plan --budget lots", "--budget"),
        ("plan --budget -1MiB", "--budget"),
        ("plan --budget 13647871", "the least peak is 13647872 bytes"),
        ("plan --svg Cargo.toml/plot.svg", "cannot write"),
        ("plan --colour", "--colour"),
        ("map --tiles 0", "--tiles"),
        ("map --tiles 1000001", "1..=1000000"),
        ("map --workers -1", "--workers"),
        ("map --svg Cargo.toml/map.svg", "cannot write"),
    ] {
        assert_refused(&mut example(command_line), cause);
    }
}

#[test]
fn help_lists_the_flags() {
    assert!(report("plan --help").contains("--budget <BYTES>"));
    assert!(report("map --help").contains("--svg <FILE>"));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    assert_survives_closed_pipes("plan", "plan --colour");
    assert_survives_closed_pipes("plan --help", "plan --budget 1");
    assert_survives_closed_pipes("map", "map --tiles 0");
}

#[test]
fn committed_pictures_are_current() {
    for (command_line, file) in [
        ("map", "map.svg"),
        ("plan --model resnet50", "resnet50.svg"),
        ("plan --model mobilenet_v2", "mobilenet_v2.svg"),
        ("plan --model gpt2", "gpt2.svg"),
    ] {
        assert_picture_is_current(command_line, file);
    }
}
