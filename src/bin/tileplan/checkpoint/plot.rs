//! Peak against recompute, as an SVG picture.

use svg::node::element::{Circle, Line, Polyline, Text};
use svg::{Document, Node};
use tileplan::checkpoint::Score;

use super::model::Profile;
use super::strategy::Strategy;
use crate::drawing::{anchored, canvas, heading};

const WIDTH: i32 = 800;
const HEIGHT: i32 = 500;
const LEFT: i32 = 72;
const RIGHT: i32 = WIDTH - 116;
/// This leaves room for the labels of several plans that recompute everything.
const TOP: i32 = 148;
const BOTTOM: i32 = HEIGHT - 60;

// From the Okabe-Ito palette, which stays distinct under colour blindness.
const CURVE: &str = "#0072b2";
const POINT: &str = "#d55e00";
const GRID: &str = "#e3e3e3";

type Pixel = (i32, i32);

pub fn draw(profile: &Profile, strategies: &[Strategy], frontier: &[Strategy]) -> Document {
    let greatest = (strategies.iter()).fold(0, |most, plan| plan.score.peak.max(most));
    // The largest unit in which the peaks still run to two digits.
    let power = (greatest / 10).max(1).ilog(1024);
    let unit = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
    let memory = |score: Score| score.peak as f64 / 1024f64.powi(power as i32);
    let percent = |score: Score| profile.percent_of_forward(score.recompute);
    let scores = || strategies.iter().map(|plan| plan.score);
    let x = Axis::covering(scores().map(memory), LEFT, RIGHT);
    let y = Axis::covering(scores().map(percent), BOTTOM, TOP);
    let pixel = |score| (x.pixel(memory(score)), y.pixel(percent(score)));

    let title = format!("{}: peak memory against recompute", profile.name);
    let caption = if frontier.iter().any(|plan| plan.is_unproven()) {
        "The line is the least recompute found at sampled budgets, some not proven optimal."
    } else {
        "The line is the least recompute at sampled budgets, all proven optimal."
    };
    let mut picture = canvas(WIDTH, HEIGHT)
        .add(heading(title, LEFT, 28))
        .add(text(caption, (LEFT, 48), "start").set("fill", CURVE));
    draw_axes(&mut picture, &x, &y, unit);
    draw_curve(
        &mut picture,
        frontier.iter().map(|plan| pixel(plan.score)).collect(),
    );
    let points = strategies.iter().map(|plan| (pixel(plan.score), plan.name));
    draw_points(&mut picture, points.collect());
    picture
}

fn draw_axes(picture: &mut Document, x: &Axis, y: &Axis, unit: &str) {
    for (value, at) in x.ticks() {
        picture.append(line((at, TOP), (at, BOTTOM), GRID));
        picture.append(text(value.to_string(), (at, BOTTOM + 20), "middle"));
    }
    for (value, at) in y.ticks() {
        picture.append(line((LEFT, at), (RIGHT, at), GRID));
        picture.append(text(format!("{value}%"), (LEFT - 8, at + 4), "end"));
    }
    picture.append(text(
        format!("peak memory ({unit})"),
        ((LEFT + RIGHT) / 2, BOTTOM + 44),
        "middle",
    ));
    let upright = text(
        "recompute (share of forward cost)",
        (-(TOP + BOTTOM) / 2, 22),
        "middle",
    );
    picture.append(upright.set("transform", "rotate(-90)"));
}

/// A staircase, since a plan stays the best until the budget admits a better one.
fn draw_curve(picture: &mut Document, plans: Vec<Pixel>) {
    let ends = plans.iter().skip(1).map(|&(x, _)| x).chain([RIGHT]);
    let corners = plans
        .iter()
        .zip(ends)
        .flat_map(|(&(x, y), end)| [x, y, end, y]);
    let curve = Polyline::new().set("points", Vec::from_iter(corners));
    picture.append(
        curve
            .set("fill", "none")
            .set("stroke", CURVE)
            .set("stroke-width", 2),
    );
}

/// Labels go up and to the right, away from the curve, and rise until they cover nothing.
fn draw_points(picture: &mut Document, mut points: Vec<(Pixel, &str)>) {
    const LABEL: Pixel = (110, 16);
    points.sort();
    let mut taken: Vec<Pixel> = points.iter().map(|&(point, _)| point).collect();
    for (point, name) in points.into_iter().rev() {
        let mut label = (point.0 + 10, point.1 - LABEL.1);
        let covers = |label: Pixel, other: &Pixel| {
            (other.0 - label.0).abs() < LABEL.0 && (other.1 - label.1).abs() < LABEL.1
        };
        while taken.iter().any(|other| covers(label, other)) {
            label.1 -= 2;
        }
        taken.push(label);
        picture.append(line(point, (point.0 + 7, label.1 + 5), POINT));
        picture.append(text(name, (label.0, label.1 + 2), "start"));
        picture.append(
            Circle::new()
                .set("cx", point.0)
                .set("cy", point.1)
                .set("r", 4.5)
                .set("fill", POINT),
        );
    }
}

/// A scale that starts and ends on round numbers.
struct Axis {
    low: f64,
    high: f64,
    step: usize,
    from: i32,
    to: i32,
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64> + Clone, from: i32, to: i32) -> Self {
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let most = values.fold(0.0, f64::max);
        let mut steps =
            (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let step = steps
            .find(|step| step * 10.0 >= most - least)
            .unwrap_or(1.0);
        Self {
            low: (least / step).floor() * step,
            high: ((most / step).floor() + 1.0) * step,
            step: step as usize,
            from,
            to,
        }
    }

    fn pixel(&self, value: f64) -> i32 {
        let share = (value - self.low) / (self.high - self.low);
        self.from + (share * f64::from(self.to - self.from)).round() as i32
    }

    fn ticks(&self) -> impl Iterator<Item = (u32, i32)> {
        (self.low as u32..=self.high as u32)
            .step_by(self.step)
            .map(|value| (value, self.pixel(value.into())))
    }
}

fn line(from: Pixel, to: Pixel, colour: &str) -> Line {
    Line::new()
        .set("x1", from.0)
        .set("y1", from.1)
        .set("x2", to.0)
        .set("y2", to.1)
        .set("stroke", colour)
}

fn text(words: impl Into<String>, at: Pixel, anchor: &str) -> Text {
    anchored(words, at.0, at.1, anchor)
}
