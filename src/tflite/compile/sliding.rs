//! Convolutions, pools and dense layers.

use alloc::vec;
use alloc::vec::Vec;

use super::conv::{self, Packed, Unpacked};
use super::recipe::{EACH_ROW, Recipe, Refusal, Task, View, Window, fixed, require, shapes_agree};
use crate::program::{Filter, Kind, Operator};
use crate::tflite::schema::{Code, Type};

/// The input and the output of an operator on a batch of images.
pub(super) struct Images {
    pub input: View,
    pub output: View,
    count: usize,
    /// The images are one row high, and the plan streams their columns, so those become the rows.
    is_turned: bool,
}

impl Images {
    pub fn of(task: &Task<'_>) -> Result<Self, Refusal> {
        let (x, y) = task.ends()?;
        let (from, to) = (&task.tensor(x).shape, &task.tensor(y).shape);
        shapes_agree(from.len() == 4 && to.len() == 4 && from[0] == to[0])?;
        // Each image of a batch becomes a layer of the program.
        require(from[0] <= 1024, "on a batch above 1,024")?;
        let is_turned = task.stepped_axis(x) == Some(2);
        let view = |tensor, shape: &[usize]| {
            let [rows, columns] = turn([shape[1], shape[2]], is_turned);
            let (shape, window) = ([rows, columns, shape[3]], None);
            View {
                tensor,
                shape,
                window,
            }
        };
        Ok(Self {
            input: view(x, from),
            output: view(y, to),
            count: from[0],
            is_turned,
        })
    }

    pub fn recipe(&self, operator: Operator, kind: Kind, window: Option<Window>) -> Recipe {
        let input = View {
            window,
            ..self.input
        };
        let mut recipe = Recipe::new(operator, kind, vec![input], self.output);
        recipe.images = self.count;
        recipe
    }

    /// The layer of an `i8` operator whose taps slide over the images.
    fn sliding(&self, task: &Task<'_>, operator: Operator) -> Result<Recipe, Refusal> {
        let sweeps = task.model.sweeps(task.operator);
        let [down, across] = turn(sweeps.ok_or("with an invalid window")?, self.is_turned);
        shapes_agree(self.output.shape[..2] == [down.steps, across.steps])?;
        let window = match task.kind {
            Kind::Rows => Some([down.span, down.stride, down.before, 1]),
            Kind::Fold => Some(EACH_ROW),
            Kind::Whole => None,
        };
        let mut recipe = self.recipe(operator, task.kind, window);
        recipe.filter = Filter {
            size: [down.taps, across.taps],
            stride: [down.stride, across.stride],
            dilation: [down.dilation, across.dilation],
            padding: [down.before, across.before],
        };
        task.int8(self.input.tensor)?;
        recipe.bounds = task.bounds(task.int8(self.output.tensor)?)?;
        Ok(recipe)
    }
}

fn turn<T>([down, across]: [T; 2], is_turned: bool) -> [T; 2] {
    match is_turned {
        true => [across, down],
        false => [down, across],
    }
}

pub(super) fn pool(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let images = Images::of(task)?;
    shapes_agree(images.input.shape[2] == images.output.shape[2])?;
    match task.operator.code {
        Code::MAX_POOL_2D => images.sliding(task, Operator::MaxPool),
        _ => images.sliding(task, Operator::AveragePool),
    }
}

/// `REDUCE_MAX`, which is how Keras spells a global max pool, as a pool over the reduced axes.
pub(super) fn maximum(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    require(task.int8(x)? == task.int8(y)?, "between different scales")?;
    task.integers(1)?;
    let reduced = task.model.reduced_axes(task.operator);
    let reduced = reduced.ok_or("over an axis that it lacks")?;
    // The elements before, in and after the reduced axes.
    let [mut outer, mut taps, mut channels] = [1; 3];
    for (at, &len) in task.tensor(x).shape.iter().enumerate() {
        if reduced >> at & 1 == 1 && len > 1 {
            require(channels == 1, "over axes that are not neighbours")?;
            taps *= len;
        } else if taps == 1 {
            outer *= len;
        } else {
            channels *= len;
        }
    }
    shapes_agree(task.tensor(y).elements() == outer * channels)?;

    let mut recipe = task.row_for_row(Operator::MaxPool)?;
    let [from, to] = task.rows;
    let size = [from / to, taps * to / from];
    recipe.inputs[0].shape = [from, outer * taps / from, channels];
    recipe.output.shape = [to, outer / to, channels];
    (recipe.filter.size, recipe.filter.stride) = (size, size);
    Ok(recipe)
}

