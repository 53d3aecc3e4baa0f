//! Engines whose limits are taken from their drivers.

use core::ops::RangeInclusive;

use super::{Engine, LoopLimit};

const ANY_I16: RangeInclusive<i32> = i16::MIN as i32..=i16::MAX as i32;

impl Engine<0> {
    /// Copies one run of up to `u32::MAX` bytes at a time, as `memcpy` does. For a flat engine
    /// with a narrower length register, write `Engine::new(65_535, [])`.
    pub const FLAT: Self = Self::new(u32::MAX, []);
}

impl Engine<1> {
    /// A full channel of the Raspberry Pi's DMA controller in 2-D mode, which the lite channels
    /// lack: 16,383 runs of 65,535 bytes, with gaps that fit `i16`.
    ///
    /// The run and the count are those that `SetupMemCopy2D` accepts in Circle's
    /// `lib/dmachannel.cpp`. The gaps are signed in QEMU's `hw/dma/bcm2835_dma.c`. That model
    /// moves whole words and never finishes any other run, so use `BCM2835.align(4)` under QEMU.
    pub const BCM2835: Self = Self::new(65_535, [LoopLimit::new(16_383, ANY_I16)]).gaps();

    /// The STM32H7's MDMA in a repeated block transfer: 4,096 runs of 65,536 bytes, with gaps
    /// within ±65,535.
    ///
    /// The figures are those of `IS_MDMA_BLOCK_COUNT`, `IS_MDMA_TRANSFER_LENGTH` and
    /// `IS_MDMA_BLOCK_ADDR_OFFSET` in ST's `stm32h7xx_hal_mdma.h`. If the channel's data size is
    /// more than a byte, pass it to [`align`](Self::align).
    pub const STM32H7_MDMA: Self =
        Self::new(65_536, [LoopLimit::new(4096, -65_535..=65_535)]).gaps();
}

impl Engine<2> {
    /// TI's EDMA3 in an AB-synchronised transfer: two loops of 65,535 around runs of 65,535 bytes,
    /// with pitches that fit `i16`.
    ///
    /// The figures are the types of the count and index fields of `EDMA3_RM_PaRAMRegs` in TI's
    /// EDMA3 low-level driver. `edma_config_pset` in Linux's `drivers/dma/ti/edma.c` shows that the
    /// indices are pitches in this mode.
    ///
    /// One trigger moves one round of the outer loop, so a descriptor needs `loops[1].count` of
    /// them, or a channel that is chained to itself. For an A-synchronised transfer, which takes a
    /// trigger for each run, use `TI_EDMA3.jumps()`.
    pub const TI_EDMA3: Self = Self::new(65_535, [LoopLimit::new(65_535, ANY_I16); 2]);
}
