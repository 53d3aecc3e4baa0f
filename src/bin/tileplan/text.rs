//! Numbers and bars for the terminal.

pub const BAR_WIDTH: usize = 16;

/// A bar that is `BAR_WIDTH` long when `value` is `full`, in eighths of a column.
pub fn bar(value: u64, full: u64) -> String {
    const TIPS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (u128::from(value) * 8 * BAR_WIDTH as u128).div_ceil(full.max(1).into()) as usize;
    "█".repeat(eighths / 8) + TIPS[eighths % 8]
}

pub fn commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", commas(number / 1000), number % 1000),
    }
}

/// Such as "1 buffer" or "2 buffers".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Nothing is 0% of nothing.
pub fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// A name from the user, with no character that a terminal acts on or that XML forbids.
pub fn printable(name: &str) -> String {
    name.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
