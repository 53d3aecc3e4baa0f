//! A converter often spells a dilated convolution as a plain one on a batch of interleaved images,
//! between `SPACE_TO_BATCH_ND` and `BATCH_TO_SPACE_ND`. The dilated one has the same sums, and streams.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use crate::tflite::model::Model;
use crate::tflite::operator::{Operator, Settings, Sweep};
use crate::tflite::schema::Code;

/// The model with those convolutions dilated again, and reshapes around them, so that operators
/// keep their numbers. It is `None` if there is none, or if such a batch has any other use.
pub(super) fn rejoin<'a>(model: &Model<'a>) -> Option<Model<'a>> {
    let mut writers = vec![None; model.tensors.len()];
    for (at, operator) in model.operators.iter().enumerate() {
        operator.written().for_each(|y| writers[y] = Some(at));
    }
    let (mut joined, mut changed, mut batches) = (None, BTreeSet::new(), BTreeSet::new());
    for (merge, operator) in model.operators.iter().enumerate() {
        if operator.code != Code::BATCH_TO_SPACE_ND {
            continue;
        }
        let after = back_through_reshapes(model, &writers, merge)?;
        let before = back_through_reshapes(model, &writers, after[0])?;
        let [split, convolution, merge] =
            [before[0], after[0], merge].map(|at| &model.operators[at]);
        let settings = dilated(model, split, convolution, merge)?;

        let joined = joined.get_or_insert_with(|| model.clone());
        for (path, like) in [(&before, split.input(0)?), (&after, merge.outputs[0])] {
            for &at in &path[1..] {
                let batch = model.operators[at].input(0)?;
                joined.tensors[batch].shape = image(model, like)?.into();
                batches.insert(batch);
            }
        }
        for &at in before.iter().chain(&after) {
            match at == after[0] {
                true => joined.operators[at].settings = settings.clone(),
                false => joined.operators[at].code = Code::RESHAPE,
            }
            changed.insert(at);
        }
    }
    let is_contained = model.operators.iter().enumerate().all(|(at, operator)| {
        let mut inputs = operator.present_inputs().skip(changed.contains(&at).into());
        let is_constant = |&y: &usize| model.tensors[y].data.is_some();
        !inputs.any(|x| batches.contains(&x)) || operator.outputs.iter().any(is_constant)
    });
    joined.filter(|_| is_contained && !model.outputs.iter().any(|y| batches.contains(y)))
}

/// The operators that lead to the first input of `last`: one that is no reshape, any reshapes, and
/// `last` itself.
fn back_through_reshapes(
    model: &Model<'_>,
    writers: &[Option<usize>],
    last: usize,
) -> Option<Vec<usize>> {
    const LONGEST: usize = 8;
    let mut path = vec![last];
    while path.len() == 1 || model.operators[path[0]].is_reshape() {
        let writer = writers[model.operators[path[0]].input(0)?]?;
        // A variable can be read before it is written.
        (writer < path[0] && path.len() < LONGEST).then_some(())?;
        path.insert(0, writer);
    }
    let is_understood = |&at: &usize| model.operators[at].understood;
    path.iter().all(is_understood).then_some(path)
}

/// A tensor's shape as a batch of images, where a sequence is an image one row high.
fn image(model: &Model<'_>, tensor: usize) -> Option<[usize; 4]> {
    match model.tensors[tensor].shape[..] {
        [batch, len, channels] => Some([batch, 1, len, channels]),
        ref shape => shape.try_into().ok(),
    }
}

/// The settings of the one convolution that does the work of these three operators.
fn dilated(
    model: &Model<'_>,
    split: &Operator<'_>,
    convolution: &Operator<'_>,
    merge: &Operator<'_>,
) -> Option<Settings> {
    let (x, y, own) = (split.input(0)?, merge.outputs[0], &convolution.settings);
    let values = |operator, position| model.input_of(operator, position)?.integers();
    let zero = |operator| Some(&model.input_of(operator, 0)?.zero_points);
    let blocks = values(split, 1)?;
    let is_plain = split.code == Code::SPACE_TO_BATCH_ND
        && convolution.is_convolution()
        && (own.same, own.stride, own.dilation) == (false, [1, 1], [1, 1])
        && blocks == values(merge, 1)?
        && [x, y].map(|at| model.tensors[at].shape.len()) == [blocks.len() + 2; 2]
        && zero(convolution)? == &model.tensors[split.outputs[0]].zero_points
        && image(model, split.outputs[0])? == image(model, convolution.input(0)?)?
        && image(model, convolution.outputs[0])? == image(model, merge.input(0)?)?;
    is_plain.then_some(())?;

    let (padding, crops) = (values(split, 2)?, values(merge, 2)?);
    let (mut dilation, mut before) = ([1; 2], [0; 2]);
    for (axis, side) in (2 - blocks.len()..2).enumerate() {
        dilation[side] = blocks[axis].try_into().ok()?;
        before[side] = (padding[2 * axis] - crops[2 * axis]).try_into().ok()?;
    }
    let (from, to) = (image(model, x)?, image(model, y)?);
    let taps = model.sweeps(convolution)?.map(|sweep| sweep.taps);
    let candidates = [false, true].map(|same| Settings {
        same,
        dilation,
        ..own.clone()
    });
    candidates.into_iter().find(|settings| {
        (0..2).all(|side| {
            let sweep = Sweep::new(settings, side, taps[side], from[side + 1]);
            sweep.is_some_and(|sweep| (sweep.before, sweep.steps) == (before[side], to[side + 1]))
        })
    })
}
