use super::format::product;
use super::{Kind, Layer, Operator};

/// A convolution's or dense layer's weights in the plain form, for the caller's kernels.
///
/// The three arrays have a little-endian `i32` for each output channel, and are aligned if the
/// program is. An output is its bias plus the sum of `(input − its zero point) × (weight − zero_point)`,
/// times `multiplier × 2^(shift − 31)`, plus the output's zero point, within [`Layer::bounds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Weights<'a> {
    /// The `i8` weights. A convolution's are `[outputs, rows, columns, inputs / groups]`, a depthwise
    /// one's `[rows, columns, outputs]`, and a dense layer's `[outputs, inputs]`.
    pub values: &'a [u8],
    /// The model's bias, or zeros if it has none.
    pub bias: &'a [[u8; 4]],
    /// The multipliers, which are negative where a scale is.
    pub multipliers: &'a [[u8; 4]],
    /// The shifts, which are to the left where positive.
    pub shifts: &'a [[u8; 4]],
    /// The weights' zero point. Only a dense layer's can be other than 0.
    pub zero_point: i32,
    /// The groups that the channels fall into. A depthwise convolution has one for each input channel.
    pub groups: usize,
    /// Whether the model has a scale for each channel. If not, the multipliers and shifts repeat.
    pub per_channel: bool,
}

impl<'a> Weights<'a> {
    pub(super) fn of(layer: &Layer<'a>) -> Option<Self> {
        let (input, output) = (layer.input(0)?, layer.output());
        let (words, _) = layer.parameters().as_chunks();
        let (&[zero_point, groups, per_channel], rest) = words.split_first_chunk()?;
        let groups = u32::from_le_bytes(groups) as usize;
        let (inputs, outputs) = (input.channels(), output.channels());
        let (bias, rest) = rest.split_at_checked(outputs)?;
        let (multipliers, rest) = rest.split_at_checked(outputs)?;
        let (shifts, rest) = rest.split_at_checked(outputs)?;

        let [rows, columns] = layer.filter().size;
        let pixels = [output.rows(), output.columns()];
        let (taps, fits) = match (layer.operator(), layer.kind()) {
            (Operator::Dense, Kind::Fold) => (input.rows(), pixels == [1, input.columns()]),
            (_, Kind::Fold) => return None,
            (Operator::Conv, _) => (product(&[rows, columns]), true),
            (Operator::Depthwise, _) => (product(&[rows, columns]), groups == inputs),
            (Operator::Dense, _) => (1, pixels == [input.rows(), input.columns()]),
            _ => return None,
        };
        let len = product(&[outputs, taps, inputs.checked_div(groups)?]);
        let even = inputs.checked_rem(groups)? == 0 && outputs.checked_rem(groups)? == 0;
        let grouped = groups == 1 || layer.operator() != Operator::Dense;
        (layer.is_plain() && fits && even && grouped).then_some(Self {
            values: rest.as_flattened().get(..len)?,
            bias,
            multipliers,
            shifts,
            zero_point: i32::from_le_bytes(zero_point),
            groups,
            per_channel: per_channel != [0; 4],
        })
    }
}
