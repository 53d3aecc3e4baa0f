//! Runs the `map` example as a user does.

#[path = "support/examples.rs"]
mod examples;

use examples::*;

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
fn a_bad_value_gets_an_error_and_no_report() {
    for (command_line, cause) in [
        ("map --tiles 0", "--tiles"),
        ("map --tiles 1000001", "1..=1000000"),
        ("map --workers -1", "--workers"),
        ("map --svg Cargo.toml/map.svg", "cannot write"),
    ] {
        assert_refused(&mut example(command_line), cause);
    }
    assert_survives_closed_pipes("map", "map --tiles 0");
}

#[test]
fn the_picture_in_the_manual_is_current() {
    assert!(report("map --help").contains("--svg <FILE>"));
    assert_picture_is_current("map", "map.svg");
}
