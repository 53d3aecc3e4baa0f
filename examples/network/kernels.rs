//! The int8 kernels: plain loops over the blocks that one step has in local memory.

use tileplan::tiling::image::{COLUMNS, ROWS};
use tileplan::tiling::{BIAS, INPUT, OUTPUT, SECOND_INPUT, Step, WEIGHTS, Window};
use tileplan::{Error, Interval};

use crate::machine::Byte;
use crate::model::{Kind, Layer};

/// A block in local memory.
#[derive(Default)]
struct Local<'m> {
    bytes: &'m [Byte],
    /// Padded with 1s.
    shape: [u32; 4],
}

impl Local<'_> {
    /// The innermost dimension, at these positions of the others.
    fn channels(&self, outer: &[u32]) -> &[Byte] {
        let axes = outer.iter().zip(self.shape);
        let line = axes.fold(0, |line, (position, len)| line * len + position) as usize;
        let len = self.shape[outer.len()] as usize;
        &self.bytes[line * len..][..len]
    }
}

pub struct Job<'a, 'm> {
    layer: &'a Layer<'m>,
    operands: [Local<'m>; 4],
    rows: Window<u32>,
    columns: Window<u32>,
}

impl<'a, 'm> Job<'a, 'm> {
    pub fn new(layer: &'a Layer<'m>, step: Step<u32>, local: &'m [Byte]) -> Result<Self, Error> {
        let mut operands: [Local; 4] = Default::default();
        for piece in step.operands() {
            let shape = piece.block().shape();
            operands[piece.operand()] = Local {
                bytes: piece.bytes().slice(local)?,
                shape: core::array::from_fn(|axis| *shape.get(axis).unwrap_or(&1)),
            };
        }
        let input = step.operand(INPUT)?;
        Ok(Self {
            layer,
            operands,
            rows: input.window(ROWS)?,
            columns: input.window(COLUMNS)?,
        })
    }

    /// Computes these elements of the output's block.
    pub fn compute(&self, elements: Interval<u32>) {
        let output = &self.operands[OUTPUT];
        let [_, columns, channels, _] = output.shape;
        for element in elements {
            let (pixel, channel) = (element / channels, element % channels);
            let sum = self.sum(pixel / columns, pixel % columns, channel);
            output.bytes[element as usize].set(self.layer.requantise(sum));
        }
    }

    fn sum(&self, row: u32, column: u32, channel: u32) -> i32 {
        let [input, weights, bias] = [INPUT, WEIGHTS, BIAS].map(|number| &self.operands[number]);
        let mut sum = match bias.bytes.as_chunks::<4>().0.get(channel as usize) {
            Some(bytes) => i32::from_le_bytes(bytes.each_ref().map(|byte| byte.get() as u8)),
            None => 0,
        };
        // The taps leave out the padding.
        let taps =
            |window: Window<u32>, output| window.taps(output).expect("the output is in the block");
        for (tap_row, y) in taps(self.rows, row) {
            for (tap_column, x) in taps(self.columns, column) {
                let pixel = input.channels(&[y, x]);
                let own = |channels: &[Byte]| i32::from(channels[channel as usize].get());
                sum += match self.layer.kind {
                    Kind::Convolution => {
                        dot(pixel, weights.channels(&[channel, tap_row, tap_column]))
                    }
                    Kind::Depthwise => own(pixel) * own(weights.channels(&[tap_row, tap_column])),
                    Kind::Average => own(pixel),
                    Kind::Add => own(pixel) + own(self.operands[SECOND_INPUT].channels(&[y, x])),
                };
            }
        }
        sum
    }
}

fn dot(inputs: &[Byte], weights: &[Byte]) -> i32 {
    let pairs = inputs.iter().zip(weights);
    pairs
        .map(|(input, weight)| i32::from(input.get()) * i32::from(weight.get()))
        .sum()
}
