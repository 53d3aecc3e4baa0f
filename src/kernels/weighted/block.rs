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
    pub(super) fn scales(&self) -> [Scale; LANES] {
        let [.., a, b, c, d, shifts] = self.head;
        let scale = |mantissa: &Le32, shift| Scale::new(u32::from_le_bytes(*mantissa), shift);
        [
            scale(a, shifts[0]),
            scale(b, shifts[1]),
            scale(c, shifts[2]),
            scale(d, shifts[3]),
        ]
    }
}

/// [`requantize`](crate::kernels::requantize::requantize) and saturation, in fewer instructions.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    doubled_mantissa: u32,
    /// The shift with its bits inverted: one less than the places to the right.
    inverted_shift: i32,
}

impl Scale {
    #[inline(always)]
    fn new(doubled_mantissa: u32, shift_plus_32: u8) -> Self {
        let inverted_shift = 31i32.wrapping_sub(shift_plus_32.into());
        Self {
            doubled_mantissa,
            inverted_shift,
        }
    }

    // On Cortex-M0, the Arm without atomics, a long product is a call anyway, and copies
    // of this would only take flash.
    #[cfg_attr(
        any(not(target_arch = "arm"), target_has_atomic = "32"),
        inline(always)
    )]
    #[cfg_attr(all(target_arch = "arm", not(target_has_atomic = "32")), inline(never))]
    pub(super) fn apply(self, sum: i32, zero: i32) -> u8 {
        let scaled = if self.inverted_shift < 0 {
            self.high(sum.wrapping_shl(!self.inverted_shift as u32))
        } else {
            let high = self.high(sum);
            let halves = high
                .wrapping_add(high >> 31)
                .wrapping_shr(self.inverted_shift as u32);
            halves.wrapping_add(1) >> 1
        };
        let value = scaled.wrapping_add(zero);
        let value = if value < -128 { -128 } else { value };
        (if value > 127 { 127 } else { value }) as u8
    }

    #[inline(always)]
    const fn high(self, value: i32) -> i32 {
        let product = (value as i64).wrapping_mul(self.doubled_mantissa as i64);
        ((product >> 32) as i32).wrapping_add((product as u32 >> 31) as i32)
    }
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
            let packed = super::Scale::new(mantissa as u32 * 2, (shift + 32) as u8).apply(sum, zero);
            prop_assert_eq!(i32::from(packed as i8), plain);
        }
    }
}
