//! A residual block and its mean, small enough to plan in a micro:bit's RAM.

use tileplan::Int;
use tileplan::graph::{Layer, Read, Slide};

const SAME_3: Slide = Slide::new(3).before(1);
pub const INPUTS: &[usize] = &[0];
pub const OUTPUTS: &[usize] = &[3];

pub fn layers<T: Int>(sums: T) -> [Layer<'static, T>; 3] {
    [
        Layer::rows(const { &[Read::rows(0, SAME_3)] }, &[1]),
        Layer::rows(const { &[Read::each_row(0), Read::rows(1, SAME_3)] }, &[2]),
        Layer::fold(const { &[Read::each_row(2)] }, &[3])
            .scratch(sums)
            .whole_scratch(T::zero()),
    ]
}
