//! A small tensor's regions as an SVG picture, in tensor order and in memory order.

use svg::node::element::Text;
use svg::{Document, Node};

use crate::Result;
use crate::attention::Attention;
use crate::drawing::{INK, canvas, heading, rectangle, text};

const TENSOR: Attention = Attention {
    tokens: 4,
    heads: 4,
    features: 2,
};

/// One for each tile, from the Okabe-Ito palette, which stays distinct under colour blindness.
const COLOURS: [&str; 3] = ["#56b4e9", "#e69f00", "#f0e442"];

const MARGIN: usize = 24;
const CELL_WIDTH: usize = 26;
const CELL_HEIGHT: usize = 32;
const WIDTH: usize = 2 * MARGIN + TENSOR.elements() * CELL_WIDTH;
const HEIGHT: usize = 320;
const TENSOR_ROW: usize = 84;
const MEMORY_ROW: usize = 194;
const LEGEND_ROW: usize = 282;

pub fn draw() -> Result<Document> {
    let mut arena = Vec::new();
    let tiles = TENSOR.regions(COLOURS.len(), &mut arena)?;

    let title = format!("{TENSOR}, read heads first on {} tiles", tiles.len());
    let mut picture = canvas(WIDTH, HEIGHT)
        .set("font-size", 14)
        .add(heading(title, MARGIN, 34))
        .add(text(
            "Tensor order: each tile takes one interval of elements",
            MARGIN,
            TENSOR_ROW - 12,
        ))
        .add(text(
            "Memory order: the same elements by address, with a box around each contiguous region",
            MARGIN,
            MEMORY_ROW - 12,
        ));
    label_axis(&mut picture, TENSOR_ROW, "head", TENSOR.heads);
    label_axis(&mut picture, MEMORY_ROW, "token", TENSOR.tokens);

    for (tile, (regions, colour)) in tiles.iter().zip(COLOURS).enumerate() {
        for (region, span) in regions.iter().zip(regions.spans()?) {
            let elements = region.iter().flat_map(|interval| interval.to_range());
            for (offset, element) in (span.offset..).zip(elements) {
                cell(&mut picture, TENSOR_ROW, element, element, colour);
                cell(&mut picture, MEMORY_ROW, offset, element, colour);
            }
        }
        let x = MARGIN + tile * 180;
        picture.append(rectangle(x, LEGEND_ROW, 18, 18, colour));
        picture.append(text(
            format!("tile {tile}: {} regions", regions.len()),
            x + 26,
            LEGEND_ROW + 14,
        ));
    }
    // The boxes come last, so that no cell covers one.
    for regions in &tiles {
        for span in regions.spans()? {
            let outline = rectangle(
                left(span.offset),
                MEMORY_ROW,
                span.len * CELL_WIDTH,
                CELL_HEIGHT,
                "none",
            );
            picture.append(outline.set("stroke", INK).set("stroke-width", 2));
        }
    }
    Ok(picture)
}

/// Marks the `len` positions of a row's outermost axis.
fn label_axis(picture: &mut Document, row: usize, name: &str, len: usize) {
    let cells = TENSOR.elements() / len;
    let (y, width) = (row + CELL_HEIGHT + 7, cells * CELL_WIDTH);
    for position in 0..len {
        let x = left(position * cells);
        picture.append(rectangle(x + 4, y, width - 8, 2, "#888888"));
        picture.append(centred(format!("{name} {position}"), x + width / 2, y + 18));
    }
}

fn cell(picture: &mut Document, row: usize, column: usize, element: usize, colour: &str) {
    let x = left(column);
    picture.append(rectangle(x, row, CELL_WIDTH, CELL_HEIGHT, colour).set("stroke", "white"));
    picture.append(centred(element.to_string(), x + CELL_WIDTH / 2, row + 21).set("font-size", 13));
}

fn left(column: usize) -> usize {
    MARGIN + column * CELL_WIDTH
}

fn centred(words: String, x: usize, y: usize) -> Text {
    text(words, x, y).set("text-anchor", "middle")
}
