//! Flat intervals read as rows and grids of a row-major matrix.

mod grid;
mod rows;

pub use grid::{Grid, Rectangle, all_grids};
pub use rows::{Row, Rows};
