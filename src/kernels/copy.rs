//! Operators that only move bytes, and so take any type of element.

use super::loops::Loops;
use super::shared::{leading, source, words, written};
use crate::program::format::{Le32, Record};
use crate::program::{Buffers, Kind, Layer, Operator, Routine, Step};

/// Pads a tensor on any axes.
pub const PAD: Routine = Routine::new(Operator::Pad, accepts_boxes, pad);
/// Joins tensors along any axis.
pub const CONCATENATION: Routine = Routine::new(Operator::Concatenation, accepts_boxes, boxes);
/// Puts a tensor's axes in another order, or repeats it along them.
pub const TRANSPOSE: Routine = Routine::new(Operator::Transpose, accepts_boxes, boxes);
/// Copies a tensor, whose rows may be joined or cut.
pub const RESHAPE: Routine = Routine::new(Operator::Reshape, accepts_reshape, reshape);
/// Resizes an image to the nearest neighbour.
pub const RESIZE: Routine = Routine::new(Operator::Resize, accepts_resize, resize);

/// Reads where an input starts in the output and the loops that copy it, and gives the rest.
fn next_box(words: &[Le32]) -> Option<(usize, Loops<'_>, &[Le32])> {
    let (&start, rest) = words.split_first()?;
    let (loops, rest) = Loops::split(rest)?;
    Some((u32::from_le_bytes(start) as usize, loops, rest))
}

fn accepts_boxes(layer: &Layer<'_>) -> bool {
    let fits = |rest, index| {
        let (start, loops, rest) = next_box(rest)?;
        let input = layer.input_unchecked(index);
        let given = match input.window() {
            [0, ..] => input.bytes(),
            [1, ..] => input.row_bytes(),
            _ => return None,
        };
        let (turns, [to, from]) = loops.extent();
        let inside = from < given && start.saturating_add(to) < written(layer);
        (inside && turns <= written(layer)).then_some(rest)
    };
    let boxes = words(layer).get(1..).unwrap_or_default();
    layer.kind() != Kind::Fold && (0..layer.input_count()).try_fold(boxes, fits).is_some()
}

fn pad(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    if let Some(([value], _)) = leading(step.layer()) {
        buffers.output.fill(value as u8);
    }
    boxes(step, buffers);
}

fn boxes(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let mut rest = words(step.layer()).get(1..).unwrap_or_default();
    for input in 0..step.layer().input_count() {
        let Some((start, loops, after)) = next_box(rest) else {
            return;
        };
        rest = after;
        // An input that has no part in this row is empty, which ends its copy at once.
        let input = source(step, buffers, input);
        copy(&loops, buffers.output.get_mut(start..), input);
    }
}

fn copy(loops: &Loops<'_>, output: Option<&mut [u8]>, input: &[u8]) -> Option<()> {
    let (output, inner) = (output?, loops.inner);
    for run in 0..loops.runs {
        let [mut to, mut from] = loops.start(run);
        if matches!(inner.strides, [1, 1]) {
            let bytes = input.get(from..)?.get(..inner.len)?;
            copy_start(output.get_mut(to..)?, bytes);
        } else {
            for _ in 0..inner.len {
                *output.get_mut(to)? = *input.get(from)?;
                [to, from] = inner.advance([to, from], 1);
            }
        }
    }
    Some(())
}

/// Copies as many bytes as both have.
#[inline(always)]
fn copy_start(to: &mut [u8], from: &[u8]) {
    let len = to.len().min(from.len());
    if let (Some(to), Some(from)) = (to.get_mut(..len), from.get(..len)) {
        to.copy_from_slice(from);
    }
}

fn accepts_reshape(layer: &Layer<'_>) -> bool {
    let same = layer.input_unchecked(0).bytes() == layer.output().bytes();
    same && layer.input_count() == 1 && layer.kind() != Kind::Fold
}

fn reshape(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let read = step.read_unchecked(0);
    let row_bytes = step.layer().output().row_bytes();
    let start = step.output_rows().start.wrapping_mul(row_bytes);
    for row in read.rows() {
        let bytes = buffers.inputs.row(&read, row).unwrap_or_default();
        let at = row.wrapping_mul(bytes.len());
        let to = buffers.output.get_mut(at.saturating_sub(start)..);
        if let (Some(to), Some(from)) = (to, bytes.get(start.saturating_sub(at)..)) {
            copy_start(to, from);
        }
    }
}

fn accepts_resize(layer: &Layer<'_>) -> bool {
    let (input, output) = (layer.input_unchecked(0), layer.output());
    let Some((rows, columns)) = words(layer).split_at_checked(output.rows()) else {
        return false;
    };
    let number = |&word: &Le32| u32::from_le_bytes(word) as usize;
    let given = |(row, source): (usize, usize)| match input.window() {
        [0, ..] => true,
        [1, 1, 0, repeat] => row.checked_div(repeat) == Some(source),
        _ => false,
    };
    layer.input_count() == 1
        && layer.kind() != Kind::Fold
        && (input.channels(), input.element_type()) == (output.channels(), output.element_type())
        && columns.len() == output.columns()
        && columns.iter().all(|word| number(word) < input.columns())
        && rows.iter().all(|word| number(word) < input.rows())
        && (0..rows.len()).zip(rows.iter().map(number)).all(given)
}

fn resize(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let (output, read) = (step.layer().output(), step.read_unchecked(0));
    let pixel = (output.channels()).wrapping_mul(output.element_type().bytes());
    let rows = Record::first(words(step.layer()));
    let columns = rows.skip(output.rows());
    let outputs = buffers.output.chunks_mut(output.row_bytes().max(1));
    for (row, outputs) in step.output_rows().zip(outputs) {
        let inputs = buffers.inputs.row(&read, rows.get(row)).unwrap_or_default();
        for (column, to) in (0..output.columns()).zip(outputs.chunks_mut(pixel.max(1))) {
            let from = inputs.get(columns.get(column).wrapping_mul(pixel)..);
            copy_start(to, from.unwrap_or_default());
        }
    }
}
