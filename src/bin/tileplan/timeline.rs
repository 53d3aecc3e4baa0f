//! Memory as an SVG picture, with time across and addresses upwards.

use std::ops::Range;

use bytesize::ByteSize;
use svg::node::element::{Line, Rectangle};
use svg::{Document, Node};

use crate::drawing::{INK, anchored, canvas, heading, rectangle};

const GRID: &str = "#e4e4e4";
const WIDTH: f64 = 920.0;
const HEIGHT: f64 = 480.0;
pub const LEFT: f64 = 100.0;
pub const RIGHT: f64 = WIDTH - 24.0;
pub const TOP: f64 = 84.0;
pub const BOTTOM: f64 = HEIGHT - 56.0;

pub struct Timeline {
    pub picture: Document,
    steps: Range<u64>,
    highest: u64,
    levels: u32,
}

impl Timeline {
    /// The axes, with `footer` points of room below them. `steps` is not empty.
    pub fn new(title: &str, steps: Range<u64>, highest: u64, footer: f64) -> Self {
        let upright = format!("translate(22 {}) rotate(-90)", (TOP + BOTTOM) / 2.0);
        let picture = canvas(WIDTH, HEIGHT + footer)
            .add(heading(title, LEFT, 32.0))
            .add(anchored(
                "Step",
                (LEFT + RIGHT) / 2.0,
                BOTTOM + 42.0,
                "middle",
            ))
            .add(anchored("Address", 0.0, 0.0, "middle").set("transform", upright));
        let mut timeline = Self {
            picture,
            steps,
            highest: highest.max(1),
            levels: 0,
        };
        timeline.add_ticks();
        timeline
    }

    fn add_ticks(&mut self) {
        let byte_tick = self.highest.div_ceil(8).next_power_of_two();
        for byte in (0..=self.highest / byte_tick).map(|tick| tick * byte_tick) {
            let (y, label) = (self.y(byte), ByteSize(byte).to_string());
            self.picture.append(line(LEFT, RIGHT, y, GRID));
            self.picture
                .append(anchored(label, LEFT - 8.0, y + 4.0, "end"));
        }
        let Range { start, end } = self.steps;
        let step_tick = (0..19)
            .flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10u64.pow(zeros)))
            .find(|tick| (end - start) / tick < 8)
            .unwrap_or(u64::MAX);
        for step in (start.div_ceil(step_tick)..=end / step_tick).map(|tick| tick * step_tick) {
            let label = anchored(step.to_string(), self.x(step), BOTTOM + 20.0, "middle");
            self.picture.append(label);
        }
    }

    pub fn x(&self, step: u64) -> f64 {
        let Range { start, end } = self.steps;
        tenths(LEFT + (RIGHT - LEFT) * (step - start) as f64 / (end - start) as f64)
    }

    fn y(&self, byte: u64) -> f64 {
        tenths(BOTTOM - (BOTTOM - TOP) * byte as f64 / self.highest as f64)
    }

    /// Where a buffer is drawn.
    pub fn area(&self, steps: Range<usize>, bytes: Range<u64>) -> Area {
        let (left, top) = (self.x(steps.start as u64), self.y(bytes.end));
        let (width, height) = (self.x(steps.end as u64) - left, self.y(bytes.start) - top);
        Area {
            left,
            top,
            width,
            height,
        }
    }

    /// Writes `name` in the middle of `area`, if it fits.
    pub fn label(&mut self, area: &Area, name: &str) {
        if area.height >= 14.0 && area.width >= 7.0 * name.chars().count() as f64 + 2.0 {
            let middle = tenths(area.left + area.width / 2.0);
            let baseline = tenths(area.top + area.height / 2.0 + 4.0);
            let label = anchored(name, middle, baseline, "middle");
            self.picture.append(label.set("font-size", 10));
        }
    }

    /// Draws a line across at `bytes`, and its key above the axes. There is room for three.
    pub fn level(&mut self, name: &str, bytes: u64, colour: &str, dashes: &str) {
        let left = LEFT + 260.0 * f64::from(self.levels);
        self.levels += 1;
        for (from, to, y) in [(LEFT, RIGHT, self.y(bytes)), (left, left + 28.0, 55.0)] {
            let level = line(from, to, y, colour).set("stroke-width", 2);
            self.picture.append(level.set("stroke-dasharray", dashes));
        }
        let key = format!("{name}: {bytes} bytes");
        self.picture
            .append(anchored(key, left + 36.0, 59.0, "start"));
    }
}

pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn outlined(&self, colour: &str) -> Rectangle {
        rectangle(
            self.left,
            self.top,
            tenths(self.width),
            tenths(self.height),
            colour,
        )
        .set("fill-opacity", 0.7)
        .set("stroke", INK)
        .set("stroke-width", 0.4)
    }
}

pub fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn line(from: f64, to: f64, y: f64, colour: &str) -> Line {
    let level = Line::new().set("y1", y).set("y2", y);
    level.set("x1", from).set("x2", to).set("stroke", colour)
}
