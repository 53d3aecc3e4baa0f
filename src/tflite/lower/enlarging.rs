//! Windows of operators that make several rows from each. The resizes find their rows in `f32`, so
//! every row is tried.

use crate::graph::{Graph, Slide};
use crate::tflite::operator::{Settings, Sweep};

pub(super) fn nearest(settings: &Settings, from: usize, to: usize) -> Option<Slide> {
    let slide = covering(to / from, to, |row| {
        let place = place(settings, from, to, row);
        let nearest = if settings.align_corners {
            place.round()
        } else {
            place
        };
        [(nearest as i64).min(from as i64 - 1); 2]
    })?;
    (slide.span() == 1 && to.is_multiple_of(from)).then_some(slide)
}

pub(super) fn bilinear(settings: &Settings, from: usize, to: usize) -> Option<Slide> {
    const WIDEST: usize = 4;
    let corner = usize::from(settings.align_corners);
    let slide = covering((to - corner) / (from - corner), to, |row| {
        let centre = if settings.half_pixel_centers {
            0.5
        } else {
            0.0
        };
        let above = (place(settings, from, to, row) - centre).floor() as i64;
        [above, above + 1]
    })?;
    (slide.span() <= WIDEST).then_some(slide)
}

/// `sweep` is that of the convolution from the output back to the input.
pub(super) fn transposed(sweep: Sweep, to: usize) -> Option<Slide> {
    let [before, span, stride] = [sweep.before, sweep.span, sweep.stride].map(|n| n as i64);
    covering(sweep.stride, to, |row| {
        let reach = row as i64 + before;
        [(reach - span).div_euclid(stride) + 1, reach / stride]
    })
}

fn place(settings: &Settings, from: usize, to: usize, row: usize) -> f32 {
    let corner = usize::from(settings.align_corners);
    let centre = if settings.half_pixel_centers {
        0.5
    } else {
        0.0
    };
    (row as f32 + centre) * ((from - corner) as f32 / (to - corner) as f32)
}

/// The narrowest window that moves every `repeat` rows, and holds the first and the last row that
/// each of `rows` needs.
fn covering(repeat: usize, rows: usize, needs: impl Fn(usize) -> [i64; 2]) -> Option<Slide> {
    (repeat > 0 && rows <= Graph::MAX_ROWS as usize).then_some(())?;
    let (mut above, mut below) = (0, 0);
    for row in 0..rows {
        let ([first, last], moves) = (needs(row), (row / repeat) as i64);
        (above, below) = (above.max(moves - first), below.max(last - moves));
    }
    let span = u32::try_from(above + below + 1).ok()?;
    Some((Slide::new(span as usize).before(above as usize)).repeat(repeat))
}
