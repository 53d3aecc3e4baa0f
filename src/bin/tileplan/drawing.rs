//! What the SVG pictures share.

use svg::Document;
use svg::node::Value;
use svg::node::element::{Rectangle, Text};

pub const INK: &str = "#222222";

/// A white page.
pub fn canvas<N: Copy + Default + Into<Value>>(width: N, height: N) -> Document {
    let zero = N::default();
    Document::new()
        .set("viewBox", format!("0 0 {} {}", width.into(), height.into()))
        .set("width", width)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .set("fill", INK)
        .add(rectangle(zero, zero, width, height, "white"))
}

pub fn rectangle<N: Into<Value>>(x: N, y: N, width: N, height: N, fill: &str) -> Rectangle {
    let corner = Rectangle::new().set("x", x).set("y", y);
    corner
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}

pub fn text<N: Into<Value>>(words: impl Into<String>, x: N, y: N) -> Text {
    Text::new(words).set("x", x).set("y", y)
}

/// Text whose `anchor`, which is `start`, `middle` or `end`, lies at `x`.
pub fn anchored<N: Into<Value>>(words: impl Into<String>, x: N, y: N, anchor: &str) -> Text {
    text(words, x, y).set("text-anchor", anchor)
}

pub fn heading<N: Into<Value>>(words: impl Into<String>, x: N, y: N) -> Text {
    text(words, x, y)
        .set("font-size", 18)
        .set("font-weight", "bold")
}
