//! The same layers as whole loops, with tensors of their own and padding worked out by hand.

use tileplan::tiling::{INPUT, OUTPUT, SECOND_INPUT, WEIGHTS};

use crate::machine::Byte;
use crate::model::{Kind, Layer, PER_CHANNEL, Tensor};

pub fn values(bytes: &[Byte]) -> Vec<i8> {
    bytes.iter().map(Byte::get).collect()
}

/// `activations` holds the image and the outputs of the layers before this one.
pub fn output(layer: &Layer, activations: &[Vec<i8>]) -> crate::Result<Vec<i8>> {
    let tensor = |operand: usize| match layer.tensors[operand] {
        Tensor::Activation(number) => activations[number].clone(),
        Tensor::Constant(bytes) => values(bytes),
    };
    let [input, weights, second] = &[INPUT, WEIGHTS, SECOND_INPUT].map(tensor);
    let per_channel = PER_CHANNEL.map(tensor);
    let len = |operand, axis: usize| {
        layer
            .nest
            .view(operand)
            .map(|view| view.shape()[axis] as usize)
    };
    let (side, inner, channels) = (len(INPUT, 0)?, len(INPUT, 2)?, len(OUTPUT, 2)?);
    let (size, stride) = (layer.kernel.0 as usize, layer.kernel.1 as usize);
    let outputs = side.div_ceil(stride);
    let before = ((outputs - 1) * stride + size).saturating_sub(side) / 2;
    let position = |output: usize, tap: usize| {
        (output * stride + tap)
            .checked_sub(before)
            .filter(|&at| at < side)
    };

    let mut output = Vec::new();
    for (row, column, channel) in ndarray::indices((outputs, outputs, channels)) {
        let words = per_channel.each_ref().map(|it| it.chunks(4).nth(channel));
        let mut sum: i32 = (words.into_iter().flatten().flatten())
            .map(|&it| i32::from(it))
            .sum();
        for tap in 0..size * size {
            let (Some(y), Some(x)) = (position(row, tap / size), position(column, tap % size))
            else {
                continue;
            };
            let pixel = (y * side + x) * inner;
            let own = |tensor: &[i8], first: usize| i32::from(tensor[first + channel]);
            sum += match layer.kind {
                Kind::Convolution => {
                    let filter = &weights[(channel * size * size + tap) * inner..][..inner];
                    let pairs = input[pixel..].iter().zip(filter);
                    pairs.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
                }
                Kind::Depthwise => own(input, pixel) * own(weights, tap * inner),
                Kind::Pooling => own(input, pixel),
                Kind::Add => own(input, pixel) + own(second, pixel),
            };
        }
        output.push(sum as i8);
    }
    Ok(output)
}