pub(super) fn convolution(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let images = Images::of(task)?;
    let is_depthwise = task.operator.code == Code::DEPTHWISE_CONV_2D;
    let operator = match is_depthwise {
        true => Operator::Depthwise,
        false => Operator::Conv,
    };
    let mut recipe = images.sliding(task, operator)?;
    let ([.., inputs], [_, columns, outputs]) = (images.input.shape, images.output.shape);
    let (mut weights, shape) = Weighted::of(task, outputs)?;
    let (groups, expected) = match is_depthwise {
        true => (inputs, [1, outputs]),
        false => (inputs / shape[3], [outputs, shape[3]]),
    };
    shapes_agree([shape[0], shape[3]] == expected && outputs.is_multiple_of(groups))?;
    shapes_agree(is_depthwise || groups * shape[3] == inputs)?;
    if images.is_turned {
        weights.values = turned(&weights.values, shape);
    }
    let filter = recipe.filter;
    weights.store(task, &mut recipe, groups, |weights| match is_depthwise {
        true => conv::depthwise(weights, &filter, inputs, columns),
        false => conv::conv(weights, &filter, groups, columns),
    })?;
    Ok(recipe)
}

/// Weights with the middle two of their four axes swapped.
fn turned(values: &[u8], shape: &[usize]) -> Vec<u8> {
    let (rows, columns, depth) = (shape[1], shape[2], shape[3]);
    let mut turned = Vec::with_capacity(values.len());
    for filter in values.chunks(rows * columns * depth) {
        for column in 0..columns {
            turned.extend(filter.chunks(depth).skip(column).step_by(columns).flatten());
        }
    }
    turned
}

pub(super) fn dense(task: &Task<'_>) -> Result<Recipe, Refusal> {
    let (x, y) = task.ends()?;
    let (_, to) = (task.int8(x)?, task.int8(y)?);
    require(
        !task.operator.settings.shuffled_weights,
        "with shuffled weights",
    )?;
    let outputs = task.tensor(y).shape.last().copied().unwrap_or(1);
    let (mut weights, shape) = Weighted::of(task, outputs)?;
    shapes_agree(shape.len() >= 2 && shape[shape.len() - 2] == outputs)?;
    let (depth, vectors) = (shape[shape.len() - 1], task.tensor(y).elements() / outputs);
    shapes_agree(weights.values.len() == outputs * depth)?;
    shapes_agree(task.tensor(x).elements() == vectors * depth)?;

    let mut recipe = task.row_for_row(Operator::Dense)?;
    let rows = task.rows[0];
    let folded = if task.kind == Kind::Fold { rows } else { 1 };
    let columns = vectors * folded / rows;
    recipe.inputs[0].shape = [rows, columns, depth / folded];
    recipe.output.shape = [rows / folded, columns, outputs];
    recipe.bounds = task.bounds(to)?;
    if !weights.per_channel {
        let zero = task
            .model
            .input_of(task.operator, 1)
            .and_then(|w| w.zero_points.first());
        let zero = zero.map_or(Ok(0), |&zero| i8::try_from(zero));
        weights.zero = zero.or(Err("with a zero point outside its type"))?;
    }
    weights.store(task, &mut recipe, 1, |weights| conv::dense(weights, folded))?;
    Ok(recipe)
}

/// Weights, with a bias and a multiplier for each output channel.
struct Weighted {
    values: Vec<u8>,
    zero: i8,
    bias: Vec<i32>,
    multipliers: Vec<(i32, i32)>,
    per_channel: bool,
    input_zero: i32,
}

