//! Writes a table back in the form that it came in.

use std::borrow::Cow;
use std::fmt::Display;

use csv::WriterBuilder;

use super::records::lines;
use super::{Table, row::Row};
use crate::Result;

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

impl Table {
    /// The table with one of `values` in each row under `name`. That is a new last column, unless
    /// the table has it already.
    pub fn with_column(
        &self,
        name: &str,
        values: impl IntoIterator<Item: Display>,
    ) -> Result<Vec<u8>> {
        let header = &self.header;
        let width = header.cells.len();
        let column = header.position(name).unwrap_or(width);
        let mut out = WriterBuilder::new()
            .flexible(true)
            .delimiter(header.delimiter)
            .from_writer(self.preamble().into_bytes());
        let mut write = |cells: Vec<&str>| {
            out.write_record(cells.into_iter().map(|cell| guarded(cell).into_owned()))
        };
        write((header.cells.iter().chain((column == width).then_some(name))).collect())?;

        let mut values = values.into_iter();
        for record in self.records().skip(1) {
            let record = record?;
            let (number, cells) = (record.number, &record.cells);
            let value;
            let mut written = Vec::from_iter(cells);
            if !(Row {
                number,
                cells,
                header,
            })
            .is_comment()
            {
                value = values.next().ok_or("a row has no value")?.to_string();
                written.resize(width.max(column + 1), "");
                written[column] = &value;
            }
            write(written)?;
        }
        Ok(out.into_inner()?)
    }

    /// The lines above the header.
    fn preamble(&self) -> String {
        // Without its mark, Excel takes the text for a legacy encoding.
        let needs_mark = self.has_byte_order_mark && !self.text.is_ascii();
        let mut out = String::from(if needs_mark { "\u{feff}" } else { "" });
        let delimiter = char::from(self.header.delimiter).to_string();
        for (_, line) in lines(&self.text[..self.header.start]) {
            let cells = line
                .split(&delimiter)
                .map(|cell| match cell.strip_prefix('"') {
                    Some(inside) => format!("\"{}", guarded(inside)).into(),
                    None => guarded(cell),
                });
            out += &(Vec::from_iter(cells).join(&delimiter) + "\n");
        }
        out
    }
}

/// An apostrophe keeps text from being a formula.
fn guarded(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(FORMULA_STARTS) && !cell.parse().is_ok_and(f64::is_finite) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

pub fn unguarded(cell: &str) -> &str {
    let text = cell.strip_prefix('\'');
    text.filter(|text| text.starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}
