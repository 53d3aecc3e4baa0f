//! The one reader of tables, as people and spreadsheets save them. docs/command.md has its rules.

mod header;
mod number;
mod records;
mod row;
mod write;

use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8};

use crate::text::commas;
use crate::{Result, terminal};
use header::Header;
use records::{Record, Records, line_at_end, lines};
pub use row::Row;

const MAX_LINES: usize = 4_000_000;

const TOTALS: &[&str] = &[
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "totalsize",
    "totalbytes",
];

pub const BYTES: &[&str] = &["b", "byte", "bytes", "inbytes"];

pub struct Column {
    name: &'static str,
    need: Need,
    aliases: &'static [&'static str],
    units: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Optional,
    Text,
    Number,
    /// The one number that a row of totals is sure to add up.
    Amount,
}

impl Column {
    pub const fn new(name: &'static str, need: Need) -> Self {
        let (aliases, units) = (&[], &[]);
        Self {
            name,
            need,
            aliases,
            units,
        }
    }

    /// Its other names.
    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// What may follow a name without changing its meaning, in lower-case letters alone.
    pub const fn units(self, units: &'static [&'static str]) -> Self {
        Self { units, ..self }
    }
}

pub struct Table {
    /// What messages call the file.
    source: String,
    text: String,
    has_byte_order_mark: bool,
    header: Header,
    amount: &'static str,
}

/// For [`Files::read_checked`](crate::files::Files::read_checked).
pub fn line_limit(source: &str) -> impl FnMut(&[u8]) -> Result {
    let (mut feeds, mut returns) = (0, 0);
    move |part| {
        for &byte in part {
            feeds += usize::from(byte == b'\n');
            returns += usize::from(byte == b'\r');
        }
        if feeds.max(returns) > MAX_LINES {
            let limit = commas(MAX_LINES as u64);
            return Err(format!("{source} is over the limit of {limit} rows").into());
        }
        Ok(())
    }
}

impl Table {
    /// Finds the header and `columns` in it. Messages will call the file `source`.
    pub fn new(source: &str, bytes: &[u8], columns: &'static [Column]) -> Result<Self> {
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        let at = |end: usize, cause: &str| {
            format!("{source}, row {}: {cause}", line_at_end(&text[..end]))
        };
        let unreadable = |message: String| {
            if text.contains(|c| ('\0'..'\t').contains(&c)) {
                format!("{source} is a binary file, and not a table in plain text")
            } else {
                message
            }
        };
        if is_malformed {
            let end = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let cause = "the text is not UTF-8; save the file as \"CSV UTF-8\"";
            return Err(unreadable(at(end, cause)).into());
        }
        let header = Header::find(&text, columns).ok_or_else(|| {
            let needed = header::needed(columns);
            unreadable(format!("{source} is empty; it needs the header {needed}"))
        })?;
        (header.check()).map_err(|cause| unreadable(at(header.start, &cause)))?;
        for (start, line) in lines(&text[..header.start]) {
            if !line.starts_with('#') && header.fits(line) {
                return Err(at(start, "this row is above the header; move it below").into());
            }
        }
        let amount = columns.iter().find(|column| column.need == Need::Amount);
        Ok(Self {
            source: source.to_owned(),
            has_byte_order_mark: Encoding::for_bom(bytes).is_some(),
            text: text.into_owned(),
            header,
            amount: amount.map_or("", |column| column.name),
        })
    }

    /// Whether the start of a file has a header with `columns`, whatever follows it.
    pub fn has_header(start: &[u8], columns: &'static [Column]) -> bool {
        Header::find(&UTF_8.decode(start).0, columns).is_some_and(|header| header.check().is_ok())
    }

