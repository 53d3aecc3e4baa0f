use tileplan::matrix::{Grid, Row, Rows, all_grids};
use tileplan::regions::Region;
use tileplan::{Int, Interval, Intervals};

use super::families::{lists, plan, value};
use crate::link::keep;

pub fn link_untyped() {}

pub fn link<T: Int>() {
    keep![
        |interval: Interval<T>, width| Row::new(interval, width),
        |interval: Interval<T>, width| Rows::new(interval, width),
        Rows::<T>::first_row,
    ];
    lists![Rows<T>];
    value::<Rows<T>>();
    plan::<Rows<T>, Interval<T>>();
    grid::<T, &[Interval<T>]>();
    grid::<T, Region<T>>();
}

fn grid<T: Int, R: Intervals<T>>() {
    keep![
        Grid::<T, R>::new,
        Grid::<T, R>::height,
        Grid::<T, R>::rectangle,
        |regions: &[R], width| all_grids(regions.iter().copied(), width),
    ];
    lists![Grid<T, R>];
    plan::<Grid<T, R>, T>();
}
