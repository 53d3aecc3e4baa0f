//! Sums, differences and products of two tensors, with broadcasting.

use super::loops::Loops;
use super::requantize::requantize;
use super::shared::{bounded, given, is_int8, leading, signed, source, written};
use crate::program::{Buffers, Kind, Layer, Operator, Routine, Step};

/// Adds two `i8` tensors, with broadcasting.
pub const ADD: Routine = Routine::new(Operator::Add, accepts, run::<{ Operator::Add as u8 }>);
/// Subtracts one `i8` tensor from another, with broadcasting.
pub const SUB: Routine = Routine::new(Operator::Sub, accepts, run::<{ Operator::Sub as u8 }>);
/// Multiplies two `i8` tensors, with broadcasting.
pub const MUL: Routine = Routine::new(Operator::Mul, accepts, run::<{ Operator::Mul as u8 }>);

/// The bits that terms gain before they are brought to one scale.
pub(crate) const HEADROOM: u32 = 20;

fn accepts(layer: &Layer<'_>) -> bool {
    let fits = || {
        let ([_, first, _, second, _, last], rest) = leading(layer)?;
        let (turns, [reach_first, reach_second]) = Loops::split(rest)?.0.extent();
        let inside = reach_first < given(layer, 0)? && reach_second < given(layer, 1)?;
        let most = if layer.operator() == Operator::Mul {
            31
        } else {
            0
        };
        let shifts = [first, second, last]
            .iter()
            .all(|shift| (-31..=most).contains(shift));
        Some(inside && shifts && turns == written(layer))
    };
    is_int8(layer, 2) && layer.kind() != Kind::Fold && fits() == Some(true)
}

/// One of the three operands' constants.
struct Scale {
    zero: i32,
    multiplier: i32,
    shift: i32,
    /// The shift to the right. Values below 2²⁸ vanish by 30 places as they do by 31.
    places: u32,
}

impl Scale {
    fn new(zero: i32, multiplier: i32, shift: i32) -> Self {
        let places = shift.unsigned_abs().min(30);
        Self {
            zero,
            multiplier,
            shift,
            places,
        }
    }

    /// [`requantize`] in fewer instructions, for a value below 2²⁸ and a factor below 1.
    #[inline(always)]
    fn shrink(&self, value: i32) -> i32 {
        let product = i64::from(value << 1).wrapping_mul(self.multiplier.into());
        let high = (product.wrapping_add(1 << 31) >> 32) as i32;
        let halves = (high << 1)
            .wrapping_add(high >> 31)
            .wrapping_shr(self.places);
        halves.wrapping_add(1) >> 1
    }
}

/// What stays the same through a step.
struct Constants {
    scales: [Scale; 3],
    bounds: [i8; 2],
    strides: [usize; 2],
}

fn run<const OPERATOR: u8>(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let layer = step.layer();
    let Some(([a, a_shift, b, b_shift, last, last_shift], rest)) = leading(layer) else {
        return;
    };
    let Some((loops, _)) = Loops::split(rest) else {
        return;
    };
    let constants = Constants {
        scales: [
            Scale::new(layer.input_unchecked(0).zero_point(), a, a_shift),
            Scale::new(layer.input_unchecked(1).zero_point(), b, b_shift),
            Scale::new(layer.output().zero_point(), last, last_shift),
        ],
        bounds: layer.bounds(),
        strides: loops.inner.strides,
    };
    let (first, second) = (source(step, buffers, 0), source(step, buffers, 1));
    let runs = buffers.output.chunks_mut(loops.inner.len.max(1));
    for (run, outputs) in (0..loops.runs).zip(runs) {
        combine::<OPERATOR>(&constants, [first, second], loops.start(run), outputs);
    }
}

/// A function of its own, so that its loop has the registers to itself.
#[inline(never)]
fn combine<const OPERATOR: u8>(
    constants: &Constants,
    [first, second]: [&[u8]; 2],
    [mut i, mut j]: [usize; 2],
    outputs: &mut [u8],
) -> Option<()> {
    let [first_scale, second_scale, scale] = &constants.scales;
    for output in outputs {
        let a = signed(*first.get(i)?).wrapping_sub(first_scale.zero);
        let b = signed(*second.get(j)?).wrapping_sub(second_scale.zero);
        let value = if OPERATOR == Operator::Mul as u8 {
            requantize(a.wrapping_mul(b), scale.multiplier, scale.shift)
        } else {
            let (a, b) = (
                first_scale.shrink(a << HEADROOM),
                second_scale.shrink(b << HEADROOM),
            );
            let subtracts = OPERATOR == Operator::Sub as u8;
            scale.shrink(if subtracts {
                a.wrapping_sub(b)
            } else {
                a.wrapping_add(b)
            })
        };
        *output = bounded(value.wrapping_add(scale.zero), constants.bounds);
        i = i.wrapping_add(constants.strides[0]);
        j = j.wrapping_add(constants.strides[1]);
    }
    Some(())
}
