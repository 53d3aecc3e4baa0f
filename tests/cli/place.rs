//! `tileplan place`, run as a user runs it.

use std::fs;
use std::process::Command;

use crate::examples::*;
use crate::model;
use tileplan::placement::{Buffer, Placement};
use tileplan::tflite::Model;

const HEADER: &str = "id,lower,upper,size\n";
const THREE: &str = "id,lower,upper,size\na,0,2,100\nb,1,3,80\nc,2,4,60\n";

fn place(file: &str, contents: &str, options: &str) -> Command {
    let mut command = example(&format!("tileplan place {options}"));
    command.arg(scratch_file(file, contents));
    command
}

#[test]
fn the_default_network_reaches_max_live() {
    let report = report("tileplan place");
    let rows = [
        "hand_landmark_full.csv: 64 buffers",
        "Max-live 4014080 0.0%",
        "Greedy rule 4315136 7.5%",
        "Peak 4014080 0.0%",
        "No placement has a lower peak.",
    ];
    assert_rows(&report, &rows);
    assert!(include_str!("../../docs/placement.md").contains(&report));
    assert_picture_is_current("tileplan place", "place.svg");
    let help = printed(&mut example("tileplan place --help"));
    assert!(help.contains(&format!("default: {},", Placement::DEFAULT_EFFORT)));
}

#[test]
fn the_output_is_a_placement_and_reads_back_as_fixed() {
    let output = scratch("selfie_offsets.csv");
    printed(
        example("tileplan place examples/buffers/selfie_segmentation.csv --output").arg(&output),
    );
    let rows = csv::Reader::from_path(&output).unwrap().into_deserialize();
    let split = |(_, lower, upper, size, offset): (u32, usize, usize, u64, u64)| {
        (Buffer::new(size, lower..upper), offset)
    };
    let (buffers, offsets): (Vec<_>, Vec<_>) = rows.map(|row| split(row.unwrap())).unzip();
    assert_eq!(model::placement::peak(&buffers, &offsets), Some(3_670_016));

    let rows = [
        "selfie_offsets.csv: 137 buffers, 137 at a fixed offset",
        "Peak 3670016 0.0%",
    ];
    assert_rows(&printed(example("tileplan place").arg(&output)), &rows);
}

#[test]
fn a_spreadsheets_file_keeps_its_columns_and_its_text() {
    let saved = "\u{feff}Size,ID,Lower,Upper,Alignment,Offset,Note\r\n\r\n\
                 100,\"<a&b>, c\",0,2,,8,first\r\n 80 ,d,1,3,64,,\r\n";
    let (output, picture) = (scratch("saved_offsets.csv"), scratch("saved.svg"));
    printed(
        place("saved.csv", saved, "")
            .arg("--output")
            .arg(&output)
            .arg("--svg")
            .arg(&picture),
    );
    assert_eq!(
        fs::read_to_string(output).unwrap(),
        "Size,ID,Lower,Upper,Alignment,Offset,Note\n100,\"<a&b>, c\",0,2,,8,first\n80,d,1,3,64,128,\n"
    );
    let picture = fs::read_to_string(picture).unwrap();
    assert!(picture.contains("&lt;a&amp;b&gt;, c") && !picture.contains("<a&b>"));
}

#[test]
fn a_capacity_is_met_or_refused() {
    let fits = printed(&mut place("fits.csv", THREE, "--capacity 1KiB"));
    assert_rows(
        &fits,
        &["Peak 180 0.0%", "The peak fits the capacity of 1024 bytes."],
    );
    let cause = "no placement fits the capacity of 179 bytes: the best peak reached is 180 bytes.\n\
                 It is proven that none fits.\n\
                 The most memory is alive at step 1, 180 bytes in 2 buffers:\n           \
                 100  buffer \"a\" in row 2\n            \
                 80  buffer \"b\" in row 3\n";
    assert_refused(&mut place("over.csv", THREE, "--capacity 179"), cause);

    let fixed = "id,lower,upper,size,offset\na,0,1,8,\nb,1,2,4,100\n";
    let cause = "ends past the capacity:\n             4  buffer \"b\" in row 3, fixed at 100";
    assert_refused(&mut place("over.csv", fixed, "--capacity 50"), cause);
}