    /// Reads every row with `read`, and names on stderr the columns that it left unused.
    pub fn rows<T>(
        &self,
        mut read: impl FnMut(&Row) -> std::result::Result<T, String>,
    ) -> Result<Vec<T>> {
        const TOTAL: &str = "this is a total of the other rows; delete it";
        let header = &self.header;
        let mut values = Vec::new();
        let mut is_filled = vec![false; header.cells.len()];
        let (mut sum, mut total, mut slipped, mut has_even_row) = (0, None, None, false);
        let mut marked = None;
        for (position, record) in self.records().enumerate() {
            let record = record?;
            self.check_quotes(&record)?;
            let (number, cells) = (record.number, &record.cells);
            let row = Row {
                number,
                cells,
                header,
            };
            if position == 0 || row.is_comment() {
                continue;
            }
            marked = marked.or(row.is_marked().then_some(number));
            let amount = row.number::<u128>(self.amount).ok();
            let is_sum = amount == Some(sum) && !values.is_empty();
            let value = row.check_width().and_then(|()| read(&row));
            values.push(value.map_err(|cause| {
                if row.is_called(TOTALS) || (is_sum && values.len() > 1) {
                    self.error(number, format_args!("{TOTAL} ({cause})"))
                } else if *cells == header.cells {
                    self.error(number, "the header is repeated; give one table in a file")
                } else {
                    self.error(number, cause)
                }
            })?);
            sum += amount.unwrap_or(0);
            // A real `sum` is as large as each of its inputs, so one of them proves nothing.
            let is_total =
                || row.is_called(TOTALS) || (values.len() > 2 && row.is_called(&["sum"]));
            total = (is_sum && is_total()).then_some(number);
            slipped = slipped.or(row.may_have_slipped().then_some(number));
            has_even_row |= cells.len() == header.cells.len();
            for (is_filled, cell) in is_filled.iter_mut().zip(cells) {
                *is_filled |= !cell.is_empty();
            }
        }
        if let Some(number) = total {
            return Err(self
                .error(number, format_args!("{TOTAL}, or rename it if not"))
                .into());
        }
        if let Some(number) = slipped.filter(|_| has_even_row) {
            let cause = "this row has a cell too many; a number such as 1,640 needs quotes";
            return Err(self.error(number, cause).into());
        }
        if let Some(number) = marked {
            self.note(format_args!(
                "row {number} starts with #, but has its numbers, so it and any like it are read; \
                 delete a row to leave it out"
            ));
        }
        self.note_unused(&is_filled);
        Ok(values)
    }

    fn records(&self) -> Records<'_> {
        Records::new(&self.text, self.header.start, self.header.delimiter)
    }

    fn check_quotes(&self, record: &Record) -> Result {
        if !record.raw.contains('"') {
            return Ok(());
        }
        // A stray quote in a later row closes the cell as the format wants, but the rows are lost.
        let rows = lines(record.raw).filter(|(_, line)| self.header.fits(line));
        if record.has_open_quote(self.header.delimiter) || rows.count() > 1 {
            let cause = "an unclosed quote (\") would take in the rows that follow; close it";
            return Err(self.error(record.number, cause).into());
        }
        Ok(())
    }

    fn note_unused(&self, is_filled: &[bool]) {
        let unused = (self.header.cells.iter().enumerate())
            .filter(|&(at, _)| self.header.column_at(at).is_none())
            .filter(|&(at, name)| is_filled[at] || !name.is_empty())
            .map(|(at, name)| match name {
                "" => format!("number {}, which has no name", at + 1),
                name => quoted(name),
            });
        match &Vec::from_iter(unused)[..] {
            [] => {}
            [name] => self.note(format_args!("ignoring the column {name}")),
            names => self.note(format_args!("ignoring the columns {}", names.join(", "))),
        }
    }

    /// What the file calls a column, without its letter case and punctuation.
    pub fn name_of(&self, column: &str) -> Option<String> {
        Some(header::key(
            &self.header.cells[self.header.position(column)?],
        ))
    }

    /// The message for a fault in the row with this [`number`](Row::number).
    pub fn error(&self, number: usize, cause: impl Display) -> String {
        format!("{}, row {number}: {cause}", self.source)
    }

    pub fn note(&self, remark: impl Display) {
        terminal::note(format_args!("{}: {remark}", self.source));
    }
}

/// A cell for a message, cut short if it is long.
pub fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}…", &cell[..end]),
        None => format!("{cell:?}"),
    }
}
