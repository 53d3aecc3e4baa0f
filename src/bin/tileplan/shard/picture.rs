//! Both shardings of a matrix as an SVG picture. Colour follows the old block.

use svg::node::element::{Rectangle, Text};
use svg::{Document, Node};

use super::placement::{Placement, joined};
use super::{Block, Reshard, Sharding};
use crate::Result;
use crate::drawing::{INK, canvas, heading, text};

/// Paul Tol's light palette, which keeps dark text readable and suits colour blindness.
const COLOURS: [&str; 8] = [
    "#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#dddddd",
];
const MOST_MOVES: usize = 4096;

const SIDE: f64 = 400.0;
const LEFT: [f64; 2] = [64.0, 544.0];
const TOP: f64 = 126.0;
const WIDTH: f64 = LEFT[1] + SIDE + 32.0;
const HEIGHT: f64 = TOP + SIDE + 44.0;
/// Enough for a line and a character of a label.
const LINE: f64 = 18.0;
const CHARACTER: f64 = 8.0;

pub fn draw(sides: [(&Placement, &Sharding); 2]) -> Result<Document> {
    let [(_, old), (_, new)] = sides;
    let &[rows @ 1..=u64::MAX, columns @ 1..=u64::MAX] = old.shape() else {
        return Err("--svg draws a matrix, so --shape needs two axes of at least 1".into());
    };
    let reshard = Reshard::new(old, new)?;
    if reshard.iter().nth(MOST_MOVES).is_some() {
        return Err(format!("--svg draws at most {MOST_MOVES} moves").into());
    }
    let panels = LEFT.map(|left| Panel {
        left,
        rows,
        columns,
    });
    let title = format!("Resharding a {rows} x {columns} matrix");
    let mut note = "Colour follows the old block. The axes have different scales.".to_owned();
    if new.replicas() > 1 {
        note += " The moves shown are those to each block's first device.";
    }
    let mut picture = canvas(WIDTH, HEIGHT)
        .add(heading(title, LEFT[0], 36.0))
        .add(text(note, LEFT[0], HEIGHT - 16.0));

    for (block, holders) in distinct_blocks(old) {
        picture.append(panels[0].area(&block).filled(colour(holders[0])));
    }
    for (_, holders) in distinct_blocks(new) {
        for step in reshard.incoming(holders[0])? {
            let area = panels[1].area(&step.block);
            let first_holder = old
                .owners(&step.block.start())
                .and_then(|owners| owners.get(0));
            picture.append(area.filled(colour(first_holder.unwrap_or(step.sender))));
            let label = if step.is_local() {
                "kept".to_owned()
            } else {
                format!("from {}", step.sender)
            };
            if area.holds(&label, 2.0) {
                let (x, y) = (area.x + area.width - 6.0, area.y + area.height - 7.0);
                picture.append(text(label, x, y).set("text-anchor", "end"));
            }
        }
    }
    for ((panel, (placement, sharding)), name) in panels.iter().zip(sides).zip(["From", "To"]) {
        picture.append(
            text(name, panel.left, TOP - 56.0)
                .set("font-size", 15)
                .set("font-weight", "bold"),
        );
        picture.append(text(placement.to_string(), panel.left, TOP - 36.0));
        panel.outline(&mut picture, sharding);
    }
    Ok(picture)
}

struct Panel {
    left: f64,
    rows: u64,
    columns: u64,
}

impl Panel {
    fn x(&self, column: u64) -> f64 {
        self.left + scaled(column, self.columns)
    }

    fn y(&self, row: u64) -> f64 {
        TOP + scaled(row, self.rows)
    }

    fn area(&self, block: &Block) -> Area {
        let [rows, columns] = [0, 1].map(|axis| block.intervals()[axis]);
        let (x, y) = (self.x(columns.start), self.y(rows.start));
        Area {
            x,
            y,
            width: self.x(columns.end) - x,
            height: self.y(rows.end) - y,
        }
    }

    /// Draws each block's border and devices, and the coordinates of the cuts that have room.
    fn outline(&self, picture: &mut Document, sharding: &Sharding) {
        let (mut free_x, mut free_y) = (0.0, 0.0);
        for (block, holders) in distinct_blocks(sharding) {
            let area = self.area(&block);
            let border = (area.width.min(area.height) / 8.0).min(2.0);
            picture.append(
                area.filled("none")
                    .set("stroke", INK)
                    .set("stroke-width", border),
            );

            let plural = if holders.len() > 1 { "s" } else { "" };
            let labels = [
                format!("device{plural} {}", joined(&holders, ", ")),
                format!("device {} and {} more", holders[0], holders.len() - 1),
                joined(&holders, ", "),
            ];
            if let Some(label) = labels.into_iter().find(|label| area.holds(label, 1.0)) {
                picture.append(text(label, area.x + 6.0, area.y + 15.0).set("font-weight", "bold"));
            }

            let [rows, columns] = [0, 1].map(|axis| block.intervals()[axis]);
            for row in [rows.start, rows.end] {
                if self.y(row) >= free_y {
                    free_y = self.y(row) + LINE;
                    picture.append(tick(row, self.left - 6.0, self.y(row) + 4.0, "end"));
                }
            }
            for column in [columns.start, columns.end] {
                if self.x(column) >= free_x {
                    free_x = self.x(column) + CHARACTER * (self.columns.ilog10() + 2) as f64;
                    picture.append(tick(column, self.x(column), TOP - 8.0, "middle"));
                }
            }
        }
    }
}

struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Area {
    fn filled(&self, fill: &str) -> Rectangle {
        Rectangle::new()
            .set("x", self.x)
            .set("y", self.y)
            .set("width", self.width)
            .set("height", self.height)
            .set("fill", fill)
    }

    fn holds(&self, label: &str, lines: f64) -> bool {
        self.height >= lines * LINE && self.width >= CHARACTER * (label.len() + 1) as f64
    }
}

/// The blocks that are not empty, in row-major order, each with its devices.
fn distinct_blocks(sharding: &Sharding) -> Vec<(Block, Vec<usize>)> {
    let mut blocks: Vec<_> = sharding.iter().filter(|block| !block.is_empty()).collect();
    blocks.sort_by(|a, b| a.intervals().cmp(b.intervals()));
    blocks.dedup();
    let with_holders =
        |block: Block| Some((block, sharding.owners(&block.start())?.iter().collect()));
    blocks.into_iter().filter_map(with_holders).collect()
}

/// In quarters of a pixel, which print exactly.
fn scaled(position: u64, len: u64) -> f64 {
    (4.0 * SIDE * position as f64 / len as f64).round() / 4.0
}

fn colour(device: usize) -> &'static str {
    COLOURS[device % COLOURS.len()]
}

fn tick(position: u64, x: f64, y: f64, anchor: &str) -> Text {
    text(position.to_string(), x, y)
        .set("text-anchor", anchor)
        .set("font-size", 11)
}
