//! One row's cells, by the names of their columns.

use csv::StringRecord;

use super::header::{Header, key};
use super::{Need, number, quoted, write};

pub struct Row<'a> {
    /// The line of the file on which the row starts, from 1.
    pub number: usize,
    pub(super) cells: &'a StringRecord,
    pub(super) header: &'a Header,
}

impl Row<'_> {
    /// Empty, if the file has no such column.
    pub fn text(&self, column: &str) -> &str {
        let cell = (self.header.position(column)).and_then(|at| self.cells.get(at));
        write::unguarded(cell.unwrap_or(""))
    }

    pub fn number<N: TryFrom<u64>>(&self, column: &str) -> Result<N, String> {
        let number = self.optional_number(column)?;
        let number = number.ok_or_else(|| format!("`{column}` is empty"))?;
        N::try_from(number).map_err(|_| format!("`{column}` is {number}, which is too large"))
    }

    pub fn optional_number(&self, column: &str) -> Result<Option<u64>, String> {
        match self.text(column) {
            "" => Ok(None),
            cell => number::parse(cell, self.header.delimiter)
                .map(Some)
                .map_err(|cause| format!("`{column}` is {}, {cause}", quoted(cell))),
        }
    }

    pub fn flag(&self, column: &str) -> Result<bool, String> {
        let cell = self.text(column);
        match (&*cell.to_lowercase(), self.number::<u64>(column)) {
            ("true" | "yes", _) | (_, Ok(1)) => Ok(true),
            ("false" | "no", _) | (_, Ok(0)) => Ok(false),
            _ => Err(format!(
                "`{column}` is {}, but must be 0, 1, true or false",
                quoted(cell)
            )),
        }
    }

    pub(super) fn is_marked(&self) -> bool {
        self.cells[0].starts_with('#')
    }

    /// An id can start with `#` too, but then numbers follow it.
    pub(super) fn is_comment(&self) -> bool {
        let is_number = |cell| number::parse(cell, self.header.delimiter).is_ok();
        self.is_marked() && self.cells.iter().filter(|&cell| is_number(cell)).count() < 2
    }

    pub(super) fn is_called(&self, names: &[&str]) -> bool {
        self.cells.iter().any(|cell| names.contains(&&*key(cell)))
    }

    /// A cell too many or too few may have moved every later one to the wrong column.
    pub(super) fn check_width(&self) -> Result<(), String> {
        let (cells, names) = (self.cells, &self.header.cells);
        let is_filled = |cell: &str| !cell.is_empty();
        if cells.iter().skip(names.len()).any(is_filled)
            || names.iter().skip(cells.len()).any(is_filled)
        {
            let (found, expected) = (cells.len(), names.len());
            let first = quoted(&cells[0]);
            return Err(format!(
                "the header has {expected} cells, but this row has {found}, starting with {first}"
            ));
        }
        Ok(())
    }

    /// Whether its one cell too many, which is empty, can come of a number such as 1,640 that has
    /// no quotes and has pushed its last digits into a column that could have been empty.
    pub(super) fn may_have_slipped(&self) -> bool {
        let (cells, last) = (self.cells, self.header.cells.len() - 1);
        let column = |at| self.header.column_at(at);
        self.header.delimiter == b','
            && cells.len() == last + 2
            && !cells[last].is_empty()
            && column(last).is_none_or(|column| column.need == Need::Optional)
            && (0..last)
                .any(|at| column(at).is_some() && number::could_join(&cells[at], &cells[at + 1]))
    }
}
