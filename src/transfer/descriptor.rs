//! One command for a DMA engine.

use super::Side;
use super::pair::Pair;
use crate::Int;
use crate::num::Num;

/// One loop of a [`Descriptor`]. It is laid out as a C struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Loop<T> {
    /// How many times it goes round, which is at least once.
    pub count: T,
    /// The bytes from the start of one round to the start of the next, in the source.
    pub source_pitch: i32,
    /// The same in the destination.
    pub destination_pitch: i32,
}

/// A loop that is not used: its count is 1 and its pitches are 0.
impl<T: Int> Default for Loop<T> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            count: T::one(),
            source_pitch: 0,
            destination_pitch: 0,
        }
    }
}

impl<T: Int> Loop<T> {
    #[inline(always)]
    pub(super) fn pitch(&self) -> Pair<T> {
        Pair::of(self.source_pitch, self.destination_pitch)
    }
}

/// One command for a DMA engine: a run of contiguous bytes, repeated by `LOOPS` nested loops.
///
/// It is laid out as a C struct, and counts bytes from the start of each view's buffer. Engines
/// measure a loop's stride in one of three ways, and it gives each in O(`LOOPS`):
///
/// | Stride | Reaches the start of the loop's next round from |
/// | --- | --- |
/// | [`pitches`](Self::pitches) | the start of this round |
/// | [`jumps`](Self::jumps) | the start of this round's last run |
/// | [`gaps`](Self::gaps) | the end of this round's last run |
///
/// A loop whose count is 1 takes no stride, and all three are 0.
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::transfer::{Engine, Side, Transfers};
///
/// let block = View::<u32, 3>::new(&[2, 10, 10])?.slice(1, 0..3)?.slice(2, 0..4)?;
/// let local = View::new(block.shape())?;
/// let descriptor = Transfers::new(&block, &local, 1, &Engine::TI_EDMA3)?.get(0).unwrap();
///
/// assert_eq!((descriptor.len, descriptor.loops.map(|it| it.count)), (4, [3, 2]));
/// assert_eq!(descriptor.bytes(), 24);
/// assert_eq!(descriptor.pitches(Side::Source), [10, 100]);
/// assert_eq!(descriptor.jumps(Side::Source), [10, 80]);
/// assert_eq!(descriptor.gaps(Side::Source), [6, 76]);
/// assert_eq!(descriptor.gaps(Side::Destination), [0, 0]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Descriptor<T, const LOOPS: usize> {
    /// The offset of the first run in the source's buffer.
    pub source: T,
    /// The offset of the first run in the destination's buffer.
    pub destination: T,
    /// The length of each run.
    pub len: T,
    /// The loops, innermost first.
    pub loops: [Loop<T>; LOOPS],
}

/// A descriptor that moves nothing, to fill a table with.
impl<T: Int, const LOOPS: usize> Default for Descriptor<T, LOOPS> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            source: T::zero(),
            destination: T::zero(),
            len: T::zero(),
            loops: [Loop::default(); LOOPS],
        }
    }
}

impl<T: Int, const LOOPS: usize> Descriptor<T, LOOPS> {
    /// The bytes that it moves in all. That fits `T` for each descriptor of a
    /// [`Transfers`](super::Transfers).
    #[inline]
    #[must_use]
    pub fn bytes(&self) -> T {
        let mut bytes = Num::<T>::of(self.len);
        for repeat in &self.loops {
            bytes = bytes.wrapping_mul(Num::of(repeat.count));
        }
        bytes.value()
    }

    /// Each loop's stride on `side`, from the start of one round to the start of the next.
    #[inline]
    #[must_use]
    pub fn pitches(&self, side: Side) -> [i32; LOOPS] {
        let mut pitches = [0; LOOPS];
        for (pitch, repeat) in pitches.iter_mut().zip(&self.loops) {
            *pitch = side.pick(repeat.source_pitch, repeat.destination_pitch);
        }
        pitches
    }

    /// Each loop's stride on `side`, from the start of a round's last run to the next round.
    #[inline]
    #[must_use]
    pub fn jumps(&self, side: Side) -> [i64; LOOPS] {
        self.strides_from(0, side)
    }

    /// Each loop's stride on `side`, from the end of a round's last run to the next round.
    #[inline]
    #[must_use]
    pub fn gaps(&self, side: Side) -> [i64; LOOPS] {
        self.strides_from(self.len.into_wide() as i64, side)
    }

    /// The strides for an engine whose address moves by `moved` during a run.
    #[inline(always)]
    fn strides_from(&self, mut moved: i64, side: Side) -> [i64; LOOPS] {
        let mut strides = [0; LOOPS];
        for (stride, repeat) in strides.iter_mut().zip(&self.loops) {
            if repeat.count > T::one() {
                let pitch = i64::from(side.pick(repeat.source_pitch, repeat.destination_pitch));
                let steps = (repeat.count.into_wide() as i64).wrapping_sub(1);
                *stride = pitch.wrapping_sub(moved);
                moved = moved.wrapping_add(pitch.wrapping_mul(steps));
            }
        }
        strides
    }

    /// A plain copy would be a call to `memcpy` on a small chip, which takes five times as long.
    #[inline(always)]
    pub(super) fn by_fields(&self) -> Self {
        let mut loops = [Loop::default(); LOOPS];
        for (copy, repeat) in loops.iter_mut().zip(&self.loops) {
            copy.count = repeat.count;
            copy.source_pitch = repeat.source_pitch;
            copy.destination_pitch = repeat.destination_pitch;
        }
        Self { loops, ..*self }
    }

    #[inline(always)]
    pub(super) fn start(&self) -> Pair<T> {
        Pair::of(self.source, self.destination)
    }

    #[inline(always)]
    pub(super) fn shift(&mut self, distance: Pair<T>) {
        self.set_start(self.start().plus(distance));
    }

    #[inline(always)]
    pub(super) fn set_start(&mut self, start: Pair<T>) {
        (self.source, self.destination) = (start.source.value(), start.destination.value());
    }
}
