//! A list of buffers from a CSV file, and errors in the file's own terms.

use std::path::Path;

use serde::Deserialize;
use tileplan::Error;
use tileplan::placement::Buffer;

use crate::Result;
use crate::table::Table;

const COLUMNS: [&str; 4] = ["id", "lower", "upper", "size"];
const DEFAULT_NAME: &str = "hand_landmark_full.csv";
const DEFAULT_ROWS: &str = include_str!("../../../../examples/buffers/hand_landmark_full.csv");

#[derive(Deserialize)]
pub struct Row {
    pub id: String,
    lower: usize,
    upper: usize,
    size: u64,
    alignment: Option<u64>,
    offset: Option<u64>,
}

impl Row {
    fn buffer(&self) -> Buffer<u64> {
        let buffer = Buffer::new(self.size, self.lower..self.upper);
        let buffer = buffer.align(self.alignment.unwrap_or(1));
        self.offset.map_or(buffer, |offset| buffer.fixed_at(offset))
    }
}

pub struct List {
    name: String,
    pub table: Table<Row>,
    pub buffers: Vec<Buffer<u64>>,
}

impl List {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let table = match path {
            Some(path) => Table::<Row>::read(path, &COLUMNS)?,
            None => Table::parse(DEFAULT_NAME, DEFAULT_ROWS, &COLUMNS)?,
        };
        let name = path.and_then(Path::file_name);
        let name = name.map_or(DEFAULT_NAME.into(), |name| name.to_string_lossy());
        let Some((last, others)) = table.rows.split_last() else {
            return Err(format!("{name:?} has a header, but no buffers").into());
        };
        let sum: u128 = others.iter().map(|row| u128::from(row.value.size)).sum();
        if last.value.id.to_lowercase().contains("total") && sum == last.value.size.into() {
            let cause = "this is a total of the other rows, and not a buffer; delete it";
            return Err(table.error(last.number, cause).into());
        }
        Ok(Self {
            name: name.into_owned(),
            buffers: table.rows.iter().map(|row| row.value.buffer()).collect(),
            table,
        })
    }

    pub fn title(&self) -> String {
        let (name, len) = (self.name.escape_debug(), self.buffers.len());
        let title = format!("{name}: {len} buffer{}", if len == 1 { "" } else { "s" });
        match self.buffers.iter().filter_map(Buffer::fixed_offset).count() {
            0 => title,
            fixed => format!("{title}, {fixed} at a fixed offset"),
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
                let other = &self.table.rows[first];
                let (id, number) = (&other.value.id, other.number);
                (
                    second,
                    format!(
                        "shares memory with buffer {id:?} in row {number} while both are alive"
                    ),
                )
            }
            _ => return error.to_string(),
        };
        let row = &self.table.rows[position];
        self.table.error(
            row.number,
            format_args!("buffer {:?} {fault}", row.value.id),
        )
    }
}
