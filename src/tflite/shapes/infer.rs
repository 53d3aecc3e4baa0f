//! The shape that an operator gives its outputs. Lengths saturate, and are checked afterwards.

use alloc::vec;
use alloc::vec::Vec;

use super::{lengths, slices};
use crate::tflite::model::Model;
use crate::tflite::operator::{Operator, axis_index};
use crate::tflite::schema::Code;

type Shape = Vec<i64>;

/// `None` if the operator is unknown, or its operands are not as it needs them.
pub(super) fn output_shape(model: &Model<'_>, operator: &Operator<'_>) -> Option<Shape> {
    let shape = |position| model.input_of(operator, position).map(lengths);
    let values = |position| model.input_of(operator, position)?.integers();
    let all_shapes = || (operator.present_inputs()).map(|at| lengths(&model.tensors[at]));
    let (settings, outputs) = (&operator.settings, operator.outputs.len());
    if operator.code == Code::SPLIT {
        let mut x = shape(1)?;
        let axis = axis_index(*values(0)?.first()?, x.len())?;
        x[axis] = exact_quotient(x[axis], outputs as i64)?;
        return Some(x);
    }
    if operator.code == Code::UNPACK {
        let mut x = shape(0)?;
        let parts = x.remove(axis_index(settings.axis, x.len())?);
        return (parts == outputs as i64).then_some(x);
    }
    let mut x = shape(0).filter(|_| outputs == 1)?;
    let rank = x.len();
    match operator.code {
        _ if operator.is_unary() || operator.is_along_last_axis() => {}
        _ if operator.is_broadcasting() => x = all_shapes().try_fold(vec![], broadcast)?,
        _ if operator.is_reducer() => {
            let reduced = model.reduced_axes(operator)?;
            let kept = (0..rank).filter(|axis| settings.keep_dims || reduced >> axis & 1 == 0);
            x = (kept.map(|axis| if reduced >> axis & 1 == 1 { 1 } else { x[axis] })).collect();
        }
        _ if operator.is_convolution() || operator.is_pool() => {
            let [down, across] = model.sweeps(operator)?;
            let channels = match operator.code {
                Code::CONV_2D => shape(1)?[0],
                Code::DEPTHWISE_CONV_2D => shape(1)?[3],
                _ => x[3],
            };
            x = vec![x[0], down.steps as i64, across.steps as i64, channels];
        }
        Code::FULLY_CONNECTED => {
            let [units, depth] = shape(1)?.try_into().ok()?;
            if settings.keep_dims {
                *x.last_mut().filter(|last| **last == depth)? = units;
            } else {
                x = vec![exact_quotient(x.iter().product(), depth)?, units];
            }
        }
        Code::CONCATENATION => {
            let axis = axis_index(settings.axis, rank)?;
            for mut other in all_shapes().skip(1) {
                x[axis] = x[axis].saturating_add(*other.get(axis)?);
                other[axis] = x[axis];
                (other == x).then_some(())?;
            }
        }
        Code::PACK => x.insert(
            axis_index(settings.axis, rank + 1)?,
            operator.inputs.len() as i64,
        ),
        Code::PAD | Code::PADV2 | Code::MIRROR_PAD => {
            let margins = margins(&values(1)?, rank)?;
            x = (x.iter().zip(margins).map(|(len, more)| len + more)).collect();
        }
        Code::RESIZE_NEAREST_NEIGHBOR | Code::RESIZE_BILINEAR => {
            let ([batch, _, _, channels], [height, width]) =
                (x.try_into().ok()?, values(1)?.try_into().ok()?);
            x = vec![batch, height, width, channels];
        }
        Code::RESHAPE => {
            let target = match shape(1) {
                Some(given) if given.len() == 1 => values(1)?,
                _ => settings.axes.clone(),
            };
            x = reshape(x.iter().product(), target)?;
        }
        Code::EXPAND_DIMS => x.insert(axis_index(*values(1)?.first()?, rank + 1)?, 1),
        Code::SQUEEZE => {
            let named = |at| (settings.axes.iter()).any(|&axis| axis_index(axis, rank) == Some(at));
            let kept =
                (0..rank).filter(|&at| x[at] != 1 || !(settings.axes.is_empty() || named(at)));
            x = kept.map(|axis| x[axis]).collect();
        }
        Code::TILE => {
            let times = values(1).filter(|times| times.len() == rank)?;
            x = (x.iter().zip(times).map(|(len, n)| len.saturating_mul(n))).collect();
        }
        Code::TRANSPOSE => {
            let order = values(1).filter(|order| order.len() == rank)?;
            let moved = order.iter().map(|&axis| Some(x[axis_index(axis, rank)?]));
            x = moved.collect::<Option<_>>()?;
        }
        Code::SPACE_TO_BATCH_ND | Code::BATCH_TO_SPACE_ND => {
            let blocks = values(1).filter(|blocks| blocks.len() < rank)?;
            let margins = margins(&values(2)?, blocks.len())?;
            for ((axis, block), margin) in (1..).zip(blocks).zip(margins) {
                (x[0], x[axis]) = if operator.code == Code::SPACE_TO_BATCH_ND {
                    let len = exact_quotient(x[axis] + margin, block)?;
                    (x[0].saturating_mul(block), len)
                } else {
                    let batch = exact_quotient(x[0], block)?;
                    (batch, x[axis].saturating_mul(block) - margin)
                };
            }
        }
        Code::GATHER => {
            let (axis, indices) = (axis_index(settings.axis, rank)?, shape(1)?);
            let shared = usize::try_from(settings.batch_dims).ok()?;
            x = [&x[..axis], indices.get(shared..)?, &x[axis + 1..]].concat();
        }
        Code::SLICE | Code::STRIDED_SLICE => {
            let cuts = slices::cuts(model, operator)?.into_iter();
            x = cuts.filter(|c| !c.is_dropped).map(|c| c.count).collect();
        }
        Code::SHAPE => x = vec![rank as i64],
        Code::FILL | Code::TRANSPOSE_CONV => x = values(0)?,
        Code::BROADCAST_TO => x = values(1)?,
        _ => return None,
    }
    Some(x)
}

fn exact_quotient(whole: i64, parts: i64) -> Option<i64> {
    (parts > 0 && whole % parts == 0).then(|| whole / parts)
}

/// The sum of the two margins of each axis.
fn margins(pairs: &[i64], axes: usize) -> Option<Vec<i64>> {
    let is_sound = pairs.len() == 2 * axes && pairs.iter().all(|&n| u32::try_from(n).is_ok());
    is_sound.then(|| pairs.chunks(2).map(|pair| pair[0] + pair[1]).collect())
}

fn broadcast(a: Shape, b: Shape) -> Option<Shape> {
    let (mut long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    for (len, &other) in long.iter_mut().rev().zip(short.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            return None;
        }
    }
    Some(long)
}

fn reshape(elements: i64, mut target: Shape) -> Option<Shape> {
    let mut given = target.iter().filter(|&&len| len != -1);
    let product = given.try_fold(1i64, |all, &len| all.checked_mul(len))?;
    match target.iter_mut().find(|len| **len == -1) {
        Some(open) => *open = exact_quotient(elements, product)?,
        None if product == elements => {}
        None => return None,
    }
    Some(target)
}
