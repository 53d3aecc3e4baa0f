//! The true shape of every tensor. A converter stores 1 for each length that it does not know.

mod constants;
mod detection;
mod infer;
mod slices;

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::error::ModelError;
use super::model::Model;
use super::operator::Operator;
use super::read::beyond_limits;
use super::schema::{Code, Type};
use super::tensor::{MAX_LEN, Tensor, checked_shape};

/// Works out the shapes in the operators' order, and makes constants of what depends on them alone.
pub(super) fn settle(model: &mut Model<'_>) -> Result<(), ModelError> {
    let records_ranks = model.records_ranks();
    for &input in &model.inputs {
        let stored = &model.tensors[input];
        if guessed_axes(stored) > 1 || (records_ranks && is_unranked(stored)) {
            return Err(ModelError::UnknownShape(model.describe(input)));
        }
    }
    let mut corrected = vec![false; model.tensors.len()];
    let mut is_output = corrected.clone();
    model.outputs.iter().for_each(|&t| is_output[t] = true);

    for at in 0..model.operators.len() {
        let operator = model.operators[at].clone();
        let inputs_changed = operator.present_inputs().any(|t| corrected[t]);
        let keeps_batch = !inputs_changed && keeps_batch(model, &operator);
        let inferred = infer::output_shape(model, &operator);
        let mut understood = inferred.is_some();
        for (position, &output) in operator.outputs.iter().enumerate() {
            let shape = (inferred.clone()).or_else(|| detection::shape(&operator, position));
            let stored = &model.tensors[output];
            if let Some(shape) = shape {
                let shape =
                    checked_shape(shape).ok_or_else(|| beyond_limits(&model.describe(output)))?;
                if could_be(stored, &shape) {
                    corrected[output] = stored.shape != shape;
                    model.tensors[output].shape = shape;
                } else if stored.elements() == shape.iter().product() {
                    understood = false;
                } else {
                    return Err(ModelError::Damaged(format!(
                        "{} has the shape {:?}, but its {} gives {shape:?}",
                        model.describe(output),
                        stored.shape,
                        operator.name
                    )));
                }
                continue;
            }
            let may_lack_rank = records_ranks || operator.code == Code::CUSTOM;
            let is_known = if operator.is_reshape() {
                (model.input_of(&operator, 0)).is_some_and(|x| x.elements() == stored.elements())
            } else if is_unranked(stored) {
                !may_lack_rank && !inputs_changed && !is_sized_by_values(operator.code)
            } else if inputs_changed || is_sized_by_values(operator.code) {
                stored.open_axes == 0
            } else {
                guessed_axes(stored) <= u32::from(keeps_batch)
            };
            if !is_known && operator.code == Code::CUSTOM && is_unranked(stored) {
                return Err(ModelError::Unsupported(format!(
                    "the file has no shape for {}, which the custom operator {} writes: \
                     convert the model without that operator",
                    model.describe(output),
                    operator.name
                )));
            } else if !is_known {
                return Err(ModelError::UnknownShape(model.describe(output)));
            }
        }
        model.operators[at].understood = understood;
        if let [output] = operator.outputs[..]
            && understood
            && !is_output[output]
        {
            model.tensors[output].data = constants::evaluate(model, &operator).map(Into::into);
        }
    }
    check_sizes(model)
}

fn check_sizes(model: &Model<'_>) -> Result<(), ModelError> {
    let of_operators = model.operators.iter().flat_map(Operator::tensors);
    let mut used = of_operators.chain(model.inputs.iter().copied());
    used.try_for_each(|at| check_size(&model.tensors[at], || model.describe(at)))
}

pub(super) fn check_size(
    tensor: &Tensor<'_>,
    name: impl Fn() -> alloc::string::String,
) -> Result<(), ModelError> {
    if tensor.is_activation() && tensor.bits().is_none() {
        Err(ModelError::Unsupported(format!(
            "{} is of type {}, which has no fixed size: convert the model with numeric tensors \
             alone, and with batch_size=1",
            name(),
            tensor.element_type()
        )))
    } else if tensor.is_activation() && tensor.bytes() > MAX_LEN {
        Err(beyond_limits(&name()))
    } else {
        Ok(())
    }
}

/// A bit for each open axis that has the converter's stand-in for a length.
fn guessed_axes(tensor: &Tensor<'_>) -> u32 {
    let axes = tensor.shape.iter().enumerate();
    tensor.open_axes & axes.fold(0, |bits, (axis, &len)| bits | u32::from(len == 1) << axis)
}

/// The handle of a variable has no rank either, but is one word.
pub(super) fn is_unranked(tensor: &Tensor<'_>) -> bool {
    tensor.shape.is_empty() && !tensor.has_rank && tensor.element != Type::RESOURCE
}

fn could_be(stored: &Tensor<'_>, shape: &[usize]) -> bool {
    let agrees =
        |axis: usize| stored.open_axes >> axis & 1 == 1 || stored.shape[axis] == shape[axis];
    is_unranked(stored) || (stored.shape.len() == shape.len() && (0..shape.len()).all(agrees))
}

/// Whether an open first axis of the outputs can be taken for the batch of 1 that came in.
fn keeps_batch(model: &Model<'_>, operator: &Operator<'_>) -> bool {
    let inputs = operator.present_inputs().map(|at| &model.tensors[at]);
    let mut inputs = inputs.filter(|tensor| tensor.is_activation());
    inputs.next().is_some_and(|x| guessed_axes(x) & 1 == 1)
}

/// Whether the first axis of the outputs can depend on more than the inputs' batch.
fn is_sized_by_values(code: Code) -> bool {
    matches!(
        code,
        Code::BATCH_TO_SPACE_ND
            | Code::BROADCAST_TO
            | Code::EMBEDDING_LOOKUP_SPARSE
            | Code::FILL
            | Code::GATHER_ND
            | Code::IF
            | Code::MIRROR_PAD
            | Code::NON_MAX_SUPPRESSION_V4
            | Code::NON_MAX_SUPPRESSION_V5
            | Code::PAD
            | Code::PADV2
            | Code::RANDOM_STANDARD_NORMAL
            | Code::RANDOM_UNIFORM
            | Code::RANGE
            | Code::SCATTER_ND
            | Code::SEGMENT_SUM
            | Code::SPACE_TO_BATCH_ND
            | Code::SPARSE_TO_DENSE
            | Code::TILE
            | Code::TRANSPOSE
            | Code::UNIQUE
            | Code::UNSORTED_SEGMENT_MAX
            | Code::UNSORTED_SEGMENT_MIN
            | Code::UNSORTED_SEGMENT_PROD
            | Code::UNSORTED_SEGMENT_SUM
            | Code::WHERE
            | Code::WHILE
    )
}

fn lengths(tensor: &Tensor<'_>) -> Vec<i64> {
    tensor.shape.iter().map(|&len| len as i64).collect()
}
