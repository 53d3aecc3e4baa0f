//! Flat intervals as rows and grids.

use tileplan::matrix::{Grid, Row, Rows, all_grids};

use crate::pointer::{Twin, give, list, list_mut, output, write_all, write_plan};
use crate::regions::{Checked, tileplan_intervals};
use crate::split::tileplan_interval;
use crate::status::{status, tileplan_status};

/// Writes the columns that `interval` covers in each row of a matrix of `width` columns, from
/// `first_row` on. That is 0 for an empty interval.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `first_row` and
/// `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_rows(
    interval: tileplan_interval,
    width: usize,
    first_row: *mut usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let (rows, first_row) = (Rows::new(interval, width)?, output!(first_row));
        let len = write_plan(&rows, list_mut!(table, capacity))?;
        *first_row = rows.first_row().unwrap_or(0);
        Ok(len)
    })
}

/// Gives the row and the columns of an interval that lies within one row.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `row` and `columns`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_row(
    interval: tileplan_interval,
    width: usize,
    row: *mut usize,
    columns: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        let (found, row, columns) = (Row::new(interval, width)?, output!(row), output!(columns));
        *row = found.index;
        give(columns, found.columns)
    })
}

/// Writes the width of each column of a region that is a grid, and gives their `height`. In a grid,
/// each interval is within one row and not empty, and every column lists the same rows.
///
/// Keeps no pointer. `region` and `table` may be null if empty. Threads may share `region`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_grid(
    region: *const tileplan_interval,
    intervals: usize,
    width: usize,
    height: *mut usize,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let grid = Grid::new(Twin::as_rust(list!(region, intervals)), width)?;
        let height = output!(height);
        let len = write_all(grid.iter(), list_mut!(table, capacity))?;
        *height = grid.height();
        Ok(len)
    })
}

/// Says whether every one of `regions` is a grid.
///
/// Keeps no pointer. `regions` may be null if empty. Threads may share `regions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_all_grids(
    regions: *const tileplan_intervals,
    region_count: usize,
    width: usize,
    are_grids: *mut bool,
) -> tileplan_status {
    status(|| {
        let regions = Checked::all(list!(regions, region_count), "regions[i].intervals")?;
        give(output!(are_grids), all_grids(regions, width)?)
    })
}
