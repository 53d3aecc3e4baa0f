//! A mean over any axes. A fold keeps each output's sum in its scratch.

use super::loops::Loops;
use super::requantize::requantize;
use super::shared::{bounded, given, has_sums, is_int8, leading, signed, source, written};
use crate::program::format::product;
use crate::program::{Buffers, Layer, Operator, Routine, Step};

/// The mean of an `i8` tensor over any axes.
pub const MEAN: Routine = Routine::new(Operator::Mean, accepts, |step, buffers| {
    run(step, buffers);
});

fn accepts(layer: &Layer<'_>) -> bool {
    let fits = || {
        let ([_, shift, _], rest) = leading(layer)?;
        let (kept, rest) = Loops::split(rest)?;
        let (outputs, [to_last_output, _]) = kept.extent();
        let (terms, [to_last_term, _]) = Loops::split(rest)?.0.extent();
        let given = given(layer, 0)?;
        let inside = to_last_output.saturating_add(to_last_term) < given;
        let counts = outputs == written(layer) && product(&[outputs, terms]) == given;
        Some((-31..=31).contains(&shift) && inside && counts)
    };
    is_int8(layer, 1) && has_sums(layer) && fits() == Some(true)
}

fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) -> Option<()> {
    let layer = step.layer();
    let ([multiplier, shift, first_sum], rest) = leading(layer)?;
    let (kept, rest) = Loops::split(rest)?;
    let (summed, _) = Loops::split(rest)?;
    let (inputs, starts, finishes) = (source(step, buffers, 0), step.starts(), step.finishes());
    let (zero, bounds) = (layer.output().zero_point(), layer.bounds());
    let mut outputs = buffers.output.iter_mut();
    let mut sums = buffers.scratch.as_chunks_mut().0.iter_mut();
    for run in 0..kept.runs {
        let start = kept.start(run);
        for turn in 0..kept.inner.len {
            let [at, _] = kept.inner.advance(start, turn);
            let stored = sums.next();
            let earlier = match &stored {
                Some(bytes) if !starts => i32::from_le_bytes(**bytes),
                _ => first_sum,
            };
            let sum = earlier.wrapping_add(total(&summed, inputs.get(at..)?)?);
            if finishes {
                let value = requantize(sum, multiplier, shift).wrapping_add(zero);
                *outputs.next()? = bounded(value, bounds);
            } else {
                *stored? = sum.to_le_bytes();
            }
        }
    }
    Some(())
}

fn total(loops: &Loops<'_>, inputs: &[u8]) -> Option<i32> {
    let (mut sum, [stride, _]) = (0i32, loops.inner.strides);
    for run in 0..loops.runs {
        let [mut at, _] = loops.start(run);
        for _ in 0..loops.inner.len {
            sum = sum.wrapping_add(signed(*inputs.get(at)?));
            at = at.wrapping_add(stride);
        }
    }
    Some(sum)
}
