use core::hint::black_box;

use tileplan::checkpoint::{Chain, LeastPeak};
use tileplan::{Error, Int, Interval, Word, heapless};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let interval = black_box(Interval::new(3u32, 9));
    tour.value("Interval, scaled", interval.scale(4)?.cast::<u8>()?);
    let planner = LeastPeak::new(Chain::new(black_box(&[3u32, 1, 3]))?);
    tour.intervals(
        "a heapless arena",
        planner.solve(heapless::Vec::<Word, 32>::new())?,
    )
}

pub fn sweep<T: Int>(_: &mut Sweep<T>) {}
