mod model;
mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::matrix::{Grid, Row, Rows, all_grids};
use tileplan::{Argument, Error, Int, Interval};

fn check_rows<T: Int>(start: u64, end: u64, width: u64) -> Option<()> {
    let (interval, own_width) = (
        Interval::<T>::new(narrow(start)?, narrow(end)?),
        narrow(width)?,
    );
    let elements: Vec<_> = (start..end).collect();
    let by_row = elements.chunk_by(|a, b| a / width == b / width);
    let columns: Ranges = by_row
        .map(|row| row[0] % width..row[row.len() - 1] % width + 1)
        .collect();

    let rows = Rows::new(interval, own_width).unwrap();
    assert_eq!(
        rows.first_row().map(wide),
        elements.first().map(|first| first / width)
    );
    assert_eq!(
        (&ranges(rows), &ranges(entries(&rows))),
        (&columns, &columns)
    );
    let row = Row::new(interval, own_width).map(|row| (wide(row.index), ranges([row.columns])));
    assert_eq!(
        row,
        if columns.len() == 1 {
            Ok((start / width, columns))
        } else {
            Err(Error::NotInOneRow)
        }
    );
    Some(())
}

#[test]
fn every_u8_and_i8_interval_as_rows() {
    for end in 0..=255 {
        for start in 0..=end {
            for width in [7, 100, 1 + (start * 31 + end) % 255] {
                for_each_int!(check_rows(start, end, width): u8, i8);
            }
        }
    }
}

fn check_grid<T: Int>(region: &Ranges, width: u64) -> Option<()> {
    let (own_region, own_width) = (intervals::<T>(region)?, narrow(width)?);
    let found = Grid::new(&own_region, own_width).map(|grid| model::tensor::Grid {
        height: grid.height(),
        widths: entries(&grid).into_iter().map(wide).collect(),
        rectangle: grid
            .rectangle()
            .map(|block| ranges([block.rows, block.columns]).try_into().unwrap()),
    });
    assert_eq!(
        all_grids([&own_region, &Vec::new()], own_width),
        Ok(found.is_ok())
    );
    assert_eq!(
        found,
        model::tensor::grid(region, width).ok_or(Error::NotAGrid)
    );
    Some(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    /// Random intervals are almost never a grid, so this builds one and may then damage it.
    #[test]
    fn grids_match_the_model(
        rows in prop_oneof![vec(0..6u64, 0..4), (0..3u64, 3..6u64).prop_map(|(a, b)| (a..b).collect())],
        columns in prop_oneof![vec((0..4u64, 1..4u64), 0..4), Just(vec![(1, 2), (3, 1), (4, 2)])],
        width in 5..9u64,
        damage in proptest::option::of((any::<prop::sample::Index>(), 0..4)),
    ) {
        let cells = |&(start, len): &(u64, u64)| rows.iter().map(move |row| row * width + start..row * width + start + len);
        let mut region: Ranges = columns.iter().flat_map(cells).collect();
        if let Some((cell, kind)) = damage.filter(|_| !region.is_empty()) {
            let cell = cell.index(region.len());
            match kind {
                0 => drop(region.remove(cell)),
                1 => region[cell].start += 1,
                2 => region[cell].end += 1,
                _ => region[cell] = region[cell].start + width..region[cell].end + width,
            }
        }
        for_each_int!(check_grid(&region, width): i8, u32, u64);
    }
}

#[test]
fn a_column_longer_than_the_first_is_not_a_grid() {
    assert_eq!(
        Grid::new(&[0..2, 2..4, 10..12].map(Interval::from), 8).unwrap_err(),
        Error::NotAGrid
    );
}

#[test]
fn an_interval_that_matches_only_by_wrapping_is_not_in_the_grid() {
    let (width, last_row) = (2_000_000_000u32, 4_000_000_000u32);
    let shifted = last_row.wrapping_add(1_000_000_000);
    let region = [
        0..10,
        last_row..last_row + 10,
        1_000_000_000..1_000_000_010,
        shifted..shifted + 10,
    ];
    assert_eq!(
        Grid::new(&region.map(Interval::from), width).unwrap_err(),
        Error::NotAGrid
    );
    assert_eq!(
        check_grid::<u8>(&vec![0..10, 200..210, 10..55, 210..255], 100),
        Some(())
    );
}

#[test]
fn rows_are_counted_without_being_listed() {
    let rows = Rows::new(1..u64::MAX, 2).unwrap();
    assert_eq!(
        (rows.len(), rows.iter().next_back()),
        (1 << 63, Some(Interval::new(0, 1)))
    );
}

#[test]
fn bad_arguments_are_named() {
    use Error::{Negative, Reversed, Zero};
    let (good, reversed, negative) = (
        Interval::new(0, 2),
        Interval::new(2, 1),
        Interval::new(-2, -1),
    );
    for (found, expected) in [
        (Rows::new(good, 0).err(), Zero(Argument::Width)),
        (Rows::new(good, -4).err(), Negative(Argument::Width)),
        (Rows::new(reversed, 4).err(), Reversed(Argument::Interval)),
        (Rows::new(negative, 4).err(), Negative(Argument::Interval)),
        (Row::new(good, 0).err(), Zero(Argument::Width)),
        (Row::new(reversed, 4).err(), Reversed(Argument::Interval)),
        (Row::new(negative, 4).err(), Negative(Argument::Interval)),
        (Grid::new(&[good], 0).err(), Zero(Argument::Width)),
        (
            Grid::new(&[good, reversed], 4).err(),
            Reversed(Argument::Region),
        ),
        (Grid::new(&[negative], 4).err(), Negative(Argument::Region)),
        (
            all_grids([&[Interval::new(0, 9)], &[negative]], 4).err(),
            Negative(Argument::Region),
        ),
        (all_grids([&[good]; 0], 0).err(), Zero(Argument::Width)),
    ] {
        assert_eq!(found, Some(expected));
    }
}
