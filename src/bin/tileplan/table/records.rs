//! A text's records, each with its place in the file.

use csv::{Reader, ReaderBuilder, StringRecord, Trim};

const BREAKS: [char; 2] = ['\r', '\n'];

pub struct Record<'a> {
    /// The line of the file on which it starts, from 1.
    pub number: usize,
    pub cells: StringRecord,
    /// As it stands in the file.
    pub raw: &'a str,
}

/// The records that are not blank.
pub struct Records<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    number: usize,
    /// The bytes whose line breaks are in `number`.
    counted: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let (above, text) = text.split_at(start);
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        Self {
            text,
            reader,
            number: line_at_end(above),
            counted: 0,
        }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = csv::Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut cells = StringRecord::new();
        loop {
            let after_last = self.reader.position().byte() as usize;
            match self.reader.read_record(&mut cells) {
                Err(error) => return Some(Err(error)),
                Ok(false) => return None,
                Ok(true) if cells.as_slice().is_empty() => continue,
                Ok(true) => {}
            }
            // The reader's own position lies before the line breaks that it skips.
            let end = self.reader.position().byte() as usize;
            let raw = self.text[after_last..end].trim_start_matches(BREAKS);
            let start = end - raw.len();
            self.number += line_at_end(&self.text[self.counted..start]) - 1;
            self.counted = start;
            return Some(Ok(Record {
                number: self.number,
                cells,
                raw: raw.trim_end_matches(BREAKS),
            }));
        }
    }
}

impl Record<'_> {
    /// Whether a cell opens a quote that nothing closes, or only the opening quote of a later row.
    /// The reader takes all that lies between for the cell's text.
    pub fn has_open_quote(&self, delimiter: u8) -> bool {
        let delimiter = char::from(delimiter);
        let mut rest = self.raw;
        loop {
            if let Some(inside) = rest.strip_prefix('"') {
                let Some(end) = closing_quote(inside) else {
                    return true;
                };
                rest = inside[end + 1..].trim_start_matches(' ');
                let ends_cell = rest.is_empty() || rest.starts_with(delimiter);
                if !ends_cell && inside[..end].contains(BREAKS) {
                    return true;
                }
            }
            match rest.split_once(delimiter) {
                Some((_, next)) => rest = next,
                None => return false,
            }
        }
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut at = inside.find('"')?;
    while inside[at + 1..].starts_with('"') {
        at += 2 + inside[at + 2..].find('"')?;
    }
    Some(at)
}

/// The lines that are not empty, each with where it starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let with_start = text.split(BREAKS).scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start, line))
    });
    with_start.filter(|(_, line)| !line.is_empty())
}

/// The number of the line on which `text` ends. LF, CRLF and CR each end a line.
pub fn line_at_end(text: &str) -> usize {
    let (mut number, mut previous) = (1, 0);
    for &byte in text.as_bytes() {
        number += usize::from(byte == b'\r' || (byte == b'\n' && previous != b'\r'));
        previous = byte;
    }
    number
}
