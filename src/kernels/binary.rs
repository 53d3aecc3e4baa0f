//! Sums, differences and products of two tensors, with broadcasting.

use super::loops::Loops;
use super::requantize::requantize;
use super::shared::{bounded, given, is_int8, is_shift, leading, signed, source, written};
use crate::program::{Buffers, Kind, Layer, Operator, Routine, Step};

/// Adds two `i8` tensors, with broadcasting.
pub const ADD: Routine = Routine::new(Operator::Add, accepts, add);
/// Subtracts one `i8` tensor from another, with broadcasting.
pub const SUB: Routine = Routine::new(Operator::Sub, accepts, add);
/// Multiplies two `i8` tensors, with broadcasting.
pub const MUL: Routine = Routine::new(Operator::Mul, accepts, multiply);

/// The bits that terms gain before they are brought to one scale.
pub(crate) const HEADROOM: u32 = 20;

fn accepts(layer: &Layer<'_>) -> bool {
    let fits = || {
        let ([_, first, _, second, _, last], rest) = leading(layer)?;
        let (turns, [reach_first, reach_second]) = Loops::split(rest)?.0.extent();
        let inside = reach_first < given(layer, 0)? && reach_second < given(layer, 1)?;
        Some(inside && turns == written(layer) && [first, second, last].into_iter().all(is_shift))
    };
    is_int8(layer, 2) && layer.kind() != Kind::Fold && fits() == Some(true)
}

fn add(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let Some(([first, first_shift, second, second_shift], _)) = leading(step.layer()) else {
        return;
    };
    let subtracts = step.layer().operator() == Operator::Sub;
    let sign = if subtracts { -1 } else { 1 };
    combine(step, buffers, |a, b| {
        let a = requantize(a << HEADROOM, first, first_shift);
        let b = requantize(b << HEADROOM, second, second_shift);
        a.wrapping_add(b.wrapping_mul(sign))
    });
}

fn multiply(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    combine(step, buffers, i32::wrapping_mul);
}

/// `raw` takes two inputs less their zero points, and gives the output before it is rescaled.
fn combine(
    step: &Step<'_>,
    buffers: &mut Buffers<'_>,
    raw: impl Fn(i32, i32) -> i32,
) -> Option<()> {
    let layer = step.layer();
    let ([.., multiplier, shift], rest) = leading::<6>(layer)?;
    let (loops, _) = Loops::split(rest)?;
    let (first, second) = (source(step, buffers, 0), source(step, buffers, 1));
    let zero_of = |input| layer.input_unchecked(input).zero_point();
    let (first_zero, second_zero) = (zero_of(0), zero_of(1));
    let (zero, bounds) = (layer.output().zero_point(), layer.bounds());
    let runs = buffers.output.chunks_mut(loops.inner.len.max(1));
    for (run, outputs) in (0..loops.runs).zip(runs) {
        let [mut i, mut j] = loops.start(run);
        for output in outputs {
            let a = signed(*first.get(i)?).wrapping_sub(first_zero);
            let b = signed(*second.get(j)?).wrapping_sub(second_zero);
            let value = requantize(raw(a, b), multiplier, shift);
            *output = bounded(value.wrapping_add(zero), bounds);
            [i, j] = loops.inner.advance([i, j], 1);
        }
    }
    Some(())
}
