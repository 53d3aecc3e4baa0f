use std::collections::BTreeMap;
use std::ops::Range;

/// A buffer and an offset.
pub type Address = (u32, u64);

/// Each region's first address and its intervals, or `None` if there are aliases to reject.
pub fn regions(
    addresses: &[Address],
    intervals: &[Range<u64>],
    keeps_lowest: bool,
) -> Option<Vec<(Address, Vec<Range<u64>>)>> {
    let mut elements: Vec<_> = intervals.iter().cloned().flatten().collect();
    elements.sort_by_key(|&element| std::cmp::Reverse(element));
    let by_address: BTreeMap<_, _> = elements
        .iter()
        .map(|&element| (addresses[element as usize], element))
        .collect();
    if by_address.len() < elements.len() && !keeps_lowest {
        return None;
    }
    let mut regions: Vec<(Address, Vec<Range<u64>>)> = Vec::new();
    let mut expected = None;
    for (address, element) in by_address {
        if expected != Some(address) {
            regions.push((address, Vec::new()));
        }
        let (_, region) = regions.last_mut().unwrap();
        match region.last_mut() {
            Some(last) if last.end == element => last.end += 1,
            _ => region.push(element..element + 1),
        }
        expected = Some((address.0, address.1 + 1));
    }
    Some(regions)
}

/// The first address and the length of each longest run, in the order given.
pub fn runs(addresses: &[Address]) -> Vec<(Address, u64)> {
    let runs = addresses.chunk_by(|&(buffer, offset), &next| next == (buffer, offset + 1));
    runs.map(|run| (run[0], run.len() as u64)).collect()
}

/// The height and column widths of a grid, and its rows and columns if it is solid.
#[derive(Debug, PartialEq)]
pub struct Grid {
    pub height: usize,
    pub widths: Vec<u64>,
    pub rectangle: Option<[Range<u64>; 2]>,
}

pub fn grid(region: &[Range<u64>], width: u64) -> Option<Grid> {
    if region
        .iter()
        .any(|cell| cell.is_empty() || cell.start / width != (cell.end - 1) / width)
    {
        return None;
    }
    let bounds = |cell: &Range<u64>| cell.start % width..(cell.end - 1) % width + 1;
    let rows = |column: &[Range<u64>]| {
        column
            .iter()
            .map(|cell| cell.start / width)
            .collect::<Vec<_>>()
    };
    let columns: Vec<_> = region
        .chunk_by(|cell, next| bounds(cell) == bounds(next))
        .collect();
    let first_rows = columns.first().map_or(Vec::new(), |column| rows(column));
    if columns.iter().any(|column| rows(column) != first_rows) {
        return None;
    }
    let all_columns: Vec<_> = columns
        .iter()
        .flat_map(|column| bounds(&column[0]))
        .collect();
    let solid = |numbers: &[u64]| {
        let range = *numbers.first()?..numbers.last()? + 1;
        range.clone().eq(numbers.iter().copied()).then_some(range)
    };
    Some(Grid {
        height: first_rows.len(),
        widths: columns
            .iter()
            .map(|column| column[0].end - column[0].start)
            .collect(),
        rectangle: solid(&first_rows).zip(solid(&all_columns)).map(Into::into),
    })
}
