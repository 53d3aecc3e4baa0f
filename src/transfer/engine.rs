//! What a DMA engine can do in one descriptor.

use core::ops::RangeInclusive;

use crate::{Argument, Error};

/// One end of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Side {
    /// The memory that is read.
    Source,
    /// The memory that is written.
    Destination,
}

impl Side {
    #[inline(always)]
    pub(super) fn pick<X>(self, source: X, destination: X) -> X {
        match self {
            Self::Source => source,
            Self::Destination => destination,
        }
    }

    #[inline(always)]
    pub(super) fn other(self) -> Self {
        self.pick(Self::Destination, Self::Source)
    }

    #[inline(always)]
    pub(super) fn argument(self) -> Argument {
        self.pick(Argument::Source, Argument::Destination)
    }
}

/// The limits of one of an [`Engine`]'s loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct LoopLimit {
    pub(super) max_count: u32,
    pub(super) min_stride: i32,
    pub(super) max_stride: i32,
}

impl LoopLimit {
    /// A loop that goes round at most `max_count` times, with a stride in bytes that is within
    /// `stride` on each side. The stride is a pitch, unless the engine counts
    /// [gaps](Engine::gaps) or [jumps](Engine::jumps).
    ///
    /// A loop whose `max_count` is 1 is never used, so an engine that is described at run time can
    /// have fewer loops than its type.
    pub const fn new(max_count: u32, stride: RangeInclusive<i32>) -> Self {
        Self {
            max_count,
            min_stride: *stride.start(),
            max_stride: *stride.end(),
        }
    }
}

/// What the loops' stride limits bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Stride {
    Pitch,
    Jump,
    Gap,
}

/// The limits of a DMA engine whose descriptors have `LOOPS` loops. All figures are in bytes.
///
/// Take a preset, or build one in a `const`. No step can fail, and each takes constant time.
/// [`Transfers::new`](super::Transfers::new) refuses limits that make no sense, and
/// [`check`](Self::check) does so at compile time.
///
/// # Example
/// ```
/// use tileplan::transfer::{Engine, LoopLimit, Side};
///
/// // Loads words into a local memory that it can only fill in order, 64 KiB at a time.
/// const LOAD: Engine<1> = Engine::new(4096, [LoopLimit::new(255, 0..=65_535)])
///     .align(4)
///     .packed(Side::Destination)
///     .max_bytes(64 << 10);
/// const STORE: Engine<1> = LOAD.packed(Side::Source);
/// const _: () = assert!(LOAD.check().is_ok() && STORE.check().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Engine<const LOOPS: usize> {
    pub(super) max_len: u32,
    pub(crate) align: u32,
    pub(super) max_bytes: Option<u32>,
    pub(super) loops: [LoopLimit; LOOPS],
    pub(super) packed: Option<Side>,
    pub(super) stride: Stride,
}

impl<const LOOPS: usize> Engine<LOOPS> {
    /// An engine whose longest run is `max_len`, with these loops around it, innermost first.
    pub const fn new(max_len: u32, loops: [LoopLimit; LOOPS]) -> Self {
        Self {
            max_len,
            align: 1,
            max_bytes: None,
            loops,
            packed: None,
            stride: Stride::Pitch,
        }
    }

    /// Makes every offset, run length and pitch a multiple of `align`, which is 1 by default.
    ///
    /// Offsets count from the start of a buffer, so the buffers must be aligned too.
    pub const fn align(self, align: u32) -> Self {
        Self { align, ..self }
    }

    /// Says that `side` has no strides, as with a stream or some local memories.
    ///
    /// Each descriptor is then contiguous on that side, and they come in ascending order there.
    /// The loops' stride limits apply only to the other side.
    pub const fn packed(self, side: Side) -> Self {
        Self {
            packed: Some(side),
            ..self
        }
    }

    /// Limits the bytes that one descriptor moves in all. By default only the loops do.
    pub const fn max_bytes(self, max_bytes: u32) -> Self {
        Self {
            max_bytes: Some(max_bytes),
            ..self
        }
    }

    /// Says that each loop's stride limit bounds its [jump](super::Descriptor::jumps), from the
    /// start of a round's last run to the next round, and not its pitch.
    pub const fn jumps(self) -> Self {
        Self {
            stride: Stride::Jump,
            ..self
        }
    }

    /// The same engine in a type with `MORE` loops, the new ones unused, in O(`MORE`). Engines that
    /// are chosen at run time can then share one type, and one copy of the planner.
    pub const fn with_loops<const MORE: usize>(self) -> Engine<MORE> {
        const { assert!(MORE >= LOOPS, "an engine cannot lose loops") };
        let mut loops = [LoopLimit::new(1, 0..=0); MORE];
        let (mut from, mut to): (&[_], &mut [_]) = (&self.loops, &mut loops);
        while let ([limit, later @ ..], [slot, rest @ ..]) = (from, to) {
            *slot = *limit;
            (from, to) = (later, rest);
        }
        Engine {
            max_len: self.max_len,
            align: self.align,
            max_bytes: self.max_bytes,
            loops,
            packed: self.packed,
            stride: self.stride,
        }
    }

    /// Checks that the limits make sense, in O(`LOOPS`).
    ///
    /// # Errors
    /// If `align` or a loop's `max_count` is zero, a loop's `stride` is reversed, or `max_len` or
    /// `max_bytes` is less than `align`.
    #[inline]
    pub const fn check(&self) -> Result<(), Error> {
        if self.align == 0 {
            return Err(Error::Zero(Argument::Align));
        }
        if self.max_len < self.align {
            return Err(below_align(self.max_len, Argument::MaxLen));
        }
        if let Some(max_bytes) = self.max_bytes
            && max_bytes < self.align
        {
            return Err(below_align(max_bytes, Argument::MaxBytes));
        }
        let (mut loops, mut position) = (self.loops.as_slice(), 0usize);
        while let [limit, outer @ ..] = loops {
            if limit.max_count == 0 {
                let argument = Argument::MaxCount;
                return Err(Error::ZeroAt { argument, position });
            }
            if limit.min_stride > limit.max_stride {
                let argument = Argument::Stride;
                return Err(Error::ReversedAt { argument, position });
            }
            (loops, position) = (outer, position.wrapping_add(1));
        }
        Ok(())
    }

    /// The longest run, before it is rounded down to the alignment.
    #[inline]
    pub(super) fn longest_run(&self) -> u32 {
        self.max_len.min(self.max_bytes.unwrap_or(u32::MAX))
    }
}

impl Engine<1> {
    /// Says that the loop's stride limit bounds the gap from the end of one run to the start of
    /// the next, and not the pitch.
    pub const fn gaps(self) -> Self {
        Self {
            stride: Stride::Gap,
            ..self
        }
    }
}

const fn below_align(limit: u32, argument: Argument) -> Error {
    match limit {
        0 => Error::Zero(argument),
        _ => Error::BelowAlign(argument),
    }
}
