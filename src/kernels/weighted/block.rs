//! Packed weights, as the compiler writes them and `docs/program.md` describes them.

use crate::program::Layer;
use crate::program::format::{Le32, product};
use crate::program::packed::{HEAD_WORDS, LANES};

/// The weights of four output channels, or of one, with what turns their sums into outputs.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    head: &'a [Le32; HEAD_WORDS],
    pub(super) weights: &'a [Le32],
}

impl<'a> Block<'a> {
    /// Takes a block with `words` of weights off the front of `packed`.
    #[inline(always)]
    pub(super) fn take(packed: &mut &'a [Le32], words: usize) -> Option<Self> {
        let (head, rest) = packed.split_first_chunk()?;
        let (weights, rest) = rest.split_at_checked(words)?;
        *packed = rest;
        Some(Self { head, weights })
    }

    #[cfg_attr(not(tileplan_dsp), inline(never))]
    pub(super) fn biases(&self) -> [i32; LANES] {
        let ([a, b, c, d, ..], read) = (*self.head, i32::from_le_bytes);
        [read(a), read(b), read(c), read(d)]
    }

    #[cfg_attr(not(tileplan_dsp), inline(never))]
    pub(super) fn scales(&self) -> Scales {
        let ([.., a, b, c, d, shifts], read) = (*self.head, u32::from_le_bytes);
        let mantissas = [read(a), read(b), read(c), read(d)];
        Scales { mantissas, shifts }
    }
}

/// Each lane's mantissa doubled, and its shift plus 32.
pub(super) struct Scales {
    mantissas: [u32; LANES],
    shifts: [u8; LANES],
}

impl Scales {
    #[inline(never)]
    pub(super) fn write(&self, sums: &[i32; LANES], zero: i32, output: &mut [u8; LANES]) {
        *output = [
            scale(sums[0], self.mantissas[0], self.shifts[0], zero),
            scale(sums[1], self.mantissas[1], self.shifts[1], zero),
            scale(sums[2], self.mantissas[2], self.shifts[2], zero),
            scale(sums[3], self.mantissas[3], self.shifts[3], zero),
        ];
    }

    /// Writes as many lanes as `output` has bytes, which is four or one.
    pub(super) fn write_lanes(&self, sums: &[i32; LANES], zero: i32, output: &mut [u8]) {
        if let Some(lanes) = output.first_chunk_mut() {
            self.write(sums, zero, lanes);
        } else if let [only] = output {
            let mut lanes = [0; LANES];
            self.write(sums, zero, &mut lanes);
            *only = lanes[0];
        }
    }
}

/// [`requantize`](crate::kernels::requantize::requantize) and saturation, in fewer instructions.
#[inline(always)]
fn scale(sum: i32, doubled: u32, shift: u8, zero: i32) -> u8 {
    let high = |value: i32| {
        let product = i64::from(value).wrapping_mul(doubled.into());
        ((product >> 32) as i32).wrapping_add((product as u32 >> 31) as i32)
    };
    let shift = u32::from(shift);
    let scaled = if shift < 32 {
        let high = high(sum);
        let halves = high.wrapping_add(high >> 31).wrapping_shr(!shift);
        halves.wrapping_add(1) >> 1
    } else {
        high(sum.wrapping_shl(shift))
    };
    let value = scaled.wrapping_add(zero);
    let value = if value < -128 { -128 } else { value };
    (if value > 127 { 127 } else { value }) as u8
}

/// The width of the next block, when so many channels are left.
#[inline(always)]
pub(super) const fn lanes(left: usize) -> usize {
    if left < LANES { 1 } else { LANES }
}

/// The words of the blocks for `channels` outputs with `depth` words of weights each.
pub(super) fn packed_words(channels: usize, depth: usize) -> usize {
    let blocks = (channels / LANES).wrapping_add(channels % LANES);
    product(&[blocks, HEAD_WORDS]).wrapping_add(product(&[channels, depth]))
}

/// A layer's first word, whose meaning is its operator's, and its blocks.
#[inline(never)]
pub(super) fn parameters<'a>(layer: &Layer<'a>) -> Option<(u32, &'a [Le32])> {
    let (&first, blocks) = layer.parameters().as_chunks().0.split_first()?;
    Some((u32::from_le_bytes(first), blocks))
}

/// The loops only saturate, since a fused activation nearly always has the whole range.
#[inline(never)]
pub(super) fn activate(layer: &Layer<'_>, output: &mut [u8]) {
    let [least, greatest] = layer.bounds();
    if [least, greatest] != [i8::MIN, i8::MAX] {
        for byte in output {
            *byte = (*byte as i8).max(least).min(greatest) as u8;
        }
    }
}

/// The `len` items from `start`.
#[inline(always)]
pub(super) fn part<T>(items: &[T], start: usize, len: usize) -> Option<&[T]> {
    items.get(start..start.wrapping_add(len))
}

/// The `len` items from `start`.
#[inline(always)]
pub(super) fn part_mut<T>(items: &mut [T], start: usize, len: usize) -> Option<&mut [T]> {
    items.get_mut(start..start.wrapping_add(len))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::kernels::requantize::requantize;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn scaling_equals_the_plain_form(
            sum in prop_oneof![any::<i32>(), Just(i32::MIN), Just(i32::MAX)],
            narrowing in 0..32,
            mantissa in prop_oneof![1 << 30..i32::MAX, Just(1 << 30), Just(i32::MAX)],
            shift in -31..=30,
            zero in -128..=127,
        ) {
            let sum = sum >> narrowing;
            let plain = requantize(sum, mantissa, shift).wrapping_add(zero).clamp(-128, 127);
            let packed = super::scale(sum, mantissa as u32 * 2, (shift + 32) as u8, zero);
            prop_assert_eq!(i32::from(packed as i8), plain);
        }
    }
}
