//! Files that users have stored keep their meaning. See tests/data/stored.

use std::fs;

use serde_json::{Map, Value};

use crate::examples::*;

#[test]
fn a_list_of_version_1_places_as_it_did() {
    let report = report("tileplan place tests/data/stored/buffers_v1.csv");
    let title = "buffers_v1.csv: 5 buffers, 1 at a fixed offset";
    assert_rows(&report, &[title, "Max-live 28648 0.0%", "Peak 28648 0.0%"]);
}

#[test]
fn a_placed_list_of_version_1_keeps_every_cell() {
    let output = scratch("placed_v1.csv");
    printed(example("tileplan place tests/data/stored/placed_v1.csv --output").arg(&output));
    let stored = include_str!("../data/stored/placed_v1.csv");
    assert_eq!(
        fs::read_to_string(output).unwrap(),
        stored.replace("=skip", "'=skip")
    );
}

#[test]
fn a_profile_of_version_1_gives_every_field_of_its_plan() {
    let flags = "--profile tests/data/stored/profile_v1.csv --budget 300MiB --json";
    let today = printed(&mut example(&format!("tileplan checkpoint {flags}")));
    let stored = include_str!("../data/stored/plan_v1.json");
    let [stored, today] =
        [stored, &today].map(|json| serde_json::from_str::<Map<String, Value>>(json).unwrap());
    let score = |plan: &Map<String, Value>| {
        let pairs: Vec<(usize, usize)> =
            serde_json::from_value(plan["recomputed"].clone()).unwrap();
        let intervals = Vec::from_iter(pairs.into_iter().map(|(start, end)| start..end));
        let steps = crate::model::training::profile("mobilenet_v2");
        let (peak, recompute) = crate::model::training::score(&intervals, &steps);
        assert!(plan["peak"] == peak && plan["recompute"] == recompute && peak <= 300 << 20);
    };
    score(&stored);
    score(&today);
    // Another plan may be as good.
    for (field, value) in stored
        .iter()
        .filter(|(field, _)| !["recomputed", "peak"].contains(&field.as_str()))
    {
        assert_eq!(&today[field], value, "{field}");
    }
}
