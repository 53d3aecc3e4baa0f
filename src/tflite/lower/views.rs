//! Reshapes that need no copy, and the rows that tensors get so that more of them need none.

use alloc::vec;
use alloc::vec::Vec;

use super::rules::Rule;
use crate::tflite::model::Model;
use crate::tflite::operator::Operator;
use crate::tflite::schema::Code;
use crate::tflite::tensor::Tensor;

/// Both lists have an entry for each of the model's tensors.
pub(super) struct Views {
    pub rows: Vec<usize>,
    /// The tensor that holds its bytes: itself, unless a reshape is dropped.
    pub holder: Vec<usize>,
}

impl Views {
    pub fn new(model: &Model<'_>, running: &[(usize, &Operator<'_>)]) -> Self {
        let count = model.tensors.len();
        let mut rows: Vec<usize> = model.tensors.iter().map(Tensor::rows).collect();
        let mut readers = vec![0usize; count];
        for (_, operator) in running {
            operator.present_inputs().for_each(|at| readers[at] += 1);
        }

        // Whether some reader relies on how the tensor is cut into rows.
        let mut is_cut = vec![false; count];
        for (_, operator) in running.iter().rev() {
            let pair = elementwise_pair(model, operator);
            if let Some((x, y)) = pair {
                let has_whole_bytes = model.tensors[x].bits() >= Some(8);
                if rows[x] == 1 && readers[x] == 1 && is_cut[y] && has_whole_bytes {
                    rows[x] = rows[y];
                }
                if is_copy(model, operator, x, y) {
                    is_cut[x] |= is_cut[y];
                    continue;
                }
            }
            let rule = Rule::of(model, operator, &rows);
            let takes_any_cut =
                operator.code == Code::FULLY_CONNECTED && matches!(rule, Rule::Fold(_));
            for (position, input) in operator.inputs.iter().enumerate() {
                if let Some(input) = *input {
                    is_cut[input] |= rule.slide(position).is_some() && !takes_any_cut;
                }
            }
        }

        let mut holder: Vec<usize> = (0..count).collect();
        for (_, operator) in running {
            if let Some((x, y)) = elementwise_pair(model, operator)
                && is_copy(model, operator, x, y)
                && (rows[x] == rows[y] || !is_cut[y])
            {
                (holder[y], rows[y]) = (holder[x], rows[x]);
            }
        }
        Self { rows, holder }
    }
}

/// The input and the output of an operator that keeps its elements in their order.
fn elementwise_pair(model: &Model<'_>, operator: &Operator<'_>) -> Option<(usize, usize)> {
    let (x, &[y]) = (operator.input(0)?, &operator.outputs[..]) else {
        return None;
    };
    let keeps_order = operator.is_reshape() || (operator.is_unary() && operator.understood);
    let are_planned = model.tensors[x].is_activation() && model.tensors[y].is_activation();
    (keeps_order && are_planned).then_some((x, y))
}

fn is_copy(model: &Model<'_>, operator: &Operator<'_>, x: usize, y: usize) -> bool {
    operator.is_reshape() && model.tensors[x].bytes() == model.tensors[y].bytes()
}
