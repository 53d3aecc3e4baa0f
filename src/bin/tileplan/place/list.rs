//! A list of buffers, and errors in the file's own terms.

use std::collections::HashMap;

use tileplan::Error;
use tileplan::placement::Buffer;

use crate::Result;
use crate::table::{BYTES, Column, Need, Row, Table, quoted};
use crate::text::counted;

const COLUMNS: &[Column] = &[
    Column::new("id", Need::Text).or(&["buffer", "buffer id", "name"]),
    Column::new("lower", Need::Number)
        .or(&["start", "begin"])
        .units(&["step", "steps", "inclusive"]),
    Column::new("upper", Need::Number)
        .or(&["end"])
        .units(&["step", "steps", "exclusive"]),
    Column::new("size", Need::Amount)
        .or(&["bytes", "buffer size"])
        .units(BYTES),
    Column::new("alignment", Need::Optional)
        .or(&["align", "aligned to", "byte alignment"])
        .units(BYTES),
    Column::new("offset", Need::Optional)
        .or(&["fixed offset", "fixed at", "byte offset"])
        .units(BYTES),
    Column::new("gaps", Need::Optional),
];

pub struct Name {
    pub id: String,
    /// Its row in a table, or its index among a model's tensors.
    pub number: usize,
}

pub enum Origin {
    Table(Box<Table>),
    Model,
}

pub struct List {
    pub name: String,
    pub origin: Origin,
    pub names: Vec<Name>,
    pub buffers: Vec<Buffer<u64>>,
    /// Whether some buffer is idle for a part of its life, so that no bound of ours holds.
    pub has_gaps: bool,
}

fn buffer(row: &Row, is_inclusive: bool) -> std::result::Result<Buffer<u64>, String> {
    let (lower, upper) = (row.number("lower")?, row.number::<usize>("upper")?);
    let upper = upper.checked_add(is_inclusive.into());
    let buffer = Buffer::new(
        row.number("size")?,
        lower..upper.ok_or("`end` is too large")?,
    )
    .align(row.optional_number("alignment")?.unwrap_or(1));
    let offset = row.optional_number("offset")?;
    Ok(offset.map_or(buffer, |offset| buffer.fixed_at(offset)))
}

impl List {
    /// The report calls the file `name`, and messages call it `source`.
    pub fn new(name: &str, source: &str, bytes: &[u8]) -> Result<Self> {
        let table = Table::new(source, bytes, COLUMNS)?;
        let upper = table.name_of("upper").unwrap_or_default();
        let is_inclusive = upper.starts_with("end") && !upper.ends_with("exclusive");
        let (mut names, mut has_gaps) = (Vec::new(), false);
        let buffers = table.rows(|row| {
            let (id, number) = (row.text("id").to_owned(), row.number);
            names.push(Name { id, number });
            has_gaps |= !row.text("gaps").is_empty();
            buffer(row, is_inclusive)
        })?;
        if buffers.is_empty() {
            return Err(format!("{source} has a header, but no buffers").into());
        }
        if is_inclusive {
            table.note(
                "reading `end` as inclusive, the last step alive, as MiniMalloc does; \
                 call it `upper` if it is the step after",
            );
        }
        if has_gaps {
            table
                .note("ignoring the column \"gaps\": each buffer keeps its bytes through its gaps");
        }
        note_repeated_ids(&table, &names);
        Ok(Self {
            name: name.to_owned(),
            origin: Origin::Table(table.into()),
            names,
            buffers,
            has_gaps,
        })
    }

    /// Whether the start of a file has the header of a list.
    pub fn has_header(start: &[u8]) -> bool {
        Table::has_header(start, COLUMNS)
    }

    pub fn title(&self) -> String {
        let buffers = counted(self.buffers.len(), "buffer");
        let title = format!("{}: {buffers}", self.name.escape_debug());
        match self.buffers.iter().filter_map(Buffer::fixed_offset).count() {
            0 => title,
            fixed => format!("{title}, {fixed} at a fixed offset"),
        }
    }

    /// A buffer's id and row.
    pub fn describe(&self, position: usize) -> String {
        let Name { id, number } = &self.names[position];
        match self.origin {
            Origin::Table(_) => format!("buffer {} in row {number}", quoted(id)),
            Origin::Model => format!("tensor {number} {}", quoted(id)),
        }
    }

    /// The library names a buffer by its position. This names its row and its id.
    pub fn explain(&self, error: Error) -> String {
        let (position, fault) = match error {
            Error::ReversedAt { position, .. } => (position, "has `upper` below `lower`".into()),
            Error::ZeroAt { position, .. } => {
                (position, "needs an `alignment` of at least 1".into())
            }
            Error::BufferMisaligned { buffer } => (
                buffer,
                "has an `offset` that is not a multiple of its `alignment`".into(),
            ),
            Error::BufferEndOverflow { buffer } => (buffer, "would end past 2^64 - 1 bytes".into()),
            Error::BuffersCollide { first, second } => {
                let other = self.describe(first);
                (
                    second,
                    format!("shares memory with {other} while both are alive"),
                )
            }
            _ => return error.to_string(),
        };
        let Name { id, number } = &self.names[position];
        match &self.origin {
            Origin::Table(table) => {
                table.error(*number, format_args!("buffer {} {fault}", quoted(id)))
            }
            Origin::Model => format!("{} {fault}", self.describe(position)),
        }
    }
}

fn note_repeated_ids(table: &Table, names: &[Name]) {
    const SHOWN: usize = 5;
    let mut first_rows = HashMap::with_capacity(names.len());
    let mut repeats = names.iter().filter_map(|row| {
        let first = *first_rows.entry(&row.id).or_insert(row.number);
        (first != row.number).then_some((first, row))
    });
    for (first, Name { id, number }) in repeats.by_ref().take(SHOWN) {
        let id = quoted(id);
        table.note(format_args!(
            "the id {id} of row {first} is repeated in row {number}; each is a buffer of its own"
        ));
    }
    if let more @ 1.. = repeats.count() {
        let rows = counted(more, "more row");
        table.note(format_args!("an id is repeated in {rows}"));
    }
}
