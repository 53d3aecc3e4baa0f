//! Numbers and bars for the terminal.

pub const BAR_WIDTH: usize = 16;

/// A bar that is `BAR_WIDTH` long when `value` is `full`, in eighths of a column.
pub fn bar(value: u64, full: u64) -> String {
    const TIPS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (value * 8 * BAR_WIDTH as u64).div_ceil(full) as usize;
    "█".repeat(eighths / 8) + TIPS[eighths % 8]
}

pub fn commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", commas(number / 1000), number % 1000),
    }
}
