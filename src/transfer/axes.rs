//! From two views to the fewest axes that describe the copy, with every check on the views.

use super::pair::{Pair, descends};
use super::pieces::{Axis, Pieces};
use super::{Engine, Side};
use crate::layout::View;
use crate::num::Num;
use crate::storage::{read, write};
use crate::{Argument, Error, Int, Quantity};

pub(super) struct Views<'a, T: Int, const MAX_RANK: usize> {
    pub source: &'a View<T, MAX_RANK>,
    pub destination: &'a View<T, MAX_RANK>,
    pub element_bytes: Num<T>,
}

impl<T: Int, const MAX_RANK: usize> Views<'_, T, MAX_RANK> {
    /// The axes by their strides on `side`, longest first.
    #[inline(never)]
    fn sorted_axes(&self, side: Side) -> [usize; MAX_RANK] {
        let view = side.pick(self.source, self.destination);
        // Only an axis of length 1 can have a stride that does not fit, and it is passed over.
        let magnitude = |axis| Num::<T>::new(read(&view.strides, axis).unsigned_abs());
        let mut order = [0; MAX_RANK];
        for axis in 0..view.rank {
            let mut position = axis;
            while let Some(&before) = order.get(position.wrapping_sub(1))
                && magnitude(before) < magnitude(axis)
            {
                write(&mut order, position, before);
                position = position.wrapping_sub(1);
            }
            write(&mut order, position, axis);
        }
        order
    }

    #[inline(always)]
    fn check_shapes(&self) -> Result<(), Error> {
        let axis = self.first_difference();
        axis.map_or(Ok(()), |axis| Err(Error::AxisDiffers { axis }))
    }

    #[cold]
    #[inline(never)]
    fn first_difference(&self) -> Option<usize> {
        let (source, destination) = (self.source, self.destination);
        let shared = source.rank.min(destination.rank);
        let differs = |&axis: &usize| read(&source.shape, axis) != read(&destination.shape, axis);
        let extra = (source.rank != destination.rank).then_some(shared);
        (0..shared).find(differs).or(extra)
    }
}

impl<T: Int, const LOOPS: usize> Pieces<T, LOOPS> {
    /// Sets the start and the axes, in the order in which they ascend on the packed side, or else
    /// in the destination. Empty views leave it as it is.
    #[inline(always)]
    pub fn describe<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        views: &Views<T, MAX_RANK>,
        engine: &Engine<LOOPS>,
    ) -> Result<(), Error> {
        engine.check()?;
        if views.source.elements.is_zero() || views.source.rank != views.destination.rank {
            return views.check_shapes();
        }
        // Most views are row-major already, so the axes are sorted only once a pass has failed.
        // A pass also shows that its side does not overlap itself, so a packed source needs two.
        let (mut lead, mut order) = (Side::Destination, None);
        let mut sorted;
        let end = loop {
            match (self.merge(outer, views, order, lead), engine.packed) {
                (Ok(_), Some(packed)) if packed != lead => (lead, order) = (packed, None),
                (Ok(end), _) => break end,
                (Err(axis), _) if order.is_some() => {
                    let argument = lead.argument();
                    return Err(Error::MayOverlap { argument, axis });
                }
                (Err(_), _) => {
                    views.check_shapes()?;
                    sorted = views.sorted_axes(lead);
                    order = Some(&sorted);
                }
            }
        };
        if end.checked_mul(views.element_bytes).is_none() {
            return Err(Error::Overflow(Quantity::ByteOffset));
        }
        match engine.align {
            1 => Ok(()),
            align => self.check_alignment(outer, Num::of(align)),
        }
    }

    /// Goes through the axes from the last in `order`. It flips each that descends on the side
    /// `lead`, and merges each that continues the one before.
    ///
    /// Returns the greater of the views' ends, in elements. The error is an axis whose two lengths
    /// differ, or whose stride on that side is within the reach of those before it. Figures in
    /// bytes may wrap here, and the caller checks the end afterwards.
    #[inline(never)]
    fn merge<const MAX_RANK: usize>(
        &mut self,
        outer: &mut [Axis<T>; MAX_RANK],
        views: &Views<T, MAX_RANK>,
        order: Option<&[usize; MAX_RANK]>,
        lead: Side,
    ) -> Result<Num<T>, usize> {
        let (source, destination, size) = (views.source, views.destination, views.element_bytes);
        let mut last = Pair::of(source.offset(), destination.offset());
        self.first.set_start(last.times(size));
        self.bytes.len = size;
        let (mut inner, mut unused, mut span) = (&mut self.bytes, &mut outer[..], Num::one());
        for position in (0..source.rank.min(MAX_RANK)).rev() {
            let axis = order.map_or(position, |order| read(order, position));
            let len = *source.shape.get(axis).ok_or(axis)?;
            if len != read(&destination.shape, axis) {
                return Err(axis);
            }
            let (len, steps) = (Num::<T>::of(len), Num::of(len) - Num::one());
            if steps.is_zero() {
                continue;
            }
            let (from, to) = (
                read(&source.strides, axis),
                read(&destination.strides, axis),
            );
            let mut stride = Pair::of(from, to);
            let reach = stride.times(steps);
            if from >= 0 {
                last.source = last.source.wrapping_add(reach.source);
            }
            if to >= 0 {
                last.destination = last.destination.wrapping_add(reach.destination);
            }
            if lead.pick(from, to) < 0 {
                self.first.shift(reach.times(size));
                stride = stride.negated();
            }
            if stride.on(lead) < span {
                return Err(axis);
            }
            span = span.wrapping_add(stride.on(lead).wrapping_mul(steps));

            let (pitch, is_first) = (stride.times(size), unused.len() == MAX_RANK);
            if pitch == inner.pitch.times(inner.len)
                && (is_first || !wraps(inner, self.first.start(), lead.other()))
            {
                inner.len = inner.len.wrapping_mul(len);
            } else {
                (inner, unused) = unused.split_first_mut().ok_or(axis)?;
                (inner.len, inner.pitch) = (len, pitch);
            }
        }
        self.rank = MAX_RANK.wrapping_sub(unused.len());
        Ok(last.source.max(last.destination).wrapping_add(Num::one()))
    }

    #[inline(always)]
    fn check_alignment(&self, outer: &[Axis<T>], align: Num<T>) -> Result<(), Error> {
        let is_aligned = |bytes: Num<T>| bytes.div_rem(align).1.is_zero();
        if !is_aligned(self.bytes.len) {
            let len = self.bytes.len.wide();
            return Err(Error::RunMisaligned { len });
        }
        let (mut offset, mut number) = (self.first.start(), 0);
        loop {
            if !is_aligned(offset.source) {
                return Err(Error::Misaligned(Argument::Source));
            }
            if !is_aligned(offset.destination) {
                return Err(Error::Misaligned(Argument::Destination));
            }
            if number >= self.rank {
                return Ok(());
            }
            // A backward pitch wraps, so the test is on where it leads.
            number = number.wrapping_add(1);
            offset = self.first.start().plus(self.axis(outer, number).pitch);
        }
    }
}

/// Whether a step past the axis's last position would go round the end of the integer type, to
/// where another axis only seems to continue it.
#[inline(always)]
fn wraps<T: Int>(axis: &Axis<T>, start: Pair<T>, side: Side) -> bool {
    let (start, pitch) = (start.on(side), axis.pitch.on(side));
    let reach = pitch.wrapping_mul(axis.len.wrapping_sub(Num::one()));
    descends(start.wrapping_add(reach), pitch) != descends(start, pitch)
}
