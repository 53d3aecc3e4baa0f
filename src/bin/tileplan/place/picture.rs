//! A placement as an SVG picture.

use svg::node::element::Title;
use svg::{Document, Node};

use super::Solved;
use super::list::List;
use crate::drawing::INK;
use crate::timeline::Timeline;

/// From the Okabe-Ito palette. The colours only tell neighbours apart.
const COLOURS: [&str; 4] = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7"];
const GREEDY: &str = "#d55e00";

pub fn draw(list: &List, placed: &Solved) -> Document {
    let alive = list.buffers.iter().map(|buffer| buffer.lifetime());
    let alive = alive.filter(|steps| !steps.is_empty());
    let first = alive.clone().map(|steps| steps.start as u64).min();
    let end = alive.map(|steps| steps.end as u64).max();
    let steps = first.unwrap_or(0)..end.unwrap_or(1);
    let highest = placed.greedy_peak().unwrap_or(placed.peak());
    let mut timeline = Timeline::new(&list.title(), steps, highest, 0.0);

    let rows = list.names.iter().zip(&list.buffers).zip(placed);
    for (((name, buffer), bytes), colour) in rows.zip(COLOURS.iter().cycle()) {
        let steps = buffer.lifetime();
        if steps.is_empty() || bytes.is_empty() {
            continue;
        }
        let area = timeline.area(steps.to_range(), bytes.start..bytes.end);
        let id = name.id.escape_debug().to_string();
        let title = Title::new(format!("{id}: steps {steps:?}, bytes {bytes:?}"));
        timeline.picture.append(area.outlined(colour).add(title));
        timeline.label(&area, &id);
    }

    timeline.level("Peak", placed.peak(), INK, "none");
    timeline.level("Max-live", placed.max_live(), COLOURS[0], "2 4");
    if let Some(greedy_peak) = placed.greedy_peak() {
        timeline.level("Greedy rule", greedy_peak, GREEDY, "8 4");
    }
    timeline.picture
}
