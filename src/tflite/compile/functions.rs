//! Functions of one element. A byte has only 256 values, so all but those of floats become a table.

use alloc::boxed::Box;

use super::exponential::exponential;
use super::recipe::{Recipe, Refusal, Scale, Task, fixed, require, scale, shapes_agree};
use crate::kernels::{doubled_reciprocal, requantize, rounding_shift};
use crate::program::Operator;
use crate::tflite::schema::{Code, Type};

/// From an input less its zero point, to an output that may lie outside its type.
type Function = Box<dyn Fn(i32) -> i32>;

fn elementwise(task: &Task<'_>, operator: Operator) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    shapes_agree(task.tensor(x).elements() == task.tensor(y).elements())?;
    task.row_for_row(operator)
}

fn table(task: &Task<'_>, function: &Function) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let least = |tensor| match task.tensor(tensor).element {
        Type::UINT8 => 0,
        _ => -128,
    };
    let zero = scale(task.tensor(x))?.zero;
    let entry = |byte: i32| {
        let input = (byte - least(x)) % 256 + least(x);
        function(input - zero).clamp(least(y), least(y) + 255) as u8
    };
    let mut recipe = elementwise(task, Operator::Table)?;
    recipe.parameters = (0..256).map(entry).collect();
    Ok(recipe)
}

pub(super) fn conversion(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let (from, to) = (task.tensor(x), task.tensor(y));
    let (operator, integers) = match (from.element, to.element) {
        (Type::FLOAT32, _) => (Operator::Quantize, to),
        (_, Type::FLOAT32) => (Operator::Dequantize, from),
        _ => {
            let (from, to) = (scale(from)?, scale(to)?);
            let factor = f64::from(from.step) / f64::from(to.step);
            return table(task, &linear(factor, to.zero)?);
        }
    };
    let mut recipe = elementwise(task, operator)?;
    recipe.words([scale(integers)?.step.to_bits() as i32]);
    Ok(recipe)
}

pub(super) fn activation(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let (from, to) = (task.int8(x)?, task.int8(y)?);
    let function: Function = match task.operator.code {
        Code::LOGISTIC => {
            require(to.zero == -128, "with an output that does not start at 0")?;
            saturating(from, logistic)?
        }
        Code::TANH => saturating(from, tanh)?,
        Code::HARD_SWISH => hard_swish(from, to)?,
        Code::LEAKY_RELU => {
            let slope = from.step * task.operator.settings.factor / to.step;
            let above = linear((from.step / to.step).into(), to.zero)?;
            let (below, sign) = (linear(slope.abs().into(), 0)?, slope.signum() as i32);
            Box::new(move |x| match x {
                0.. => above(x),
                _ => below(x).wrapping_mul(sign).wrapping_add(to.zero),
            })
        }
        Code::RELU => {
            let above = linear((from.step / to.step).into(), to.zero)?;
            Box::new(move |x| above(x).max(to.zero))
        }
        // The interpreter does not rescale here.
        _ => Box::new(move |x| (x.max(0) + from.zero).min(from.quantize(6.0).into())),
    };
    table(task, &function)
}

fn linear(factor: f64, zero: i32) -> Result<Function, Refusal> {
    let (multiplier, shift) = fixed(factor)?;
    Ok(Box::new(move |x| {
        requantize(x, multiplier, shift).wrapping_add(zero)
    }))
}

/// `curve` takes a number with 4 integer bits. Beyond those, the output is the least or the greatest.
fn saturating(input: Scale, curve: fn(i32) -> i32) -> Result<Function, Refusal> {
    const FRACTION_BITS: i32 = 27;
    let (multiplier, shift) = fixed(input.step)?;
    let radius = (15.0 / 2f64.powi(shift)) as i32;
    Ok(Box::new(move |x| match x {
        _ if x <= -radius => i32::MIN,
        _ if x >= radius => i32::MAX,
        _ => curve(requantize(x, multiplier, shift + FRACTION_BITS)),
    }))
}

/// `1 / (1 + exp(−x))`, in 256ths from −128.
fn logistic(x: i32) -> i32 {
    let upper = doubled_reciprocal(exponential(-x.abs(), 4)).saturating_mul(2);
    let value = match x {
        0 => 1 << 30,
        1.. => upper,
        _ => i32::MAX - upper,
    };
    rounding_shift(value, 23) - 128
}

/// `2 / (1 + exp(−2x)) − 1`, in 128ths. One more integer bit is what doubles `x`.
fn tanh(x: i32) -> i32 {
    let upper = (doubled_reciprocal(exponential(-x.abs(), 5)) - (1 << 29)).saturating_mul(4);
    rounding_shift(upper * x.signum(), 24)
}

/// `x × gate`, where the gate rises from 0 at −3 to 1 at 3. The interpreter does this in 16 bits.
fn hard_swish(input: Scale, output: Scale) -> Result<Function, Refusal> {
    let short = |(multiplier, shift): (i32, i32)| (multiplier.saturating_add(1 << 15) >> 16, shift);
    let times = |a: i32, b: i32| (a * b + (1 << 14)) >> 15;
    let raise = |value: i32, places: i32| (i64::from(value) << places).clamp(-32768, 32767) as i32;

    let fine_step = input.step / 128.0;
    let (to_output, output_shift) = short(fixed(fine_step / output.step)?);
    let (to_gate, gate_shift) = short(fixed(fine_step / (3.0 / 32768.0))?);
    require(output_shift <= 0, "with scales too far apart")?;
    Ok(Box::new(move |x| {
        let fine = x * 128;
        let gate = match gate_shift {
            1.. => raise(times(raise(fine, gate_shift - 1), to_gate), 1),
            _ => rounding_shift(times(fine, to_gate), gate_shift.unsigned_abs()),
        };
        let gated = (gate + 32768) / 2 * times(fine, to_output) / 32768;
        rounding_shift(gated, output_shift.unsigned_abs()) + output.zero
    }))
}
