use core::array::from_fn;

use tileplan::matrix::{Grid, Row, Rows};
use tileplan::prelude::*;
use tileplan::{Error, Interval};

pub struct Input<'a> {
    width: u32,
    in_one_row: Interval<u32>,
    tile: Interval<u32>,
    grid: &'a [Interval<u32>],
}

pub struct Buffers<'a> {
    intervals: &'a mut [Interval<u32>],
    numbers: &'a mut [u32],
}

probes! { |input, out|
    rows "Rows" ("{} elements, width {}", input.tile.len(), input.width) =>
        Rows::new(input.tile, input.width)?.write_to(out.intervals)?.len();
    grid "Grid" ("{} intervals", input.grid.len()) =>
        Grid::new(input.grid, input.width)?.write_to(out.numbers)?.len();
    row "Row" ("{} elements, width {}", input.in_one_row.len(), input.width) => {
        let row = Row::new(input.in_one_row, input.width)?;
        (row.index ^ row.columns.start ^ row.columns.end) as usize
    };
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let width = 8;
    let grid: [[[_; 8]; SCALE]; 2] = from_fn(|column| {
        from_fn(|block| {
            from_fn(|row| {
                let start = (block * 8 + row) as u32 * width + column as u32 * 4;
                Interval::new(start, start + 4)
            })
        })
    });
    measure(
        &Input {
            width,
            in_one_row: Interval::new(17, 22),
            tile: Interval::new(5, 5 + 64 * SCALE as u32),
            grid: grid.as_flattened().as_flattened(),
        },
        &mut Buffers {
            intervals: [[Interval::default(); 256]; SCALE].as_flattened_mut(),
            numbers: [[0; 16]; SCALE].as_flattened_mut(),
        },
    );
    Ok(())
}
