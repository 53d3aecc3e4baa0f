//! Functions of one element.

use super::shared::{is_elementwise, leading, signed, source};
use crate::program::{Buffers, ElementType, Layer, Operator, Routine, Step};

/// Looks each byte up in a table. That serves logistic, tanh, hard swish, the ReLUs, and a change of
/// quantisation between `i8` and `i8` or `u8`.
pub const TABLE: Routine = Routine::new(Operator::Table, accepts_table, look_up);
/// Turns floats into `i8` or `u8`. A value out of range saturates, and a NaN gives the zero point.
pub const QUANTIZE: Routine = Routine::new(Operator::Quantize, accepts_floats, quantize);
/// Turns `i8` or `u8` into floats.
pub const DEQUANTIZE: Routine = Routine::new(Operator::Dequantize, accepts_floats, dequantize);

fn element_bytes(layer: &Layer<'_>) -> (usize, usize) {
    let (input, output) = (layer.input_unchecked(0), layer.output());
    (input.element_type().bytes(), output.element_type().bytes())
}

fn accepts_table(layer: &Layer<'_>) -> bool {
    is_elementwise(layer) && element_bytes(layer) == (1, 1) && layer.parameters().len() == 256
}

fn look_up(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let Some(table) = step.layer().parameters().first_chunk::<256>() else {
        return;
    };
    let inputs = source(step, buffers, 0);
    for (output, &input) in buffers.output.iter_mut().zip(inputs) {
        *output = table.get(usize::from(input)).copied().unwrap_or(0);
    }
}

fn accepts_floats(layer: &Layer<'_>) -> bool {
    let bytes = match layer.operator() {
        Operator::Quantize => (4, 1),
        _ => (1, 4),
    };
    is_elementwise(layer) && element_bytes(layer) == bytes && layer.parameters().len() == 4
}

fn scale(layer: &Layer<'_>) -> f32 {
    leading(layer).map_or(0.0, |([bits], _)| f32::from_bits(bits as u32))
}

#[allow(clippy::float_arithmetic, reason = "the model's input is a float")]
fn quantize(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let (scale, output) = (scale(step.layer()), step.layer().output());
    let (zero, unsigned) = (
        output.zero_point(),
        output.element_type() == ElementType::UInt8,
    );
    let (least, greatest) = if unsigned { (0, 255) } else { (-128, 127) };
    let (inputs, _) = source(step, buffers, 0).as_chunks();
    for (output, &input) in buffers.output.iter_mut().zip(inputs) {
        // Doubling is exact, so whole halves are enough to round with ties away from zero.
        let halves = (f32::from_le_bytes(input) / scale * 2.0) as i32;
        let rounded = halves.wrapping_sub(halves / 2);
        *output = rounded.wrapping_add(zero).max(least).min(greatest) as u8;
    }
}

#[allow(clippy::float_arithmetic, reason = "the model's output is a float")]
fn dequantize(step: &Step<'_>, buffers: &mut Buffers<'_>) {
    let (scale, input) = (scale(step.layer()), step.layer().input_unchecked(0));
    let (zero, unsigned) = (
        input.zero_point(),
        input.element_type() == ElementType::UInt8,
    );
    let inputs = source(step, buffers, 0);
    for (output, &input) in buffers.output.as_chunks_mut().0.iter_mut().zip(inputs) {
        let value = if unsigned {
            input.into()
        } else {
            signed(input)
        };
        // The product is exact in an `f64`, so one rounding to `f32` gives the same bits.
        *output = (value.wrapping_sub(zero) as f32 * scale).to_le_bytes();
    }
}
