//! The arithmetic that converters do on shapes.

use alloc::vec;
use alloc::vec::Vec;

use super::{lengths, slices};
use crate::tflite::model::Model;
use crate::tflite::operator::Operator;
use crate::tflite::schema::{Code, Type};

/// The bytes of the operator's one output, if it is a few integers that no input can change.
pub(super) fn evaluate(model: &Model<'_>, operator: &Operator<'_>) -> Option<Vec<u8>> {
    let output = &model.tensors[operator.outputs[0]];
    let width = match output.element {
        _ if output.variable || !output.scales.is_empty() => return None,
        Type::INT32 => 4,
        Type::INT64 => 8,
        _ => return None,
    };
    let values = values(model, operator).filter(|values| values.len() == output.elements())?;
    let bytes = values.iter().map(|value| value.to_le_bytes());
    Some(bytes.flat_map(|b| b.into_iter().take(width)).collect())
}

fn values(model: &Model<'_>, operator: &Operator<'_>) -> Option<Vec<i64>> {
    let first = model.input_of(operator, 0)?;
    if operator.code == Code::SHAPE {
        return Some(lengths(first));
    }
    let inputs = (operator.present_inputs()).map(|at| model.tensors[at].integers());
    let inputs: Vec<Vec<i64>> = inputs.collect::<Option<_>>()?;
    let x = &inputs[0];
    let item = |at: i64| x.get(usize::try_from(at).ok()?).copied();
    let pairwise = |combine: fn(i64, i64) -> Option<i64>| {
        let is_flat = |at: usize| model.tensors[at].shape.len() <= 1;
        let y = (inputs.get(1)).filter(|_| operator.present_inputs().all(is_flat))?;
        let pairs = x.iter().cycle().zip(y.iter().cycle());
        let pairs = pairs.take(x.len().max(y.len()));
        pairs.map(|(&a, &b)| combine(a, b)).collect()
    };
    match operator.code {
        _ if operator.is_reshape() => Some(x.clone()),
        _ if operator.settings.activation != 0 => None,
        Code::CAST => Some(x.clone()),
        Code::PACK if operator.settings.axis == 0 => Some(inputs.concat()),
        _ if first.shape.len() > 1 => None,
        Code::CONCATENATION => Some(inputs.concat()),
        Code::GATHER => inputs.get(1)?.iter().map(|&at| item(at)).collect(),
        Code::SLICE | Code::STRIDED_SLICE => {
            let cut = slices::cuts(model, operator)?.pop()?;
            let places = (0..cut.count).map(|n| cut.first + n * cut.step);
            places.map(item).collect()
        }
        Code::REDUCE_PROD => Some(vec![x.iter().try_fold(1i64, |a, &b| a.checked_mul(b))?]),
        Code::ADD => pairwise(i64::checked_add),
        Code::SUB => pairwise(i64::checked_sub),
        Code::MUL => pairwise(i64::checked_mul),
        Code::MAXIMUM => pairwise(|a, b| Some(a.max(b))),
        Code::MINIMUM => pairwise(|a, b| Some(a.min(b))),
        Code::FLOOR_DIV => pairwise(|a, b| (b > 0).then(|| a.div_euclid(b))),
        Code::FLOOR_MOD => pairwise(|a, b| (b > 0).then(|| a.rem_euclid(b))),
        _ => None,
    }
}
