//! What operators share other than through their inputs and outputs.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use crate::tflite::error::ModelError;
use crate::tflite::model::Model;
use crate::tflite::operator::Operator;
use crate::tflite::read::{beyond_limits, read_tensors};
use crate::tflite::schema::Type;
use crate::tflite::shapes::{check_size, is_unranked};

/// Whether each operator uses state that another may use too, so that they must keep their order.
pub(super) fn shares_state(model: &Model<'_>) -> Vec<bool> {
    let mut users = vec![0usize; model.tensors.len()];
    let uses = model.operators.iter().flat_map(Operator::tensors);
    uses.for_each(|at| users[at] += 1);
    let is_shared = |at: usize| {
        let tensor = &model.tensors[at];
        tensor.element == Type::RESOURCE || (tensor.variable && users[at] > 1)
    };
    let shares = |operator: &Operator<'_>| {
        let is_user = operator.present_inputs().any(is_shared);
        let writes_variable = |&at: &usize| model.tensors[at].variable;
        operator.calls_subgraphs() || is_user || operator.outputs.iter().any(writes_variable)
    };
    model.operators.iter().map(shares).collect()
}

/// Room for all tensors of the other subgraphs at once, which is enough for any call into them.
pub(super) fn subgraph_bytes(model: &Model<'_>) -> Result<u32, ModelError> {
    const ALIGN: u64 = 16;
    let subgraphs = model.root.subgraphs().unwrap_or_default();
    if subgraphs.len() > 1 && !model.operators.iter().any(Operator::calls_subgraphs) {
        return Err(ModelError::Unsupported(format!(
            "the model has {} subgraphs, and the first calls no other: \
             convert one signature at a time",
            subgraphs.len()
        )));
    }
    let (records_ranks, mut bytes) = (model.records_ranks(), 0);
    for (at, subgraph) in subgraphs.iter().enumerate().skip(1) {
        let tensors = read_tensors(model.file, &model.root, &subgraph)?;
        for tensor in tensors.iter().filter(|tensor| tensor.is_activation()) {
            let name = || format!("\"{}\" in subgraph {at}", tensor.name);
            if tensor.open_axes != 0 || (records_ranks && is_unranked(tensor)) {
                return Err(ModelError::UnknownShape(name()));
            }
            check_size(tensor, name)?;
            bytes += (tensor.bytes() as u64).next_multiple_of(ALIGN);
        }
    }
    u32::try_from(bytes).map_err(|_| beyond_limits("a subgraph"))
}
