//! Sums, differences, products, means and softmax.

use alloc::vec;
use alloc::vec::Vec;

use super::exponential::exponential;
use super::recipe::{
    EACH_ROW, Recipe, Refusal, Task, fixed, require, shapes_agree, step_shape, strides,
};
use crate::kernels::{HEADROOM, requantize};
use crate::program::Operator;
use crate::tflite::operator::axis_index;
use crate::tflite::schema::Code;

pub(super) fn binary(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (a, b, y) = (task.input(0)?, task.input(1)?, task.output()?);
    let (first, second, out) = (task.int8(a)?, task.int8(b)?, task.int8(y)?);
    let [first, second, last] = [first, second, out].map(|scale| f64::from(scale.step));
    let common = 2.0 * first.max(second);
    let sum = [
        first / common,
        second / common,
        common / (f64::from(1 << HEADROOM) * last),
    ];
    let (operator, factors) = match task.operator.code {
        Code::ADD => (Operator::Add, sum),
        Code::SUB => (Operator::Sub, sum),
        _ => (Operator::Mul, [0.0, 0.0, first * second / last]),
    };
    let overflows = operator != Operator::Mul && factors[2] >= 1.0;
    require(!overflows, "with scales too far apart")?;

    let (shape, axis) = (&task.tensor(y).shape, task.stepped_axis(y));
    let (mut inputs, mut steps) = (Vec::new(), Vec::new());
    for x in [a, b] {
        let own = &task.tensor(x).shape;
        shapes_agree(own.len() <= shape.len())?;
        let own = [&vec![1; shape.len() - own.len()], &own[..]].concat();
        shapes_agree((own.iter().zip(shape)).all(|(&len, &full)| len == 1 || len == full))?;
        let rows = axis.map_or(1, |axis| own[axis]);
        inputs.push(task.view(x, rows, (rows > 1).then_some(EACH_ROW)));
        let broadcast = |(stride, &len): (usize, _)| if len == 1 { 0 } else { stride };
        let own_strides = strides(&own, 1).into_iter().zip(&own);
        steps.push(own_strides.map(broadcast).collect::<Vec<_>>());
    }
    let output = task.view(y, task.rows[1], None);
    let mut recipe = Recipe::new(operator, task.kind, inputs, output);
    recipe.bounds = task.bounds(out)?;
    for factor in factors {
        recipe.words(<[i32; 2]>::from(fixed(factor)?));
    }
    let lengths = step_shape(shape, axis).into_iter().enumerate();
    recipe.loops(lengths.map(|(at, len)| [len, steps[0][at], steps[1][at]]));
    Ok(recipe)
}

pub(super) fn mean(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let (from, to, shape) = (task.int8(x)?, task.int8(y)?, &task.tensor(x).shape);
    let mut summed = vec![false; shape.len()];
    for axis in task.integers(1)? {
        summed[axis_index(axis, shape.len()).ok_or("over an axis that it lacks")?] = true;
    }
    let axes = |are_summed| {
        (0..shape.len())
            .filter(|&at| summed[at] == are_summed)
            .collect()
    };
    let (kept, summed): (Vec<_>, Vec<_>) = (axes(false), axes(true));
    let terms: usize = summed.iter().map(|&at| shape[at]).product();
    shapes_agree(task.tensor(y).elements() * terms == task.tensor(x).elements())?;
    require(terms < 1 << 23, "over more than 8 million elements")?;

    // The division by `terms` goes into the multiplier, which first gains the bits that it would lose.
    let (multiplier, shift) = fixed(f64::from(from.step) / f64::from(to.step))?;
    let gain = (terms.ilog2() as i32).min(31 + shift);
    let multiplier = (i64::from(multiplier) << gain) / terms as i64;

    let mut recipe = task.row_for_row(Operator::Mean)?;
    recipe.words([multiplier as i32, shift - gain, -from.zero * terms as i32]);
    let (lengths, strides) = (step_shape(shape, task.stepped_axis(x)), strides(shape, 1));
    for axes in [kept, summed] {
        recipe.loops(axes.into_iter().map(|at| [lengths[at], strides[at], 0]));
    }
    Ok(recipe)
}

pub(super) fn softmax(task: &Task<'_>) -> Result<Recipe, Refusal> {
    /// A difference from the greatest input has 5 integer bits.
    const ONE: f64 = (1 << 26) as f64;
    let (x, y) = task.ends()?;
    let (from, to) = (task.int8(x)?, task.int8(y)?);
    shapes_agree(task.tensor(x).shape == task.tensor(y).shape)?;
    let is_usual = (to.step, to.zero) == (1.0 / 256.0, -128);
    require(is_usual, "with an output that does not run from 0 to 1")?;
    let beta = f64::from(task.operator.settings.factor);
    require(beta >= 0.0, "with a negative beta")?;

    let factor = (beta * f64::from(from.step) * ONE).min(i32::MAX.into());
    let (multiplier, shift) = fixed(factor / 2.0).map(|(m, shift)| (m, shift + 1))?;
    let radius = (31.0 * ONE / 2f64.powi(shift)) as i32;
    let mut recipe = task.row_for_row(Operator::Softmax)?;
    recipe.words([multiplier, shift, -radius]);
    let entry = |below: i32| exponential(requantize(-below, multiplier, shift), 5);
    recipe.words((0..=radius.min(255)).map(entry));
    Ok(recipe)
}
