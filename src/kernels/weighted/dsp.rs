//! The innermost loops in Arm's DSP instructions, which multiply two pairs of 16 bits at once.
//! `loops.rs` has the same functions in safe Rust, and says what they do.
//!
//! Each function checks its bounds before its loop. Only `ldr` and `ldrb` read the caller's bytes,
//! so those need no alignment. The compiler keeps r6 and r7 to itself, so a loop that needs them
//! pushes and pops them, with its arguments.
#![allow(unsafe_code)]

use core::arch::asm;

use super::block::{part, part_mut};
use super::depthwise::Stretch;
use super::product::Product;
use crate::program::format::Le32;
use crate::program::packed::{DEPTHWISE_ROWS, HEAD_WORDS, LANES};

macro_rules! lines {
    ($([$($piece:expr),+])+) => { concat!($($($piece,)+ "\n"),+) };
}

/// Loads a word, and leaves its bytes 0 and 2 as halves of `$even`, and 1 and 3 of `$odd`.
macro_rules! load {
    ($even:literal $odd:literal $($address:expr),+) => { lines!(
        ["ldr ", $odd, ", ", $($address),+]
        ["sxtb16 ", $even, ", ", $odd]
        ["sxtb16 ", $odd, ", ", $odd, ", ror #8"]
    ) };
}

/// Adds the product of the weights in r8 and r9 with the inputs in `$even` and `$odd`.
macro_rules! dot {
    ($sum:literal $even:literal $odd:literal) => { lines!(
        ["smlad ", $sum, ", r8, ", $even, ", ", $sum]
        ["smlad ", $sum, ", r9, ", $odd, ", ", $sum]
    ) };
}

/// Adds r12 words of the input at r10, times the weights at r11, to r0 to r3. A turn takes two
/// words, so an odd count enters halfway.
macro_rules! four_lanes {
    () => { lines!(
        ["tst r12, #1"]
        ["bne 4f"]
        ["3:\n", four_lanes!("r0" "r1" "r2" "r3"), "4:\n", four_lanes!("r0" "r1" "r2" "r3")]
        ["subs r12, #2"]
        ["bhi 3b"]
    ) };
    ($($sum:literal)+) => { lines!(
        [load!("r4" "r5" "[r10], #4")]
        $([load!("r8" "r9" "[r11], #4"), dot!($sum "r4" "r5")])+
    ) };
}

/// Turns sums into outputs, by a lane of the block at r5 and the zero point in r9. It uses r4, r6
/// and r10. Read as signed, a doubled mantissa is 2³² too low, which adding the sum makes up for. A
/// right shift is a product too, with −2^(32 − places); where that is 0, the shift is to the left.
macro_rules! scale {
    ($lane:expr; $($sum:literal)+) => { lines!(
        ["ldr r4, [r5, #16 + 4 * (", $lane, ")]"]
        ["ldrb r6, [r5, #32 + ", $lane, "]"]
        ["mov r10, #-1"]
        ["lsls r10, r10, r6"]
        ["bne 8f"]
        ["and r6, r6, #31"]
        $(
            ["lsl ", $sum, ", ", $sum, ", r6"]
            ["smmlar ", $sum, ", ", $sum, ", r4, ", $sum]
            ["add ", $sum, ", r9"]
        )+
        ["b 9f"]
        ["8:"]
        $(
            ["smmlar ", $sum, ", ", $sum, ", r4, ", $sum]
            ["add ", $sum, ", ", $sum, ", ", $sum, ", asr #31"]
            ["smmlsr ", $sum, ", ", $sum, ", r10, r9"]
        )+
        ["9:"]
        $(["ssat ", $sum, ", #8, ", $sum])+
    ) };
}

/// Loads r0 to r3 with the biases of the block at r5.
macro_rules! biases {
    () => {
        "ldr r0, [r5]\n ldr r1, [r5, #4]\n ldr r2, [r5, #8]\n ldr r3, [r5, #12]"
    };
}

/// Scales r0 to r3, and stores them at r8, which it advances.
macro_rules! write_lanes {
    () => { lines!(
        [scale!(0; "r0"), scale!(1; "r1"), scale!(2; "r2"), scale!(3; "r3")]
        ["strb r1, [r8, #1]\n strb r2, [r8, #2]\n strb r3, [r8, #3]\n strb r0, [r8], #4"]
    ) };
}

#[inline(never)]
pub(super) fn one_lane(mut sum: i32, input: &[Le32], weights: &[Le32]) -> i32 {
    let words = input.len().min(weights.len());
    if words != 0 {
        // SAFETY: it reads `words` words of each slice.
        unsafe {
            asm!(
                "2:",
                load!("r4" "r5" "[r1], #4"),
                load!("r8" "r9" "[r2], #4"),
                dot!("r0" "r4" "r5"),
                "subs r3, #1",
                "bne 2b",
                inout("r0") sum,
                inout("r1") input.as_ptr() => _,
                inout("r2") weights.as_ptr() => _,
                inout("r3") words => _,
                out("r4") _, out("r5") _, out("r8") _, out("r9") _,
                options(nostack, readonly),
            );
        }
    }
    sum
}

