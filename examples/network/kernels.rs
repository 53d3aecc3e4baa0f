//! A stand-in for a layer's kernel. It reads what the real one would, and adds it up modulo 256.
//!
//! That is all it takes to show a block that is misplaced or late. `tileplan::kernels` has real ones.

use tileplan::tiling::image::{COLUMNS, ROWS};
use tileplan::tiling::{INPUT, OUTPUT, SECOND_INPUT, Step, WEIGHTS};
use tileplan::{Error, Interval};

use crate::machine::Byte;
use crate::model::{Kind, OPERANDS, PER_CHANNEL};

/// Computes these elements of the output's block.
pub fn compute(
    kind: Kind,
    step: Step<u32, 4, OPERANDS>,
    local: &[Byte],
    elements: Interval<u32>,
) -> Result<(), Error> {
    let mut blocks = [Local::default(); OPERANDS];
    for piece in step.operands() {
        let shape = piece.block().shape();
        blocks[piece.operand()] = Local {
            bytes: piece.bytes().slice(local)?,
            shape: core::array::from_fn(|axis| *shape.get(axis).unwrap_or(&1)),
        };
    }
    let input = step.operand(INPUT)?;
    let (rows, columns) = (input.window(ROWS)?, input.window(COLUMNS)?);
    let [_, width, channels, _] = blocks[OUTPUT].shape;
    for element in elements {
        let (pixel, channel) = (element / channels, element % channels);
        let own = |channels: &[Byte]| i32::from(channels[channel as usize].get());
        let words = PER_CHANNEL.map(|it| blocks[it].bytes.chunks(4).nth(channel as usize));
        let mut sum = (words.into_iter().flatten().flatten())
            .map(|it| i32::from(it.get()))
            .sum::<i32>();
        // The taps leave out the padding.
        for (tap_row, y) in rows.taps(pixel / width)? {
            for (tap_column, x) in columns.taps(pixel % width)? {
                let inputs = blocks[INPUT].line(&[y, x]);
                sum += match kind {
                    Kind::Convolution => dot(
                        inputs,
                        blocks[WEIGHTS].line(&[channel, tap_row, tap_column]),
                    ),
                    Kind::Depthwise => {
                        own(inputs) * own(blocks[WEIGHTS].line(&[tap_row, tap_column]))
                    }
                    Kind::Pooling => own(inputs),
                    Kind::Add => own(inputs) + own(blocks[SECOND_INPUT].line(&[y, x])),
                };
            }
        }
        blocks[OUTPUT].bytes[element as usize].set(sum as i8);
    }
    Ok(())
}

/// A block in local memory.
#[derive(Clone, Copy, Default)]
struct Local<'m> {
    bytes: &'m [Byte],
    /// Padded with 1s.
    shape: [u32; 4],
}

impl Local<'_> {
    /// The innermost dimension, at these positions of the others.
    fn line(&self, outer: &[u32]) -> &[Byte] {
        let axes = outer.iter().zip(self.shape);
        let line = axes.fold(0, |line, (position, len)| line * len + position) as usize;
        let len = self.shape[outer.len()] as usize;
        &self.bytes[line * len..][..len]
    }
}

fn dot(inputs: &[Byte], weights: &[Byte]) -> i32 {
    let pairs = inputs.iter().zip(weights);
    pairs
        .map(|(input, weight)| i32::from(input.get()) * i32::from(weight.get()))
        .sum()
}
