//! Which rows of its inputs each operator needs for a row of its output.

use alloc::vec;
use alloc::vec::Vec;

use super::enlarging;
use crate::graph::Slide;
use crate::tflite::model::Model;
use crate::tflite::operator::{Operator, Sweep, axis_index};
use crate::tflite::schema::{Code, Type};
use crate::tflite::tensor::Tensor;

const EACH_ROW: Slide = Slide::new(1);

pub(super) enum Rule {
    /// A window for each of the first inputs. The others are read whole.
    Rows(Vec<Option<Slide>>),
    /// Over the first input, with this many bytes of sums.
    Fold(u32),
    Whole,
}

impl Rule {
    /// `rows` has the number of rows that the graph gives each of the model's tensors.
    pub fn of(model: &Model<'_>, operator: &Operator<'_>, rows: &[usize]) -> Self {
        let streams = || {
            let (input, &[output]) = (operator.input(0)?, &operator.outputs[..]) else {
                return None;
            };
            let (x, y) = (&model.tensors[input], &model.tensors[output]);
            let is_plain = operator.understood || operator.is_reshape();
            (is_plain && y.is_activation() && operator.intermediates.is_empty()).then_some(())?;
            if is_fold(model, operator, x, y) && rows[input] > 1 {
                return sums(model, operator, x, y).map(Self::Fold);
            }
            if operator.is_unary() || operator.is_reshape() {
                let slide = regrouping(rows[input], rows[output])?;
                let is_right = slide == EACH_ROW || operator.is_reshape();
                return is_right.then(|| Self::Rows(vec![Some(slide)]));
            }
            slides(model, operator, x, y).map(Self::Rows)
        };
        streams().unwrap_or(Self::Whole)
    }

    pub fn slide(&self, input: usize) -> Option<Slide> {
        match self {
            Self::Rows(slides) => *slides.get(input)?,
            Self::Fold(_) => (input == 0).then_some(EACH_ROW),
            Self::Whole => None,
        }
    }
}

/// Whether the operator can take its input a row at a time into one sum for each output.
fn is_fold(model: &Model<'_>, operator: &Operator<'_>, x: &Tensor<'_>, y: &Tensor<'_>) -> bool {
    match (operator.code, x.row_axis()) {
        (Code::FULLY_CONNECTED, _) => y.shape.last() == Some(&y.elements()),
        (Code::MEAN | Code::SUM | Code::REDUCE_MAX | Code::REDUCE_MIN, Some(axis)) => {
            (model.reduced_axes(operator)).is_some_and(|axes| axes >> axis & 1 == 1)
        }
        (_, Some(axis)) => operator.is_pool() && y.shape[axis] == 1,
        _ => false,
    }
}

fn sums(model: &Model<'_>, operator: &Operator<'_>, x: &Tensor<'_>, y: &Tensor<'_>) -> Option<u32> {
    let mut others = operator.present_inputs().skip(1);
    if !x.is_activation() || others.any(|at| model.tensors[at].is_activation()) {
        return None;
    }
    let width = match x.element {
        Type::INT16 if operator.code == Code::FULLY_CONNECTED => 8,
        _ => x.bits()?.max(32) / 8,
    };
    (width * y.elements() as u64).try_into().ok()
}

/// The window that finds each of `to` rows in the same elements cut into `from` rows.
fn regrouping(from: usize, to: usize) -> Option<Slide> {
    if from == 1 || to == 1 {
        None
    } else if to.is_multiple_of(from) {
        Some(EACH_ROW.repeat(to / from))
    } else {
        (from.is_multiple_of(to)).then(|| Slide::new(from / to).stride(from / to))
    }
}

fn slides(
    model: &Model<'_>,
    operator: &Operator<'_>,
    x: &Tensor<'_>,
    y: &Tensor<'_>,
) -> Option<Vec<Option<Slide>>> {
    let axis = y.row_axis()?;
    let inputs = (operator.inputs.iter()).map(|&input| input.map(|at| &model.tensors[at]));
    if operator.is_broadcasting() {
        let from_end = |t: &Tensor<'_>| Some(t.shape.len() - t.row_axis()?);
        let slide = |x: Option<_>| (from_end(x?) == from_end(y)).then_some(EACH_ROW);
        return Some(inputs.map(slide).collect());
    }
    if operator.code == Code::CONCATENATION {
        let stacks_rows = axis_index(operator.settings.axis, y.shape.len())? == axis;
        let mut above = 0;
        let slide = |x: Option<&Tensor<'_>>| {
            let (x, slide) = (x?, EACH_ROW.before(above));
            above += if stacks_rows { x.shape[axis] } else { 0 };
            (x.row_axis() == Some(axis)).then_some(slide)
        };
        return Some(inputs.map(slide).collect());
    }

    let settings = &operator.settings;
    if operator.code == Code::TRANSPOSE_CONV {
        let (filter, x) = (model.input_of(operator, 1)?, model.input_of(operator, 2)?);
        let are_images = [filter, x, y].iter().all(|t| t.shape.len() == 4);
        (are_images && x.row_axis() == Some(axis)).then_some(())?;
        let sweep = Sweep::new(settings, axis - 1, filter.shape[axis], y.rows())?;
        return Some(vec![None, None, enlarging::transposed(sweep, y.rows())]);
    }

    (x.row_axis() == Some(axis)).then_some(())?;
    let values = || model.input_of(operator, 1)?.integers();
    let slide = match operator.code {
        _ if operator.is_convolution() || operator.is_pool() => {
            let sweep = model.sweeps(operator)?[axis - 1];
            (Slide::new(sweep.span).stride(sweep.stride)).before(sweep.before)
        }
        _ if operator.is_along_last_axis() => EACH_ROW,
        _ if operator.is_reducer() && model.reduced_axes(operator)? % (2 << axis) == 0 => EACH_ROW,
        Code::FULLY_CONNECTED if settings.keep_dims => EACH_ROW,
        Code::TILE if x.rows() == y.rows() => EACH_ROW,
        Code::TRANSPOSE if axis_index(values()?[axis], y.shape.len())? == axis => EACH_ROW,
        Code::PAD | Code::PADV2 => EACH_ROW.before(values()?[2 * axis].try_into().ok()?),
        Code::RESIZE_NEAREST_NEIGHBOR => enlarging::nearest(settings, x.rows(), y.rows())?,
        Code::RESIZE_BILINEAR => enlarging::bilinear(settings, x.rows(), y.rows())?,
        _ => return None,
    };
    Some(vec![Some(slide)])
}