impl Weighted {
    /// It also gives the weights' shape.
    fn of<'a>(task: &Task<'a>, outputs: usize) -> Result<(Self, &'a [usize]), Refusal> {
        let (x, y) = task.ends()?;
        let (from, to) = (task.int8(x)?, task.int8(y)?);
        let weights = task.tensor(task.operator.input(1).ok_or("without weights")?);
        require(
            weights.element == Type::INT8,
            "with weights that are not INT8",
        )?;
        let values = weights.constant().filter(|values| values.len() >= outputs);
        let values = values.ok_or("with weights that are computed, sparse or compressed")?;
        let bias = match task.model.input_of(task.operator, 2) {
            None => vec![0; outputs],
            Some(bias) => {
                let bytes = bias.constant().filter(|_| bias.element == Type::INT32);
                let (words, _) = bytes
                    .ok_or("with a bias that is no INT32 constant")?
                    .as_chunks();
                words.iter().map(|&word| i32::from_le_bytes(word)).collect()
            }
        };
        shapes_agree(bias.len() == outputs)?;
        let scales = &weights.scales;
        let has_scales = scales.len() == 1 || scales.len() == outputs;
        require(
            has_scales,
            "without a scale for its weights or for each channel",
        )?;
        let multiplier = |&scale: &f32| {
            let factor = f64::from(from.step) * f64::from(scale.abs()) / f64::from(to.step);
            fixed(factor).map(|(multiplier, shift)| (multiplier * scale.signum() as i32, shift))
        };
        let multipliers = scales.iter().cycle().take(outputs).map(multiplier);
        let weighted = Self {
            values: values.to_vec(),
            zero: 0,
            bias,
            multipliers: multipliers.collect::<Result<_, _>>()?,
            per_channel: scales.len() > 1,
            input_zero: from.zero,
        };
        Ok((weighted, &weights.shape))
    }

    /// Gives the recipe its parameters, in the plain form or as `pack` makes them.
    fn store(
        mut self,
        task: &Task<'_>,
        recipe: &mut Recipe,
        groups: usize,
        pack: impl FnOnce(&Unpacked<'_>) -> Packed,
    ) -> Result<(), Refusal> {
        if task.options.plain_weights {
            recipe.words([self.zero.into(), groups as i32, self.per_channel.into()]);
            recipe.words(self.bias.iter().copied());
            recipe.words(self.multipliers.iter().map(|&(multiplier, _)| multiplier));
            recipe.words(self.multipliers.iter().map(|&(_, shift)| shift));
            recipe.parameters.extend(&self.values);
            (recipe.parameters).resize(recipe.parameters.len().next_multiple_of(4), 0);
        } else {
            self.make_factors_positive(recipe.operator)?;
            let packed = pack(&Unpacked {
                weights: &self.values,
                bias: &self.bias,
                multipliers: &self.multipliers,
                input_zero: self.input_zero,
                weights_zero: self.zero,
            });
            (recipe.operator, recipe.scratch) = (packed.operator, packed.scratch);
            recipe.parameters = packed.parameters;
        }
        Ok(())
    }

    /// A batch norm that was folded into a layer can leave negative scales, which packed weights
    /// cannot hold. Such a channel's sum changes its sign instead, which gives the same product.
    fn make_factors_positive(&mut self, operator: Operator) -> Result<(), Refusal> {
        let (outputs, depth) = (self.bias.len(), self.values.len() / self.bias.len());
        for (at, value) in self.values.iter_mut().enumerate() {
            let channel = match operator {
                Operator::Depthwise => at % outputs,
                _ => at / depth,
            };
            if self.multipliers[channel].0 < 0 {
                let negated = (*value as i8).checked_neg().filter(|_| self.zero == 0);
                *value =
                    negated.ok_or("with a negative scale on weights that are not symmetric")? as u8;
            }
        }
        for (bias, (multiplier, _)) in self.bias.iter_mut().zip(&mut self.multipliers) {
            if *multiplier < 0 {
                (*bias, *multiplier) = (bias.wrapping_neg(), -*multiplier);
            }
        }
        Ok(())
    }
}
