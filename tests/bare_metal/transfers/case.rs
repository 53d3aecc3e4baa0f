//! Random pairs of views, aimed at each of the controller's limits in turn.

use core::array::from_fn;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::layout::View;
use tileplan::rand_core::Rng;

const RANK: usize = 3;

#[derive(Debug)]
pub struct Case {
    pub source: View<u32, RANK>,
    pub destination: View<u32, RANK>,
    pub element_bytes: usize,
}

pub struct Dice(pub Xoshiro128PlusPlus);

impl Dice {
    pub fn below(&mut self, end: u32) -> u32 {
        self.0.next_u32() % end
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.below(chances) == 0
    }

    pub fn case(&mut self, number: u32) -> Case {
        let element_bytes = 4 * (1 + self.below(3));
        let mut shape: [u32; RANK] = from_fn(|_| 1 + self.below(12));
        let mut padding = 0;
        match number % 12 {
            // Runs past 65,535 bytes.
            0 => {
                let run = (65_540 + self.below(80_000)).div_ceil(element_bytes);
                shape = [1, 1 + self.below(3), run];
            }
            // Gaps on either side of the ends of `i16`, and well past them.
            1 | 2 => padding = (32_740 + self.below(40)) / element_bytes,
            3 => padding = (33_000 + self.below(40_000)) / element_bytes,
            // About as many rows as one descriptor can count, or more.
            4 if self.one_in(2) => shape = [1, 16_380 + self.below(8), 2],
            _ => {}
        }
        let keeps_rows = number.is_multiple_of(12) || !self.one_in(4);
        Case {
            source: self.view(shape, padding, keeps_rows, true),
            destination: self.view(shape, padding, keeps_rows, false),
            element_bytes: element_bytes as usize,
        }
    }

    /// A block of a larger tensor, perhaps with axes exchanged, reversed or broadcast.
    fn view(
        &mut self,
        shape: [u32; RANK],
        padding: u32,
        keeps_rows: bool,
        may_broadcast: bool,
    ) -> View<u32, RANK> {
        let mut order = [2, 1, 0];
        order[usize::from(keeps_rows)..].rotate_left(self.below(2) as usize);
        let (mut strides, mut offset, mut span) = ([0; RANK], self.below(9), 1);
        for axis in order {
            let is_free = axis != 2 || !keeps_rows;
            if is_free && may_broadcast && self.one_in(10) {
                continue;
            }
            if axis == order[2] && !self.one_in(3) {
                span += padding;
            }
            strides[axis] = i64::from(span);
            if is_free && self.one_in(3) {
                strides[axis] *= -1;
                offset += span * (shape[axis] - 1);
            }
            span = span * shape[axis] + self.below(2) * self.below(5);
        }
        View::from_raw(&shape, &strides, offset).expect("the view is small")
    }
}

impl Case {
    pub fn views(&self) -> [&View<u32, RANK>; 2] {
        [&self.source, &self.destination]
    }

    /// The bytes that are contiguous in both views along their last axis.
    pub fn row_bytes(&self) -> usize {
        let are_rows_whole = self.views().iter().all(|view| view.strides()[2] == 1);
        let len = if are_rows_whole {
            self.source.shape()[2]
        } else {
            1
        };
        len as usize * self.element_bytes
    }

    /// The pitch in bytes of each axis that is stepped along, in both views.
    pub fn pitches(&self) -> impl Iterator<Item = i64> {
        let axes =
            (self.views().into_iter()).flat_map(|view| view.shape().iter().zip(view.strides()));
        axes.filter(|&(&len, _)| len > 1)
            .map(|(_, stride)| stride * self.element_bytes as i64)
    }

    /// One past the destination's last byte.
    pub fn destination_end(&self) -> usize {
        let axes = self
            .destination
            .shape()
            .iter()
            .zip(self.destination.strides());
        let reach: i64 = axes
            .map(|(&len, &stride)| i64::from(len - 1) * stride.max(0))
            .sum();
        (self.destination.offset() as usize + reach as usize + 1) * self.element_bytes
    }

    /// Copies each element by its coordinates, with none of the library's planning.
    pub fn copy_plainly(&self, source: &[u8], destination: &mut [u8]) {
        let (shape, size) = (self.source.shape(), self.element_bytes);
        for x in 0..i64::from(shape[0]) {
            for y in 0..i64::from(shape[1]) {
                for z in 0..i64::from(shape[2]) {
                    let [from, to] = self.views().map(|view| {
                        let strides = view.strides();
                        let distance = x * strides[0] + y * strides[1] + z * strides[2];
                        (i64::from(view.offset()) + distance) as usize * size
                    });
                    destination[to..][..size].copy_from_slice(&source[from..][..size]);
                }
            }
        }
    }
}
