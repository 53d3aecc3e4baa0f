//! Carrying out a descriptor without an engine.

use core::iter::FusedIterator;

use super::{Descriptor, Side};
use crate::int::non_negative;
use crate::num::Num;
use crate::{Argument, Error, Int, Quantity};

impl<T: Int, const LOOPS: usize> Descriptor<T, LOOPS> {
    /// Its runs in the order that an engine copies them, each as a descriptor without loops, in
    /// O(`LOOPS`) each.
    ///
    /// # Example
    /// ```
    /// use tileplan::layout::View;
    /// use tileplan::transfer::{Engine, Transfers};
    ///
    /// let middle = View::<u32, 2>::new(&[3, 4])?.slice(1, 1..3)?;
    /// let transfers = Transfers::new(&middle, &View::new(&[3, 2])?, 1, &Engine::BCM2835)?;
    /// let runs = transfers.iter().flat_map(|descriptor| descriptor.runs());
    /// let runs = runs.map(|run| (run.source, run.destination, run.len));
    /// assert!(runs.eq([(1, 0, 2), (5, 2, 2), (9, 4, 2)]));
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    #[inline]
    pub fn runs(&self) -> DescriptorRuns<T, LOOPS> {
        DescriptorRuns {
            next: *self,
            rounds: [Num::zero(); LOOPS],
            is_done: self.is_idle(),
        }
    }

    /// Does what an engine would, between the two views' buffers, in time that follows the bytes.
    ///
    /// The slices can hold bytes or whole elements. The descriptor counts bytes either way.
    ///
    /// # Errors
    /// [`Error::OutsideBuffer`] if a slice is too short, and [`Error::PartialItem`] if a run
    /// would divide an `X`. A descriptor made by hand is also refused if it has a negative field or
    /// reaches outside `0..T::MAX`. After an error nothing has been written.
    ///
    /// # Example
    /// ```
    /// use tileplan::layout::View;
    /// use tileplan::transfer::{Engine, Transfers};
    ///
    /// let (matrix, mut result) = ([1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], [0.0; 6]);
    /// let transposed = View::<u32, 2>::new(&[2, 3])?.permute(&[1, 0])?;
    /// let dense = View::new(transposed.shape())?;
    /// for descriptor in Transfers::new(&transposed, &dense, size_of::<f32>(), &Engine::FLAT)? {
    ///     descriptor.copy(&matrix, &mut result)?;
    /// }
    /// assert_eq!(result, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    pub fn copy<X: Copy>(&self, source: &[X], destination: &mut [X]) -> Result<(), Error> {
        let size = Num::<T>::of(size_of::<X>());
        non_negative(self.len, Argument::Len)?;
        for repeat in &self.loops {
            non_negative(repeat.count, Argument::Count)?;
        }
        if self.is_idle() {
            return Ok(());
        }
        self.check_slice(Side::Source, source.len(), size)?;
        self.check_slice(Side::Destination, destination.len(), size)?;

        let in_items = |bytes: T| Num::<T>::of(bytes).over(size).index();
        let len = in_items(self.len);
        for run in self.runs() {
            let from = source.get(in_items(run.source)..).unwrap_or_default();
            let to = destination.get_mut(in_items(run.destination)..);
            let pairs = to.unwrap_or_default().iter_mut().zip(from);
            pairs.take(len).for_each(|(to, from)| *to = *from);
        }
        Ok(())
    }

    fn is_idle(&self) -> bool {
        self.len <= T::zero() || self.loops.iter().any(|repeat| repeat.count <= T::zero())
    }

    /// Checks that each run on `side` is whole items of a slice of `items` items of `size` bytes.
    fn check_slice(&self, side: Side, items: usize, size: Num<T>) -> Result<(), Error> {
        let is_whole = |bytes: Num<T>| !size.is_zero() && bytes.div_rem(size).1.is_zero();
        let start = non_negative(side.pick(self.source, self.destination), side.argument())?;
        let (mut lowest, mut end) = (start, start.saturating_add(self.len.into_wide()));
        let mut are_whole = is_whole(Num::new(start)) && is_whole(Num::of(self.len));
        for (repeat, pitch) in self.loops.iter().zip(self.pitches(side)) {
            let steps = repeat.count.into_wide().wrapping_sub(1);
            let reach = steps.saturating_mul(pitch.unsigned_abs().into());
            if pitch < 0 {
                lowest = lowest.checked_sub(reach).ok_or(Error::NegativeAddress)?;
            } else {
                end = end.saturating_add(reach);
            }
            are_whole &= steps == 0 || is_whole(Num::of(pitch.unsigned_abs()));
        }
        if end > T::PLAN_MAX {
            return Err(Error::Overflow(Quantity::ByteOffset));
        }
        if !are_whole {
            return Err(Error::PartialItem(side.argument()));
        }
        match Num::<T>::new(end).over(size).wide() {
            needed if needed > items as u64 => Err(Error::OutsideBuffer { needed }),
            _ => Ok(()),
        }
    }
}

/// The iterator of [`Descriptor::runs`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct DescriptorRuns<T: Int, const LOOPS: usize> {
    /// Its offsets are those of the next run.
    next: Descriptor<T, LOOPS>,
    rounds: [Num<T>; LOOPS],
    is_done: bool,
}

impl<T: Int, const LOOPS: usize> Iterator for DescriptorRuns<T, LOOPS> {
    type Item = Descriptor<T, 0>;

    #[inline]
    fn next(&mut self) -> Option<Descriptor<T, 0>> {
        if self.is_done {
            return None;
        }
        let run = Descriptor {
            source: self.next.source,
            destination: self.next.destination,
            len: self.next.len,
            loops: [],
        };
        for (round, repeat) in self.rounds.iter_mut().zip(self.next.loops) {
            if *round + Num::one() < Num::of(repeat.count) {
                *round += Num::one();
                self.next.shift(repeat.pitch());
                return Some(run);
            }
            self.next.shift(repeat.pitch().times(*round).negated());
            *round = Num::zero();
        }
        self.is_done = true;
        Some(run)
    }
}

impl<T: Int, const LOOPS: usize> FusedIterator for DescriptorRuns<T, LOOPS> {}
