//! Whole numbers, as people and spreadsheets write them.

use std::num::IntErrorKind;

const NOT_WHOLE: &str = "but must be a whole number that is not negative";
const TOO_LARGE: &str = "which is too large";
const AMBIGUOUS: &str = "which could have a decimal or a thousands separator; write plain digits";
const ROUNDED: &str = "which may have lost digits; format the column to show them all";
const GROUP_MARKS: [char; 9] = [
    ',', '.', ' ', '_', '\'', '’', '\u{a0}', '\u{2009}', '\u{202f}',
];

/// The number in `cell`, or the end of a sentence that says why there is none. Only in a file of
/// commas is a comma sure not to be the decimal mark.
pub fn parse(cell: &str, delimiter: u8) -> Result<u64, &'static str> {
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    // Spreadsheets mark a number as text with `'800` or `="800"`.
    let cell = cell.trim_start_matches(['\'', '=']).trim_matches('"');
    if let Some(hex) = cell.strip_prefix("0x").or(cell.strip_prefix("0X")) {
        return digits(hex, 16);
    }
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E']) {
        return scientific(mantissa, exponent);
    }
    let Some((whole, fraction)) = cell.rsplit_once(['.', ',']) else {
        return grouped(cell);
    };
    let mark = char::from(cell.as_bytes()[whole.len()]);
    let as_groups = grouped(cell);
    if whole.contains(mark) || (as_groups.is_ok() && mark == ',' && delimiter == b',') {
        as_groups
    } else if as_groups.is_ok() {
        Err(AMBIGUOUS)
    } else if is_zero(fraction) {
        grouped(whole)
    } else {
        Err(NOT_WHOLE)
    }
}

/// Whether `left,right` could be one number with a thousands separator.
pub fn could_join(left: &str, right: &str) -> bool {
    right.len() == 3 && grouped(&format!("{left},{right}")).is_ok()
}

fn is_zero(fraction: &str) -> bool {
    fraction.bytes().all(|digit| digit == b'0')
}

fn digits(text: &str, radix: u32) -> Result<u64, &'static str> {
    u64::from_str_radix(text, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => TOO_LARGE,
        _ => NOT_WHOLE,
    })
}

/// Digits in groups of three, or of two and then three as in India, with one kind of mark.
fn grouped(text: &str) -> Result<u64, &'static str> {
    let Some(mark) = text.chars().find(|mark| GROUP_MARKS.contains(mark)) else {
        return digits(text, 10);
    };
    let lengths = Vec::from_iter(text.split(mark).map(str::len));
    match lengths[..] {
        [1..=3, ref middle @ .., 3]
            if !text.starts_with('0') && [2, 3].iter().any(|n| middle.iter().all(|m| m == n)) =>
        {
            digits(&text.replace(mark, ""), 10)
        }
        _ => Err(NOT_WHOLE),
    }
}

/// `3.145728E+06` shows every digit, and `3.15E+06` does not.
fn scientific(mantissa: &str, exponent: &str) -> Result<u64, &'static str> {
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    digits(whole, 10)?;
    let places = exponent.parse().map_err(|_| NOT_WHOLE)?;
    let (shown, rest) = fraction.split_at_checked(places).ok_or(ROUNDED)?;
    if is_zero(rest) {
        digits(&format!("{whole}{shown}"), 10)
    } else {
        Err(NOT_WHOLE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_meaning_is_read_whatever_the_delimiter() {
        for (cells, number) in [
            (
                "800|+800|0800|0x320|800.0|800,00|'800|=\"800\"|8.000e+02",
                800,
            ),
            (
                "1 640|1_640|1'640|1\u{a0}640|1,640.00|1.640,00|1640.000",
                1640,
            ),
            ("3,145,728|3.145.728|31,45,728|3.145728E+06", 3_145_728),
            ("0.000|0,0|0.00E+00", 0),
        ] {
            for cell in cells.split('|') {
                let read = [b',', b';'].map(|delimiter| parse(cell, delimiter));
                assert_eq!(read, [Ok(number); 2], "{cell}");
            }
        }
        assert_eq!(parse("1,640", b','), Ok(1640));
    }

    #[test]
    fn any_other_names_its_cause() {
        for (cells, cause) in [
            ("1,640|1.640|64.000|64,000", AMBIGUOUS),
            ("3.15E+06|3,15E+06|1e6", ROUNDED),
            (
                "-4|2.5|1,64|1,2,3|1 2|4 KiB|none|.|1.55e1|1e-3|é,é|1.0.0",
                NOT_WHOLE,
            ),
            ("18446744073709551616|0x10000000000000000", TOO_LARGE),
        ] {
            for cell in cells.split('|') {
                assert_eq!(parse(cell, b';'), Err(cause), "{cell}");
            }
        }
    }
}
