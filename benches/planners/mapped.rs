//! Tensors on tiles, for the planners of `regions`.

use tileplan::layout::View;
use tileplan::{Int, Interval};

use crate::inputs::{int, interval};

type Lists<T> = Vec<Vec<Interval<T>>>;

const TILES: usize = 1472;

/// A tensor as its sorted regions, and a mapping of it.
pub struct Mapped<T: Int> {
    /// The same tensor, if strides can describe it.
    pub view: Option<View<T, 3>>,
    pub regions: Lists<T>,
    pub mapping: Lists<T>,
}

impl<T: Int> Mapped<T> {
    /// A row-major `[a, b, inner]` buffer seen as `[b, a, inner]`, split evenly over the tiles.
    pub fn swapped(a: usize, b: usize, inner: usize) -> Self {
        let view = View::new(&[a, b, inner].map(int)).and_then(|view| view.permute(&[1, 0, 2]));
        Self {
            view: Some(view.expect("the shape fits")),
            ..Self::swapped_rows(a, b, |_| inner)
        }
    }

    /// The same, but the innermost rows have scrambled lengths from 1 to 393.
    pub fn unequal(a: usize, b: usize) -> Self {
        Self::swapped_rows(a, b, |row| {
            let scrambled = (row as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            1 + scrambled as usize % 393
        })
    }

    fn swapped_rows(a: usize, b: usize, len_of_row: impl Fn(usize) -> usize) -> Self {
        let mut starts = vec![0];
        for row in 0..a * b {
            starts.push(starts[row] + len_of_row(row));
        }
        let rows = (0..a).flat_map(|i| (0..b).map(move |j| j * a + i));
        let tile_start = |tile: usize| tile * starts[a * b] / TILES;
        Self {
            view: None,
            regions: vec![
                rows.map(|row| interval(starts[row], starts[row + 1]))
                    .collect(),
            ],
            mapping: (0..TILES)
                .map(|tile| vec![interval(tile_start(tile), tile_start(tile + 1))])
                .collect(),
        }
    }

    /// A contiguous tensor, dealt round the tiles 16 elements at a time.
    pub fn scattered(pieces: usize) -> Self {
        let of_tile = |tile: usize| {
            (tile..pieces)
                .step_by(TILES)
                .map(|piece| interval(piece * 16, piece * 16 + 16))
                .collect()
        };
        Self {
            view: Some(View::new(&[int(pieces * 16)]).expect("the shape fits")),
            regions: vec![vec![interval(0, pieces * 16)]],
            mapping: (0..TILES).map(of_tile).collect(),
        }
    }

    pub fn elements(&self) -> T {
        let ends = self.mapping.iter().flatten().map(|interval| interval.end);
        ends.max().expect("there are tiles")
    }

    pub fn baseline_cases() -> [(&'static str, Self); 5] {
        [
            ("regions_transpose", Self::swapped(512, 512, 1)),
            ("regions_heads", Self::swapped(4096, 16, 64)),
            ("regions_ragged", Self::swapped(4096, 16, 197)),
            ("regions_unequal", Self::unequal(4096, 16)),
            ("regions_scattered", Self::scattered(100_000)),
        ]
    }
}
