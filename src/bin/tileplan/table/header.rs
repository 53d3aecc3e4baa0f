//! Finds the header among a file's first lines, and the columns in it.

use csv::StringRecord;

use super::records::{Records, lines};
use super::{Column, Need, number};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The lines of text that may stand above the header.
const MAX_PREAMBLE: usize = 1000;

pub struct Header {
    /// Where it starts in the text.
    pub start: usize,
    pub delimiter: u8,
    pub cells: StringRecord,
    columns: &'static [Column],
    /// The cells that could be each of the columns.
    candidates: Vec<Vec<usize>>,
}

impl Header {
    /// The first line that has the most of the columns needed, if the text has any line.
    pub fn find(text: &str, columns: &'static [Column]) -> Option<Self> {
        let stated = text
            .strip_prefix("sep=")
            .and_then(|rest| rest.bytes().next());
        let delimiters = (stated.filter(u8::is_ascii).into_iter()).chain(DELIMITERS);
        let filled = lines(text).filter(|(_, line)| line.contains(char::is_alphanumeric));
        let mut best: Option<((usize, bool), Self)> = None;
        for (start, line) in filled.take(MAX_PREAMBLE + 1) {
            for delimiter in delimiters.clone() {
                // A header's cell can hold a line break, but a quote in a title must not run on.
                let rest = &text[start..];
                let near = lines(rest).nth(16).map_or(rest, |(end, _)| &rest[..end]);
                let Some(Ok(record)) = Records::new(near, 0, delimiter).next() else {
                    continue;
                };
                let header = Self::new(start, delimiter, record.cells, columns);
                // NumPy writes its header as a comment, but a comment can also describe the header.
                let (missing, is_comment) = (header.missing().count(), line.starts_with('#'));
                if missing == 0 && !is_comment {
                    return Some(header);
                }
                let rank = (missing, is_comment);
                if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                    best = Some((rank, header));
                }
            }
        }
        best.map(|(_, header)| header)
    }

    fn new(start: usize, delimiter: u8, cells: StringRecord, columns: &'static [Column]) -> Self {
        let keys = Vec::from_iter(cells.iter().map(key));
        let candidates = |column: &Column| {
            let positions = |is_it: &dyn Fn(usize) -> bool| {
                Vec::from_iter((0..cells.len()).filter(|&at| is_it(at)))
            };
            match positions(&|at| cells[at].eq_ignore_ascii_case(column.name)) {
                exact if !exact.is_empty() => exact,
                _ => positions(&|at| column.is_called(&keys[at])),
            }
        };
        Self {
            candidates: columns.iter().map(candidates).collect(),
            start,
            delimiter,
            cells,
            columns,
        }
    }

    fn columns(&self) -> impl Iterator<Item = (&Column, &[usize])> {
        (self.columns.iter()).zip(self.candidates.iter().map(Vec::as_slice))
    }

    fn missing(&self) -> impl Iterator<Item = &Column> {
        (self.columns())
            .filter(|(column, found)| column.need != Need::Optional && found.is_empty())
            .map(|(column, _)| column)
    }

    pub fn check(&self) -> Result<(), String> {
        if let Some(column) = self.missing().next() {
            let found = Vec::from_iter(self.cells.iter().take(12).map(super::quoted)).join(", ");
            let (name, needed) = (column.name, needed(self.columns));
            return Err(format!(
                "the header [{found}] has no column `{name}`; it needs {needed}"
            ));
        }
        match self.columns().find(|(_, found)| found.len() > 1) {
            Some((Column { name, .. }, found)) => {
                let [first, second] = [0, 1].map(|at| &self.cells[found[at]]);
                Err(format!(
                    "the header has more than one column `{name}`: {first:?} and {second:?}"
                ))
            }
            None => Ok(()),
        }
    }

    /// Where the column of this name is, if the file has it.
    pub fn position(&self, name: &str) -> Option<usize> {
        let (_, found) = self.columns().find(|(column, _)| column.name == name)?;
        found.first().copied()
    }

    /// The column that is read from the cell at `position`.
    pub fn column_at(&self, position: usize) -> Option<&Column> {
        let (column, _) = self.columns().find(|(_, found)| *found == [position])?;
        Some(column)
    }

    /// Whether a line that was not taken for a row has a number wherever a row has one.
    pub fn fits(&self, line: &str) -> bool {
        let cells = Vec::from_iter(line.split(char::from(self.delimiter)));
        let is_number = |cell: &&str| number::parse(cell.trim(), self.delimiter).is_ok();
        (self.columns())
            .filter(|(column, _)| matches!(column.need, Need::Number | Need::Amount))
            .all(|(_, found)| cells.get(found[0]).is_some_and(is_number))
    }
}

impl Column {
    fn is_called(&self, own: &str) -> bool {
        let names = self.aliases.iter().chain([&self.name]);
        names
            .filter_map(|name| own.strip_prefix(&key(name)))
            .any(|unit| unit.is_empty() || self.units.contains(&unit))
    }
}

/// A name without its letter case, spaces and punctuation.
pub fn key(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

pub fn needed(columns: &[Column]) -> String {
    let needed = (columns.iter()).filter(|column| column.need != Need::Optional);
    Vec::from_iter(needed.map(|column| column.name)).join(",")
}
