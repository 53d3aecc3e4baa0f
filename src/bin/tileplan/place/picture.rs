//! A placement as an SVG picture, with time across and addresses upwards.

use bytesize::ByteSize;
use svg::node::element::{Line, Title};
use svg::{Document, Node};

use super::Solved;
use super::list::List;
use crate::drawing::{INK, anchored, canvas, heading, rectangle};

/// From the Okabe-Ito palette. The colours only tell neighbours apart.
const COLOURS: [&str; 4] = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7"];
const GRID: &str = "#e4e4e4";
const GREEDY: &str = "#d55e00";

const WIDTH: f64 = 920.0;
const HEIGHT: f64 = 480.0;
const LEFT: f64 = 100.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 84.0;
const BOTTOM: f64 = HEIGHT - 56.0;

pub fn draw(list: &List, placed: &Solved) -> Document {
    let alive = list.buffers.iter().map(|buffer| buffer.lifetime());
    let alive = alive.filter(|steps| !steps.is_empty());
    let first = alive
        .clone()
        .map(|steps| steps.start as u64)
        .min()
        .unwrap_or(0);
    let end = alive.map(|steps| steps.end as u64).max().unwrap_or(1);
    let highest = placed.greedy_peak().unwrap_or(placed.peak()).max(1);
    let x =
        |step: u64| tenths(LEFT + (RIGHT - LEFT) * (step - first) as f64 / (end - first) as f64);
    let y = |byte: u64| tenths(BOTTOM - (BOTTOM - TOP) * byte as f64 / highest as f64);

    let mut picture = canvas(WIDTH, HEIGHT)
        .add(heading(list.title(), LEFT, 32.0))
        .add(anchored(
            "Step",
            (LEFT + RIGHT) / 2.0,
            BOTTOM + 42.0,
            "middle",
        ))
        .add(anchored("Address", 0.0, 0.0, "middle").set(
            "transform",
            format!("translate(22 {}) rotate(-90)", (TOP + BOTTOM) / 2.0),
        ));

    let byte_tick = highest.div_ceil(8).next_power_of_two();
    for byte in (0..=highest / byte_tick).map(|tick| tick * byte_tick) {
        picture.append(line(LEFT, RIGHT, y(byte), GRID));
        picture.append(anchored(
            ByteSize(byte).to_string(),
            LEFT - 8.0,
            y(byte) + 4.0,
            "end",
        ));
    }
    let mut round_numbers =
        (0..19).flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10u64.pow(zeros)));
    let step_tick = round_numbers
        .find(|tick| (end - first) / tick < 8)
        .unwrap_or(u64::MAX);
    for step in (first.div_ceil(step_tick)..=end / step_tick).map(|tick| tick * step_tick) {
        picture.append(anchored(step.to_string(), x(step), BOTTOM + 20.0, "middle"));
    }

    let rows = list.rows.iter().zip(&list.buffers).zip(placed);
    for (((row, buffer), bytes), colour) in rows.zip(COLOURS.iter().cycle()) {
        let steps = buffer.lifetime();
        if steps.is_empty() || bytes.is_empty() {
            continue;
        }
        let (left, top) = (x(steps.start as u64), y(bytes.end));
        let (width, height) = (x(steps.end as u64) - left, y(bytes.start) - top);
        let id = row.id.escape_debug().to_string();
        let shape = rectangle(left, top, tenths(width), tenths(height), colour)
            .set("fill-opacity", 0.7)
            .set("stroke", INK)
            .set("stroke-width", 0.4);
        picture.append(shape.add(Title::new(format!(
            "{id}: steps {steps:?}, bytes {bytes:?}"
        ))));
        if height >= 14.0 && width >= 7.0 * id.chars().count() as f64 + 2.0 {
            let (middle, baseline) = (tenths(left + width / 2.0), tenths(top + height / 2.0 + 4.0));
            picture.append(anchored(id, middle, baseline, "middle").set("font-size", 10));
        }
    }

    let levels = [
        ("Peak", Some(placed.peak()), INK, "none"),
        ("Max-live", Some(placed.max_live()), COLOURS[0], "2 4"),
        ("Greedy rule", placed.greedy_peak(), GREEDY, "8 4"),
    ];
    for ((name, bytes, colour, dashes), column) in levels.into_iter().zip(0..) {
        let Some(bytes) = bytes else { continue };
        let left = LEFT + 260.0 * f64::from(column);
        for (from, to, level) in [(LEFT, RIGHT, y(bytes)), (left, left + 28.0, 55.0)] {
            picture.append(
                line(from, to, level, colour)
                    .set("stroke-width", 2)
                    .set("stroke-dasharray", dashes),
            );
        }
        picture.append(anchored(
            format!("{name}: {bytes} bytes"),
            left + 36.0,
            59.0,
            "start",
        ));
    }
    picture
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn line(from: f64, to: f64, y: f64, colour: &str) -> Line {
    let level = Line::new().set("y1", y).set("y2", y);
    level.set("x1", from).set("x2", to).set("stroke", colour)
}