#[inline(never)]
pub(super) fn four_lanes(sums: &mut [i32; LANES], input: &[Le32], weights: &[[Le32; LANES]]) {
    let words = input.len().min(weights.len());
    if words != 0 {
        // SAFETY: it reads `words` items of each slice.
        unsafe {
            asm!(
                four_lanes!(),
                inout("r0") sums[0], inout("r1") sums[1], inout("r2") sums[2], inout("r3") sums[3],
                inout("r10") input.as_ptr() => _,
                inout("r11") weights.as_ptr() => _,
                inout("r12") words => _,
                out("r4") _, out("r5") _, out("r8") _, out("r9") _,
                options(nostack, readonly),
            );
        }
    }
}

#[inline(never)]
pub(super) fn full_blocks(
    product: &Product<'_>,
    pixels: usize,
    input: &[u8],
    output: &mut [u8],
) -> Option<()> {
    /// A word of each pixel, at r10 and r11 bytes on, times two lanes of the weights at r12.
    macro_rules! word {
        () => { lines!(
            [load!("r6" "r7" "[r10, r11]")]
            [load!("r4" "r5" "[r10], #4")]
            [load!("r8" "r9" "[r12, #4]"), dot!("r1" "r4" "r5"), dot!("r3" "r6" "r7")]
            [load!("r8" "r9" "[r12], #16"), dot!("r0" "r4" "r5"), dot!("r2" "r6" "r7")]
        ) };
    }
    /// Two lanes of both pixels. The first pixel's inputs end at lr.
    macro_rules! half {
        ($lane:literal) => { lines!(
            ["ldm sp, {{r4, r5, r10}}"]
            ["ldr r0, [r5, #4 * ", $lane, "]"]
            ["ldr r1, [r5, #4 * ", $lane, " + 4]"]
            ["mov r2, r0"]
            ["mov r3, r1"]
            ["add r12, r5, #36 + 4 * ", $lane]
            ["cbnz r4, 4f"]
            ["3:\n", word!(), "4:\n", word!()]
            ["cmp r10, lr"]
            ["bne 3b"]
            ["ldm sp, {{r4-r9}}"]
            [scale!($lane; "r0" "r2")]
            [scale!(concat!($lane, " + 1"); "r1" "r3")]
            ["strb r2, [r7, r8]"]
            ["strb r0, [r7], #1"]
            ["strb r3, [r7, r8]"]
            ["strb r1, [r7], #1"]
            ["str r7, [sp, #12]"]
        ) };
    }
    let Product {
        depth,
        input_step,
        output_step,
        ..
    } = *product;
    let (blocks, lanes) = (product.channels / LANES, product.channels & !(LANES - 1));
    let block_words = depth.checked_mul(LANES)?.checked_add(HEAD_WORDS)?;
    let packed = product
        .packed
        .get(..blocks.checked_mul(block_words)?)?
        .as_ptr_range();
    let input_bytes = input_step.checked_add(depth.wrapping_mul(4))?;
    let output_bytes = output_step.checked_add(lanes)?;
    if blocks == 0 || depth == 0 {
        return Some(());
    }
    for pair in 0..pixels / 2 {
        let pixel = pair.wrapping_mul(2);
        let input = part(input, pixel.wrapping_mul(input_step), input_bytes)?.as_ptr();
        let output = part_mut(output, pixel.wrapping_mul(output_step), output_bytes)?;
        // SAFETY: it reads the blocks in `packed`, of which there is one at least. Of two pixels that
        // lie a step apart, it reads `depth` words and writes four bytes a block. Those end with the
        // slices above.
        unsafe {
            asm!(
                "push {{r0-r8}}",
                "2:",
                half!(0),
                half!(2),
                "sub r12, #8",
                "str r12, [sp, #4]",
                "ldr r0, [sp, #32]",
                "cmp r12, r0",
                "bne 2b",
                "pop {{r0-r8}}",
                inout("r0") depth % 2 => _,
                inout("r1") packed.start => _,
                inout("r2") input => _,
                inout("r3") output.as_mut_ptr() => _,
                inout("r4") output_step => _,
                inout("r5") product.zero => _,
                inout("r8") packed.end => _,
                in("r11") input_step,
                in("lr") input.wrapping_add(depth.wrapping_mul(4)),
                out("r9") _, out("r10") _, out("r12") _,
            );
        }
    }
    if pixels % 2 == 1 {
        let last = pixels.wrapping_sub(1);
        let input = product.pixel(input, last.wrapping_mul(input_step))?;
        let output = part_mut(output, last.wrapping_mul(output_step), lanes)?;
        // SAFETY: as above, for one pixel.
        unsafe {
            asm!(
                "push {{r0-r3, r6, r7}}",
                "2:",
                "mov r5, r11",
                "mov r7, r11",
                biases!(),
                "add r11, #36",
                "ldrd r10, r12, [sp]",
                four_lanes!(),
                "mov r5, r7",
                "mov r8, lr",
                "ldrd r9, r12, [sp, #8]",
                write_lanes!(),
                "mov lr, r8",
                "cmp r11, r12",
                "bne 2b",
                "pop {{r0-r3, r6, r7}}",
                in("r0") input.as_ptr(),
                in("r1") depth,
                in("r2") product.zero,
                in("r3") packed.end,
                inout("r11") packed.start => _,
                inout("lr") output.as_mut_ptr() => _,
                out("r4") _, out("r5") _, out("r8") _, out("r9") _, out("r10") _, out("r12") _,
            );
        }
    }
    Some(())
}