#[test]
fn a_long_search_stops_at_its_effort_or_its_time() {
    let mut seed = 1u64;
    let below = |limit| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % limit
    };
    let mut rows = HEADER.to_owned();
    for (id, buffer) in model::placement::jigsaw(60, 1000, 12, 150, below)
        .iter()
        .enumerate()
    {
        let steps = buffer.lifetime();
        rows += &format!("{id},{},{},{}\n", steps.start, steps.end, buffer.size());
    }
    for (limit, remedy) in [
        ("--effort 1100000", "More --effort"),
        ("--timeout 0", "A longer --timeout"),
    ] {
        assert_refused(
            &mut place("hard.csv", &rows, &format!("--capacity 1000 {limit}")),
            &format!("It is not proven that none fits. {remedy} may find one.\nThe most memory"),
        );
    }

    let quick = printed(&mut place("hard.csv", &rows, "--effort 0"));
    assert_rows(
        &quick,
        &["More --effort may lower the peak, but not below 1000 bytes."],
    );
}

#[test]
fn lists_at_the_limits_are_drawn() {
    for (rows, peak) in [
        ("a,3,3,0\n", "Peak 0 -"),
        (
            "a,0,4294967295,18446744073709551615\n",
            "Peak 18446744073709551615 0.0%",
        ),
    ] {
        let picture = scratch("limits.svg");
        let mut command = place("limits.csv", &format!("{HEADER}{rows}"), "");
        assert_rows(&printed(command.arg("--svg").arg(&picture)), &[peak]);
        assert!(!fs::read_to_string(picture).unwrap().contains("NaN"));
    }
}

#[test]
fn a_fault_is_named_by_its_row_and_id() {
    for (row, cause) in [
        ("b,2,1,4,,", "row 3: buffer \"b\" has `upper` below `lower`"),
        (
            "b,0,1,4,0,",
            "row 3: buffer \"b\" needs an `alignment` of at least 1",
        ),
        (
            "b,0,1,4,4,10",
            "row 3: buffer \"b\" has an `offset` that is not a multiple",
        ),
        (
            "b,1,3,4,,7",
            "row 3: buffer \"b\" shares memory with buffer \"a\" in row 2",
        ),
        (
            "b,0,1,18446744073709551615,,",
            "row 3: buffer \"b\" would end past",
        ),
        ("Total,0,2,8,,", "row 3: this is a total of the other rows"),
        ("b,0,1,-4,,", "row 3: `size` is \"-4\""),
    ] {
        let rows = format!("id,lower,upper,size,alignment,offset\na,0,2,8,,0\n{row}\n");
        assert_refused(&mut place("fault.csv", &rows, ""), cause);
    }
    assert_refused(&mut place("fault.csv", HEADER, ""), "no buffers");
    assert_refused(
        &mut place("fault.csv", "id,lower,size\n", ""),
        "no column `upper`",
    );
    assert_refused(&mut example("tileplan place no_such.csv"), "cannot read");
    assert_refused(
        &mut example("tileplan place --output no/such.csv"),
        "cannot write",
    );
    assert_refused(&mut example("tileplan place --effort -1"), "--effort");
    assert_refused(&mut example("tileplan place --capacity lots"), "--capacity");
    assert_survives_closed_pipes("tileplan place", "tileplan place no_such.csv");
}

#[test]
fn a_model_gets_an_offline_plan_once() {
    // A model is known by its contents too.
    let planned = scratch("planned.bin");
    let mut command = example("tileplan place tests/data/models/digits.tflite --output");
    let report = printed(command.arg(&planned));
    assert_rows(&report, &["Peak 37632 0.0%"]);
    assert!(report.contains("gains nothing"), "{report}");
    let bytes = fs::read(&planned).unwrap();
    assert!(Model::read(&bytes).unwrap().has_offline_plan());

    let again = |output: &str| {
        let mut command = example("tileplan place");
        command.arg(&planned).arg("--output").arg(scratch(output));
        command
    };
    assert_refused(&mut again("twice.tflite"), "has an offline plan already");
    assert_refused(&mut again("planned.bin"), "would replace the input");
    assert!(!scratch("twice.tflite").exists());
    assert!(printed(example("tileplan place").arg(&planned)).contains("cannot be written"));
    let mut small = example("tileplan place tests/data/models/digits.tflite --capacity 1KiB");
    assert_refused(&mut small, "  tensor ");
}
