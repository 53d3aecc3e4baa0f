//! An output tensor as text.

use tileplan::program::{ElementType, Port};

const SHOWN: usize = 20;

/// Its first values, and where its highest is.
pub fn show(port: &Port, bytes: &[u8]) -> String {
    let element = port.element_type();
    let values = bytes
        .chunks_exact(element.bytes())
        .map(|bytes| match *bytes {
            [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
            _ if element == ElementType::Int8 => bytes[0].cast_signed().into(),
            _ => bytes[0].into(),
        });
    let shown = values.clone().take(SHOWN).map(|value| value.to_string());
    let mut text = Vec::from_iter(shown).join(" ");
    if let more @ 1.. = values.len().saturating_sub(SHOWN) {
        text += &format!(" and {more} more");
    }
    let highest =
        (values.enumerate()).reduce(|best, next| if next.1 > best.1 { next } else { best });
    if let Some((index, value)) = highest {
        text += &format!("\nThe highest is at index {index}");
        if element != ElementType::Float32 && port.scale() != 0.0 {
            let meant = (value - port.zero_point() as f32) * port.scale();
            text += &format!(", and stands for {meant:.3}");
        }
        text += ".";
    }
    text + "\n"
}