#[inline(never)]
pub(super) fn depthwise(
    stretch: &Stretch<'_>,
    packed: &[Le32],
    (channel, blocks): (usize, usize),
    output: &mut [u8],
) -> Option<()> {
    /// A tap of four lanes, with the weights at r12 and both halves of r11 added to the inputs.
    macro_rules! tap {
        ($address:literal) => { lines!(
            ["ldr r5, ", $address]
            ["sxtab16 r4, r11, r5"]
            ["sxtab16 r5, r11, r5, ror #8"]
            [load!("r8" "r9" "[r12], #4")]
            ["smlabb r0, r4, r8, r0"]
            ["smlabb r1, r5, r9, r1"]
            ["smlatt r2, r4, r8, r2"]
            ["smlatt r3, r5, r9, r3"]
        ) };
    }
    let Stretch {
        taps,
        tap_step,
        pixel_step,
        block_words,
        channels,
        ..
    } = *stretch;
    let lanes = blocks.checked_mul(LANES)?;
    let block_bytes = block_words.checked_add(HEAD_WORDS)?.checked_mul(4)?;
    let packed = packed
        .as_flattened()
        .get(..blocks.checked_mul(block_bytes)?)?
        .as_ptr_range();
    (blocks != 0).then_some(())?;

    // For each row: its first input, and where its first weight lies in a block. A null ends them.
    let mut rows = [[0usize; 2]; DEPTHWISE_ROWS + 1];
    let (mut word, start) = (stretch.first_word, stretch.start.wrapping_add(channel));
    for (slot, row) in rows[..DEPTHWISE_ROWS].iter_mut().zip(stretch.rows) {
        let last_pixel = stretch.pixels.checked_sub(1)?.checked_mul(pixel_step)?;
        let last_tap = taps.checked_sub(1)?.checked_mul(tap_step)?;
        let inputs = part(
            row,
            start,
            last_pixel.checked_add(last_tap)?.checked_add(lanes)?,
        )?;
        (word.checked_add(taps)? <= block_words).then_some(())?;
        *slot = [
            inputs.as_ptr().expose_provenance(),
            word.wrapping_add(HEAD_WORDS),
        ];
        word = word.wrapping_add(stretch.row_words);
    }
    let offset = u32::from(stretch.input_zero.wrapping_neg() as u16);
    for pixel in 0..stretch.pixels {
        let output = part_mut(
            output,
            pixel.wrapping_mul(channels).wrapping_add(channel),
            lanes,
        )?;
        // SAFETY: it reads the blocks in `packed`, of which there is one at least, and writes four
        // bytes of `output` for each. In each of `rows` it reads `taps` words of a block, and as many
        // of the input, which were checked above for the last pixel and block.
        unsafe {
            asm!(
                "push {{r0-r9}}",
                "ldr r5, [sp, #4]",
                "2:",
                biases!(),
                "ldr r7, [sp, #20]",
                "b 6f",
                "3:",
                "ldm sp, {{r4, r5, r10}}",
                "add r6, r4",
                "add r12, r5, r12, lsl #2",
                "cmp r10, #3",
                "beq 5f",
                "4:",
                tap!("[r6]"),
                "add r6, lr",
                "subs r10, #1",
                "bne 4b",
                "b 6f",
                "5:",
                tap!("[r6]"),
                tap!("[r6, lr]"),
                tap!("[r6, lr, lsl #1]"),
                "6:",
                "ldrd r6, r12, [r7], #8",
                "cmp r6, #0",
                "bne 3b",
                "ldm sp, {{r4-r6, r8, r9}}",
                "adds r7, r4, #4",
                write_lanes!(),
                "ldrd r0, r1, [sp, #32]",
                "add r5, r0",
                "strd r7, r5, [sp]",
                "str r8, [sp, #12]",
                "cmp r5, r1",
                "bne 2b",
                "pop {{r0-r9}}",
                inout("r0") pixel.wrapping_mul(pixel_step) => _,
                inout("r1") packed.start => _,
                in("r2") taps,
                inout("r3") output.as_mut_ptr() => _,
                in("r4") stretch.output_zero,
                in("r5") rows.as_ptr(),
                in("r8") block_bytes,
                in("r9") packed.end,
                in("r11") offset | offset << 16,
                in("lr") tap_step,
                out("r10") _, out("r12") _,
            );
        }
    }
    Some(())
}
