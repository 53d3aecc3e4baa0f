//! A dense layer: over each pixel's channels or, as a fold, over the rows of each column.

use super::block::{Block, activate, packed_words, parameters, part, part_mut};
use super::loops;
use super::product::Product;
use crate::program::format::{Le32, product};
use crate::program::packed::LANES;
use crate::program::{Buffers, Kind, Layer, Operator, Routine, Step};

/// A dense layer, with a scale for each output or one for all.
pub const DENSE: Routine = Routine::new(Operator::Dense, accepts, |step, buffers| {
    run(step, buffers);
});

/// The input's rows that each output sums.
fn folded_rows(layer: &Layer<'_>) -> usize {
    if layer.kind() == Kind::Fold {
        layer.step_count()
    } else {
        1
    }
}

fn accepts(layer: &Layer<'_>) -> bool {
    let (input, output, rows) = (layer.input_unchecked(0), layer.output(), folded_rows(layer));
    let depth = product(&[rows, input.channels()]).div_ceil(4);
    let words = packed_words(output.channels(), depth);
    super::is_packed_int8(layer)
        && input.rows() == product(&[rows, output.rows()])
        && input.columns() == output.columns()
        && (rows == 1 || output.rows() == 1 && layer.scratch_len() / 4 >= output.bytes())
        && parameters(layer).is_some_and(|(_, packed)| packed.len() == words)
}

#[inline(never)]
fn run(step: &Step<'_>, buffers: &mut Buffers<'_>) -> Option<()> {
    let (layer, read) = (step.layer(), step.read_unchecked(0));
    let (weights_zero, packed) = parameters(layer)?;
    let (output, rows) = (layer.output(), folded_rows(layer));
    let (inputs, outputs) = (read.operand().channels(), output.channels());
    let product = Product {
        packed,
        depth: rows.wrapping_mul(inputs).div_ceil(4),
        channels: outputs,
        input_step: inputs,
        output_step: outputs,
        zero: output.zero_point(),
    };
    let input = buffers.inputs.rows(&read)?;
    let pixels = input.len().checked_div(inputs)?;
    if rows == 1 && inputs % 4 == 0 && weights_zero == 0 {
        product.run(pixels, input, buffers.output)?;
    } else {
        let position = if rows == 1 {
            0
        } else {
            step.index().wrapping_mul(inputs)
        };
        let share = Share {
            position,
            weights_zero: weights_zero as i32,
            finishes: step.finishes(),
        };
        for pixel in 0..pixels {
            let input = part(input, pixel.wrapping_mul(inputs), inputs)?;
            let at = pixel.wrapping_mul(outputs);
            let kept = part_mut(buffers.scratch.as_chunks_mut().0, at, outputs);
            let output = part_mut(buffers.output, at, outputs);
            share.add(
                &product,
                input,
                kept.unwrap_or_default(),
                output.unwrap_or_default(),
            )?;
        }
    }
    activate(layer, buffers.output);
    Some(())
}

/// A step's share of the inputs that each output sums.
struct Share {
    /// The inputs before it. It need not start or end with a word of weights.
    position: usize,
    weights_zero: i32,
    finishes: bool,
}

impl Share {
    /// The sums are `kept` from one step to the next.
    #[inline(never)]
    fn add(
        &self,
        product: &Product<'_>,
        input: &[u8],
        kept: &mut [Le32],
        output: &mut [u8],
    ) -> Option<()> {
        let (head, rest) =
            input.split_at_checked((self.position.wrapping_neg() % 4).min(input.len()))?;
        let (body, tail) = rest.as_chunks();
        let (head, tail) = (padded(head, self.position % 4), padded(tail, 0));
        let pieces = [head.as_slice(), body, tail.as_slice()];
        let mut excess = 0i32;
        if self.weights_zero != 0 {
            let total = (input.iter()).fold(0i32, |sum, &x| sum.wrapping_add((x as i8).into()));
            excess = total.wrapping_mul(self.weights_zero);
        }

        let (mut packed, mut done) = (product.packed, 0);
        while done < product.channels {
            let lanes = if product.channels.wrapping_sub(done) < LANES {
                1
            } else {
                LANES
            };
            let block = Block::take(&mut packed, product.depth.wrapping_mul(lanes))?;
            let mut sums = if self.position == 0 {
                block.biases()
            } else {
                [0; LANES]
            };
            let mut word = self.position / 4;
            for piece in pieces {
                if !piece.is_empty() {
                    let weights = block.weights.get(word.wrapping_mul(lanes)..)?;
                    match lanes {
                        LANES => loops::four_lanes(&mut sums, piece, weights.as_chunks().0),
                        _ => sums[0] = loops::one_lane(sums[0], piece, weights),
                    }
                    word = word.wrapping_add(piece.len());
                }
            }
            for sum in &mut sums {
                *sum = sum.wrapping_sub(excess);
            }
            let kept = part_mut(kept, done, lanes).unwrap_or_default();
            for (sum, kept) in sums.iter_mut().zip(kept) {
                if self.position != 0 {
                    *sum = sum.wrapping_add(i32::from_ne_bytes(*kept));
                }
                *kept = sum.to_ne_bytes();
            }
            if self.finishes {
                let outputs = part_mut(output, done, lanes)?.iter_mut();
                for ((output, sum), scale) in outputs.zip(sums).zip(block.scales()) {
                    *output = scale.apply(sum, product.zero);
                }
            }
            done = done.wrapping_add(lanes);
        }
        Some(())
    }
}

/// A word that has `bytes` from `start` on and zeros around them, unless there are none.
fn padded(bytes: &[u8], start: usize) -> Option<Le32> {
    let word = (bytes.iter()).rfold(0u32, |word, &byte| word << 8 | u32::from(byte));
    let word = word.wrapping_shl((start as u32).wrapping_mul(8));
    (!bytes.is_empty()).then_some(word.to_le_bytes())
}
