//! From two views to the fewest axes that describe the copy, with every check on the views.

use super::Side;
use super::pair::{Pair, descends};
use super::pieces::{Axis, Pieces};
use crate::layout::{Layout, View};
use crate::num::Num;
use crate::storage::numbered;
use crate::{Error, Int, Quantity};

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Pieces<T, MAX_RANK, LOOPS> {
    /// Sets the axes, in the order in which they ascend on the side `lead`, with a descriptor for
    /// each byte. That side must not overlap itself.
    #[inline(always)]
    pub fn set_axes(
        &mut self,
        source: &View<T, MAX_RANK>,
        destination: &View<T, MAX_RANK>,
        element_bytes: Num<T>,
        lead: Side,
    ) -> Result<(), Error> {
        let mut start = Pair::of(source.offset(), destination.offset());
        let mut end = start.plus(Pair::of(1, 1));
        let mut rank = 0;
        let strides = source.strides().iter().zip(destination.strides());
        for (&len, (&from, &to)) in source.shape().iter().zip(strides).rev() {
            let len = Num::<T>::of(len);
            if len == Num::one() {
                continue;
            }
            let mut stride = Pair::of(from, to);
            let reach = stride.times(len - Num::one());
            if from >= 0 {
                end.source += reach.source;
            }
            if to >= 0 {
                end.destination += reach.destination;
            }
            if lead.pick(from, to) < 0 {
                (start, stride) = (start.plus(reach), stride.negated());
            }
            self.insert(rank, len, stride.times(element_bytes), lead);
            rank = rank.wrapping_add(1);
        }
        let end = end.source.max(end.destination).checked_mul(element_bytes);
        end.ok_or(Error::Overflow(Quantity::ByteOffset))?;

        start = start.times(element_bytes);
        self.first.source = start.source.value();
        self.first.destination = start.destination.value();
        self.count = Num::of(source.elements()) * element_bytes;
        self.merge(rank, element_bytes, lead)
            .map_err(|pitch| overlap(lead.pick(source, destination), pitch, element_bytes, lead))
    }

    /// One step of an insertion sort. Row-major views come in order, so nothing moves.
    #[inline(always)]
    fn insert(&mut self, mut position: usize, len: Num<T>, pitch: Pair<T>, lead: Side) {
        while let Some(&below) = self.outer.get(position.wrapping_sub(1))
            && below.pitch.on(lead) > pitch.on(lead)
            && let Some(slot) = self.outer.get_mut(position)
        {
            *slot = below;
            position = position.wrapping_sub(1);
        }
        if let Some(slot) = self.outer.get_mut(position) {
            let rests = Num::zero();
            *slot = Axis { len, pitch, rests };
        }
    }

    /// Puts an element's bytes before the `rank` sorted axes, and merges each axis that continues
    /// the one before. The error is a pitch that is within the reach of the smaller ones.
    #[inline(always)]
    fn merge(&mut self, rank: usize, element_bytes: Num<T>, lead: Side) -> Result<(), Num<T>> {
        let mut inner = Axis {
            len: element_bytes,
            pitch: Pair::of(1, 1),
            rests: Num::zero(),
        };
        let (mut span, mut finished) = (element_bytes, 0);
        for position in 0..rank {
            let Some(&axis) = self.outer.get(position) else {
                break;
            };
            let pitch = axis.pitch.on(lead);
            if pitch < span {
                return Err(pitch);
            }
            span += pitch * (axis.len - Num::one());
            if axis.pitch == inner.pitch.times(inner.len) && !self.wraps(&inner, lead.other()) {
                inner.len = inner.len * axis.len;
            } else {
                *self.axis_mut(finished) = inner;
                (inner.len, inner.pitch) = (axis.len, axis.pitch);
                finished = finished.wrapping_add(1);
            }
        }
        *self.axis_mut(finished) = inner;
        self.axis_count = finished.wrapping_add(1);
        Ok(())
    }

    /// Whether one more step along `axis` would go round the end of the integer type, to where
    /// another axis only seems to continue it.
    #[inline(always)]
    fn wraps(&self, axis: &Axis<T>, side: Side) -> bool {
        let (start, pitch) = (self.first.start().on(side), axis.pitch.on(side));
        descends(start + pitch * (axis.len - Num::one()), pitch) != descends(start, pitch)
    }

    #[inline(always)]
    pub fn check_alignment(&self, align: Num<T>) -> Result<(), Error> {
        let is_aligned = |bytes: Num<T>| bytes.div_rem(align).1.is_zero();
        let (start, len) = (self.first.start(), self.axis(0).len);
        if !is_aligned(len) {
            return Err(Error::RunMisaligned { len: len.wide() });
        }
        for number in 0..self.axis_count {
            // A backward pitch wraps, so the test is on where it leads.
            let offset = match number {
                0 => start,
                _ => start.plus(self.axis(number).pitch),
            };
            if !is_aligned(offset.source) {
                return Err(Error::Misaligned(Side::Source.argument()));
            }
            if !is_aligned(offset.destination) {
                return Err(Error::Misaligned(Side::Destination.argument()));
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) fn check_shapes<T: Int>(source: &[T], destination: &[T]) -> Result<(), Error> {
    let pairs = source.iter().zip(destination);
    let axis = pairs.take_while(|(from, to)| from == to);
    let axis = axis.fold(0usize, |axis, _| axis.wrapping_add(1));
    if axis < source.len().max(destination.len()) {
        return Err(Error::AxisDiffers { axis });
    }
    Ok(())
}

/// Names the first axis of `view` that has this pitch.
#[inline(always)]
fn overlap<T: Int, const MAX_RANK: usize>(
    view: &View<T, MAX_RANK>,
    pitch: Num<T>,
    element_bytes: Num<T>,
    side: Side,
) -> Error {
    let mut axes = numbered(view.shape().iter().zip(view.strides()));
    let found = axes.find(|&(_, (len, stride))| {
        !len.is_one() && Num::new(stride.unsigned_abs()) * element_bytes == pitch
    });
    Error::MayOverlap {
        argument: side.argument(),
        axis: found.map_or(0, |(axis, _)| axis),
    }
}
