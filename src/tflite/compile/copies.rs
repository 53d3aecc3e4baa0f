//! Operators that only move bytes.

use alloc::vec;
use alloc::vec::Vec;

use super::recipe::{
    Recipe, Refusal, Task, element_type, require, shapes_agree, step_shape, strides,
};
use super::sliding::Images;
use crate::graph::Graph;
use crate::program::Operator;
use crate::tflite::operator::axis_index;
use crate::tflite::schema::Type;

/// The bytes of an element, which the two tensors must agree on.
fn element_bytes(task: &Task<'_>, x: usize, y: usize) -> Result<usize, Refusal> {
    let (from, to) = (element_type(task.tensor(x))?, element_type(task.tensor(y))?);
    require(from == to, "between different types")?;
    Ok(from.bytes())
}

/// A layer that copies each input to a corner of its own in the output, which is first filled.
fn boxes(
    task: &Task<'_>,
    operator: Operator,
    fill: u8,
    corners: &[(usize, Vec<usize>)],
) -> Result<Recipe, Refusal> {
    let y = task.output()?;
    let (shape, axis) = (&task.tensor(y).shape, task.stepped_axis(y));
    let output = task.view(y, task.rows[1], None);
    let mut recipe = Recipe::new(operator, task.kind, Vec::new(), output);
    recipe.words([fill.into()]);
    for (x, corner) in corners {
        let (own, element) = (&task.tensor(*x).shape, element_bytes(task, *x, y)?);
        let window = axis.map(|axis| [1, 1, corner[axis], 1]);
        let rows = axis.map_or(1, |axis| own[axis]);
        recipe.inputs.push(task.view(*x, rows, window));

        let (to, from) = (strides(shape, element), strides(own, element));
        let within_step = (0..shape.len()).filter(|&at| Some(at) != axis);
        recipe.words([within_step.map(|at| corner[at] * to[at]).sum::<usize>() as i32]);
        let lengths = step_shape(own, axis).into_iter().enumerate();
        let loops = lengths.map(|(at, len)| [len, to[at], from[at]]);
        recipe.loops(loops.chain([[element, 1, 1]]));
    }
    Ok(recipe)
}

pub(super) fn pad(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let (from, to, margins) = (task.tensor(x), task.tensor(y), task.integers(1)?);
    let margins: Vec<_> = margins.iter().map(|&len| usize::try_from(len)).collect();
    shapes_agree(from.shape.len() == to.shape.len() && margins.len() == 2 * to.shape.len())?;
    let mut corner = Vec::new();
    for (at, margins) in margins.as_chunks().0.iter().enumerate() {
        let [Ok(before), Ok(after)] = *margins else {
            return Err("with negative padding".into());
        };
        let len = before.saturating_add(after).saturating_add(from.shape[at]);
        shapes_agree(len == to.shape[at])?;
        corner.push(before);
    }
    let fill = match task.model.input_of(task.operator, 2) {
        Some(value) => match value.constant() {
            Some(&[byte]) | Some(&[byte @ 0, 0, 0, 0]) if value.element == to.element => byte,
            _ => return Err("with a value that is not one constant byte".into()),
        },
        None if to.element == Type::FLOAT32 => 0,
        None => to.zero_points.first().map_or(0, |&zero| zero as u8),
    };
    boxes(task, Operator::Pad, fill, &[(x, corner)])
}

pub(super) fn concatenation(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (output, settings) = (task.tensor(task.output()?), &task.operator.settings);
    let axis = axis_index(settings.axis, output.shape.len()).ok_or("on an axis that it lacks")?;
    require(settings.activation == 0, "with a fused activation")?;
    let (mut corners, mut corner) = (Vec::new(), vec![0; output.shape.len()]);
    for position in 0..task.operator.inputs.len() {
        let x = task.input(position)?;
        let (input, across) = (task.tensor(x), Some(axis));
        shapes_agree(step_shape(&input.shape, across) == step_shape(&output.shape, across))?;
        let is_alike = input.quantization() == output.quantization();
        require(is_alike, "of tensors with different scales")?;
        corners.push((x, corner.clone()));
        corner[axis] += input.shape[axis];
    }
    shapes_agree(corner[axis] == output.shape[axis])?;
    boxes(task, Operator::Concatenation, 0, &corners)
}

pub(super) fn transpose(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let (own, shape) = (&task.tensor(x).shape, &task.tensor(y).shape);
    let order = task.integers(1)?.into_iter();
    let order: Vec<_> = order.map_while(|at| axis_index(at, own.len())).collect();
    shapes_agree(order.len() == own.len() && (0..own.len()).all(|at| order.contains(&at)))?;
    shapes_agree(order.iter().map(|&at| &own[at]).eq(shape))?;

    let from = strides(own, 1);
    let lengths = step_shape(shape, task.stepped_axis(y));
    gather(
        task,
        (0..shape.len()).map(|at| [lengths[at], from[order[at]]]),
    )
}

/// This is how Keras spells `UpSampling2D`.
pub(super) fn tile(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    task.integers(1)?;
    shapes_agree(task.operator.understood)?;
    let (own, shape) = (&task.tensor(x).shape, &task.tensor(y).shape);
    let (lengths, from) = (step_shape(own, task.stepped_axis(x)), strides(own, 1));
    let repeated = |at: usize| [[shape[at] / own[at], 0], [lengths[at], from[at]]];
    gather(task, (0..own.len()).flat_map(repeated))
}

/// A layer that writes its output in order. Each loop is a length and a stride in the input's elements.
fn gather(task: &Task<'_>, loops: impl Iterator<Item = [usize; 2]>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let element = element_bytes(task, x, y)?;
    let (lengths, from): (Vec<_>, Vec<_>) = loops.map(|[len, by]| (len, by * element)).unzip();
    let to = strides(&lengths, element);
    let mut recipe = task.row_for_row(Operator::Transpose)?;
    recipe.words([0, 0]);
    let loops = (0..lengths.len()).map(|at| [lengths[at], to[at], from[at]]);
    recipe.loops(loops.chain([[element, 1, 1]]));
    Ok(recipe)
}

pub(super) fn reshape(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    element_bytes(task, x, y)?;
    shapes_agree(task.tensor(x).elements() == task.tensor(y).elements())?;
    task.row_for_row(Operator::Reshape)
}

pub(super) fn resize(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let images = Images::of(task)?;
    element_bytes(task, images.input.tensor, images.output.tensor)?;
    let (from, to) = (images.input.shape, images.output.shape);
    shapes_agree(from[2] == to[2])?;
    let is_modest = to[0].max(to[1]) <= Graph::MAX_ROWS as usize;
    require(is_modest, "to a side of over a million pixels")?;
    let mut recipe = images.recipe(Operator::Resize, task.kind, task.even_window());

    // The interpreter finds the nearest pixel in `f32`.
    let settings = &task.operator.settings;
    let centre = if settings.half_pixel_centers {
        0.5
    } else {
        0.0
    };
    for (from, to) in [(from[0], to[0]), (from[1], to[1])] {
        let corners = usize::from(settings.align_corners && to > 1);
        let ratio = (from - corners) as f32 / (to - corners) as f32;
        recipe.words((0..to).map(|at| {
            let place = (at as f32 + centre) * ratio;
            let nearest = match settings.align_corners {
                true => place.round(),
                false => place,
            };
            (nearest as i32).min(from as i32 - 1)
        }));
    }
    Ok(recipe)
}
