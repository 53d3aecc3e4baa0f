//! CSV files as people and spreadsheets save them.
//!
//! A byte order mark, CRLF, blank rows, spaces around cells, and the letter case and order of the
//! columns make no difference. Columns that nobody asks for are carried along.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use csv::{ErrorKind, ReaderBuilder, StringRecord, Trim, Writer};
use serde::de::DeserializeOwned;

use crate::Result;

pub struct Table<T> {
    pub rows: Vec<Row<T>>,
    source: String,
    header: StringRecord,
}

pub struct Row<T> {
    pub value: T,
    /// The line of the file on which the row starts, from 1.
    pub number: usize,
    cells: StringRecord,
}

impl<T: DeserializeOwned> Table<T> {
    /// Reads each row as a `T`. The header must have the `required` names, given in lower case.
    pub fn read(path: &Path, required: &[&str]) -> Result<Self> {
        let bytes = fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            let number = 1 + line_breaks(&bytes[..error.valid_up_to()]);
            format!("{path:?}, row {number}: the text is not UTF-8; save the file as \"CSV UTF-8\"")
        })?;
        Self::parse(&format!("{path:?}"), text, required)
    }

    /// As [`read`](Self::read), for text that errors will call `source`.
    pub fn parse(source: &str, text: &str, required: &[&str]) -> Result<Self> {
        let mut records = numbered_records(text)?.into_iter();
        let Some((number, header)) = records.next() else {
            let columns = required.join(",");
            return Err(format!("{source} is empty; it needs the header {columns}").into());
        };
        let names: StringRecord = header.iter().map(str::to_lowercase).collect();
        let mut table = Self {
            rows: Vec::new(),
            source: source.to_owned(),
            header,
        };
        check_header(&names, required).map_err(|cause| table.error(number, cause))?;
        for (number, cells) in records {
            let value = value(&names, &cells).map_err(|cause| table.error(number, cause))?;
            table.rows.push(Row {
                value,
                number,
                cells,
            });
        }
        Ok(table)
    }
}

impl<T> Table<T> {
    /// The message for a fault in the row with this [`number`](Row::number).
    pub fn error(&self, number: usize, cause: impl Display) -> String {
        format!("{}, row {number}: {cause}", self.source)
    }

    /// The table as CSV, with one of `values` in each row under `name`. That is a new last column,
    /// unless the table already has one of that name.
    pub fn with_column(
        &self,
        name: &str,
        values: impl IntoIterator<Item: Display>,
    ) -> Result<String> {
        let width = self.header.len();
        let existing = (self.header.iter()).position(|own| own.eq_ignore_ascii_case(name));
        let column = existing.unwrap_or(width);
        let mut out = Writer::from_writer(Vec::new());
        out.write_record(self.header.iter().chain(existing.is_none().then_some(name)))?;
        for (row, value) in self.rows.iter().zip(values) {
            let value = value.to_string();
            let mut cells = Vec::from_iter(&row.cells);
            cells.resize(width.max(column + 1), "");
            cells[column] = &value;
            out.write_record(cells)?;
        }
        Ok(String::from_utf8(out.into_inner()?)?)
    }
}

/// The records that are not blank, each with the number of its first line.
fn numbered_records(text: &str) -> Result<Vec<(usize, StringRecord)>> {
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let (mut records, mut number, mut counted) = (Vec::new(), 1, 0);
    for record in reader.records() {
        let record = record?;
        // The reader's own position lies before the line breaks that it skips.
        let after_last = record.position().map_or(0, |at| at.byte() as usize);
        let rest = text[after_last..].trim_start_matches(['\u{feff}', '\r', '\n']);
        let start = text.len() - rest.len();
        number += line_breaks(&text.as_bytes()[counted..start]);
        counted = start;
        if record.iter().any(|cell| !cell.is_empty()) {
            records.push((number, record));
        }
    }
    Ok(records)
}

/// Counts LF, CRLF and CR, as the reader does.
fn line_breaks(bytes: &[u8]) -> usize {
    let breaks = bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    breaks - bytes.windows(2).filter(|pair| pair == b"\r\n").count()
}

fn check_header(names: &StringRecord, required: &[&str]) -> Result {
    for name in required {
        match names.iter().filter(|own| own == name).count() {
            0 => {
                let (found, columns) = (Vec::from_iter(names), required.join(","));
                return Err(format!(
                    "the header {found:?} has no column `{name}`; it needs {columns}, \
                     separated by commas"
                )
                .into());
            }
            1 => {}
            _ => return Err(format!("the header has more than one column `{name}`").into()),
        }
    }
    Ok(())
}

fn value<T: DeserializeOwned>(names: &StringRecord, cells: &StringRecord) -> Result<T> {
    // A cell too many or too few may have moved every later one to the wrong column.
    let is_filled = |cell: &str| !cell.is_empty();
    if cells.iter().skip(names.len()).any(is_filled)
        || names.iter().skip(cells.len()).any(is_filled)
    {
        let (found, expected) = (cells.len(), names.len());
        return Err(format!("the header has {expected} cells, but this row has {found}").into());
    }
    let padded: StringRecord = (cells.iter().chain(std::iter::repeat("")))
        .take(names.len())
        .collect();
    padded.deserialize(Some(names)).map_err(|error| {
        let ErrorKind::Deserialize { err, .. } = error.kind() else {
            return error.into();
        };
        let cause = err.kind();
        match err
            .field()
            .map(|at| (&names[at as usize], &padded[at as usize]))
        {
            Some((name, "")) => format!("`{name}` is empty"),
            Some((name, cell)) if matches!(cause, csv::DeserializeErrorKind::ParseInt(_)) => {
                format!(
                    "`{name}` is {cell:?}, but must be a whole number in plain digits ({cause})"
                )
            }
            Some((name, cell)) => format!("`{name}` is {cell:?}: {cause}"),
            None => cause.to_string().replace(['\r', '\n'], " "),
        }
        .into()
    })
}
