use core::hint::black_box;

use tileplan::matrix::{Grid, Row, Rows};
use tileplan::{Error, Int, Interval};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let width = black_box(8u32);
    tour.value("Row", Row::new(12..16, width)?);
    tour.intervals("Rows", Rows::new(57..76, width)?)?;
    let region = [8..10, 16..18, 10..13, 18..21].map(Interval::from);
    let grid = Grid::new(&region, width)?;
    tour.value("Grid's rectangle", grid.rectangle());
    tour.plan("Grid", grid)
}

pub fn sweep<T: Int>(_: &mut Sweep<T>) {}
