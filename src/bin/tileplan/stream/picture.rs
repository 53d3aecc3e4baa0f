//! A streamed plan as an SVG picture, coloured by layer.

use std::collections::BTreeMap;

use svg::node::element::{Line, Path, Title};
use svg::{Document, Node};

use super::plan::{Owner, Plan};
use crate::Result;
use crate::drawing::{INK, rectangle, text};
use crate::timeline::{Area, BOTTOM, LEFT, RIGHT, TOP, Timeline, tenths};

/// For the layers in the key, which hold the most at the peak.
const STRONG: [&str; 8] = [
    "#2b8fd6", "#e69f00", "#009e73", "#d55e00", "#9467bd", "#17becf", "#cc79a7", "#8c6d1f",
];
/// These only tell the other layers from their neighbours.
const PALE: [&str; 7] = [
    "#c3d5e6", "#ecdcb8", "#c0dfd0", "#e6c9d9", "#d5d5d5", "#d6cdea", "#dde3b5",
];
const KEY_TOP: f64 = BOTTOM + 72.0;
const LINE: f64 = 22.0;

pub fn draw(plan: &Plan) -> Result<Document> {
    let busiest = plan.busiest();
    let keyed = &busiest.holders[..busiest.holders.len().min(STRONG.len())];
    let key_rows = keyed.len().div_ceil(2).max(1);
    let title = format!("{}: streamed by rows", plan.name);
    let steps = 0..plan.steps.max(1) as u64;
    let mut timeline = Timeline::new(&title, steps, plan.peak, LINE * (key_rows + 2) as f64);

    let mut areas = BTreeMap::<Owner, Vec<Area>>::new();
    for buffer in plan.buffers.iter().filter(|one| !one.lifetime.is_empty()) {
        let bytes = buffer.bytes.start.into()..buffer.bytes.end.into();
        let own = areas.entry((buffer.layer, buffer.tensor)).or_default();
        own.push(timeline.area(buffer.lifetime.to_range(), bytes));
    }
    for (&owner, areas) in &areas {
        let strong = keyed.iter().position(|holder| holder.owner == owner);
        let pale = PALE[owner.0.map_or(0, |layer| layer + 1) % PALE.len()];
        let name = plan.layer_name(owner);
        // One path for a tensor keeps the file small, and leaves no seam between its rows.
        let shape = Path::new()
            .set("d", String::from_iter(areas.iter().map(outline)))
            .set("fill", strong.map_or(pale, |position| STRONG[position]));
        timeline.picture.append(shape.add(Title::new(&name)));
        if let [solid] = &areas[..] {
            timeline.label(solid, &name);
        } else if owner.0.is_none() {
            // An input's rows are packed, and its later half outlives its middle row.
            let (middle, last) = (&areas[areas.len() / 2], &areas[areas.len() - 1]);
            let (top, height) = (last.top, middle.top - last.top);
            timeline.label(
                &Area {
                    top,
                    height,
                    ..*middle
                },
                &name,
            );
        }
    }

    timeline.level("Peak", plan.peak, INK, "none");
    let others = [
        ("Whole layers", Some(plan.whole_peak)),
        ("TFLite Micro's rule", plan.greedy_peak()?),
    ];
    for ((name, bytes), left) in others.into_iter().zip([LEFT + 260.0, LEFT + 520.0]) {
        if let Some(bytes) = bytes {
            timeline
                .picture
                .append(text(format!("{name}: {bytes} bytes"), left, 59.0));
        }
    }

    let step = busiest.step as u64;
    let x = tenths((timeline.x(step) + timeline.x(step + 1)) / 2.0);
    let marker = Line::new()
        .set("x1", x)
        .set("x2", x)
        .set("y1", TOP - 8.0)
        .set("y2", BOTTOM + 4.0);
    let caption = format!(
        "The most memory is alive at step {step}, on the dashed line. The layers that hold it there:"
    );
    let mut picture = (timeline.picture)
        .add(marker.set("stroke", INK).set("stroke-dasharray", "5 3"))
        .add(text(caption, LEFT, KEY_TOP));
    for (position, (holder, colour)) in keyed.iter().zip(STRONG).enumerate() {
        let left = LEFT + (RIGHT - LEFT) / 2.0 * (position / key_rows) as f64;
        let baseline = KEY_TOP + LINE * (position % key_rows + 1) as f64;
        picture.append(rectangle(left, baseline - 11.0, 14.0, 14.0, colour));
        let entry = format!("{}: {}", holder.layer, holder.holds);
        picture.append(text(entry, left + 20.0, baseline).set("font-size", 12));
    }
    Ok(picture)
}

fn outline(area: &Area) -> String {
    let Area { left, top, .. } = area;
    let [width, height] = [area.width, area.height].map(tenths);
    format!("M{left} {top}h{width}v{height}h-{width}z")
}
