//! One layer's blocks as an SVG picture: what each reads of the input, and what it writes.

use std::collections::BTreeSet;

use svg::{Document, Node};
use tileplan::Interval;
use tileplan::tiling::image::{COLUMNS, ROWS};
use tileplan::tiling::{INPUT, OUTPUT, Tiling};

use crate::Result;
use crate::drawing::{canvas, heading, rectangle, text};
use crate::model::OPERANDS;

// From the Okabe-Ito palette, which stays distinct under colour blindness.
const OWN: &str = "#56b4e9";
const HALO: &str = "#e69f00";
const PADDING: &str = "#bbbbbb";
const WRITTEN: &str = "#009e73";

const MARGIN: f32 = 24.0;
const PANEL: f32 = 400.0;
const TOP: f32 = 92.0;

/// A block along one axis, in positions from the start of its panel.
struct Strip {
    padded: Interval<u32>,
    stored: Interval<u32>,
    /// What no other block stores.
    own: Interval<u32>,
}

/// The distinct blocks of an operand along `axis`, laid out with a gap of one position.
fn strips(tiling: &Tiling<u32, 4, OPERANDS>, operand: usize, axis: usize) -> Result<Vec<Strip>> {
    let mut blocks = BTreeSet::new();
    for step in tiling.steps() {
        let piece = step.operand(operand)?;
        let outputs = step.operand(OUTPUT)?.block().intervals()[axis];
        let reads = piece.reads()[axis];
        blocks.insert((outputs, reads.inputs, (reads.before, reads.after)));
    }
    let blocks = Vec::from_iter(blocks);
    let mut start = 0;
    let strip =
        |(number, &(_, block, (before, after))): (usize, &(_, Interval<u32>, (u32, u32)))| {
            let own_start = blocks[..number].last().map_or(0, |earlier| earlier.1.end);
            let own_end = blocks
                .get(number + 1)
                .map_or(u32::MAX, |later| later.1.start);
            let own = block.intersection(own_start.min(block.end)..own_end);
            let padded = Interval::new(start, start + before + block.len() + after);
            let drawn = |part: Interval<u32>| {
                let [start, end] =
                    [part.start, part.end].map(|at| padded.start + before + at - block.start);
                Interval::new(start, end)
            };
            start = padded.end + 1;
            Strip {
                padded,
                stored: drawn(block),
                own: drawn(own),
            }
        };
    Ok(blocks.iter().enumerate().map(strip).collect())
}

pub fn draw(title: &str, tiling: &Tiling<u32, 4, OPERANDS>) -> Result<Document> {
    let (width, height) = (3.0 * MARGIN + 2.0 * PANEL, TOP + PANEL + 56.0);
    let mut picture = canvas(width, height).add(heading(title, MARGIN, 34.0));

    for (operand, name, colour, left) in [
        (INPUT, "Input", OWN, MARGIN),
        (OUTPUT, "Output", WRITTEN, 2.0 * MARGIN + PANEL),
    ] {
        let (rows, columns) = (
            strips(tiling, operand, ROWS)?,
            strips(tiling, operand, COLUMNS)?,
        );
        let shape = crate::sides(tiling.nest().view(operand)?.shape());
        let caption = format!(
            "{name} {shape}: {} × {} blocks, drawn apart",
            rows.len(),
            columns.len()
        );
        picture.append(text(caption, left, TOP - 12.0));
        let ends = rows.iter().chain(&columns).map(|strip| strip.padded.end);
        let scale = PANEL / ends.max().unwrap_or(1) as f32;
        for (row, column) in rows
            .iter()
            .flat_map(|row| columns.iter().map(move |column| (row, column)))
        {
            for (rows, columns, colour) in [
                (row.padded, column.padded, PADDING),
                (row.stored, column.stored, HALO),
                (row.own, column.own, colour),
            ] {
                let [x, y, width, height] = [columns.start, rows.start, columns.len(), rows.len()]
                    .map(|at| at as f32 * scale);
                picture.append(rectangle(left + x, TOP + y, width, height, colour));
            }
        }
    }

    let legend = [
        (OWN, "read by one block"),
        (HALO, "halo: read by a neighbour too"),
        (PADDING, "padding: never stored"),
        (WRITTEN, "written"),
    ];
    for ((colour, meaning), x) in legend.into_iter().zip([0.0, 180.0, 440.0, 660.0]) {
        picture.append(rectangle(MARGIN + x, height - 34.0, 14.0, 14.0, colour));
        picture.append(text(meaning, MARGIN + x + 22.0, height - 22.0));
    }
    Ok(picture)
}
