use super::{ClosedForm, Spread, Stretch, nonzero, split};
use crate::error::attempt;
use crate::int::non_negative;
use crate::num::{Num, Wide};
use crate::storage::Entries;
use crate::{Argument, Error, Int, Quantity};

/// One entry of a [`Workers`] table. It is all zeros for an idle worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct WorkerShare<T> {
    /// How many channels the worker has.
    pub count: T,
    /// Its first channel.
    pub channel_offset: T,
    /// Its first element: `channel_offset × inner_size`.
    pub data_offset: T,
}

/// A [`Split`](super::Split) of one tile's channels over its workers, with data offsets.
///
/// A *worker* is one of a processor's threads, and a channel is `inner_size` elements in a row. The
/// rule is that of [`Spread`], with the idle parts moved to the end. Lookups and iteration give
/// intervals of channels, as in every split. Its table holds a [`WorkerShare`] for each worker.
///
/// # Example
/// ```
/// use tileplan::prelude::*;
/// use tileplan::split::{WorkerShare, Workers};
///
/// let split = Workers::new(10u32, 4)?.inner_size(288)?;
/// assert!(split.iter().eq([0..3, 3..5, 5..8, 8..10]));
/// assert_eq!(split.share(1), Some(WorkerShare { count: 2, channel_offset: 3, data_offset: 864 }));
///
/// let split = Workers::new(2u32, 6)?;
/// assert_eq!(split.active_workers(), 2);
/// assert_eq!(split.write_to(&mut [WorkerShare::default(); 6])?[2], WorkerShare::default());
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Workers<T> {
    /// Over the active workers, of which there may be none.
    active: Spread<T>,
    workers: usize,
    inner_size: Wide<T>,
}

impl<T: Int> Workers<T> {
    /// Splits `channels` of one element each over `workers`, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `channels` is negative or `workers` is 0.
    #[inline]
    pub fn new(channels: T, workers: usize) -> Result<Self, Error> {
        Self::from_wide(non_negative(channels, Argument::Channels)?, workers)
    }

    /// Sets the number of elements in a channel, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `inner_size` is negative, or `channels × inner_size` does not fit `T`.
    #[inline]
    pub fn inner_size(self, inner_size: T) -> Result<Self, Error> {
        self.wide_inner_size(non_negative(inner_size, Argument::InnerSize)?)
    }

    /// How many workers have channels, in constant time. They come first. [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn active_workers(&self) -> usize {
        self.active.parts
    }

    /// The table's entry for `worker`, or `None` past the last, in constant time.
    /// [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn share(&self, worker: usize) -> Option<WorkerShare<T>> {
        (worker < self.workers).then(|| Self::narrow(self.wide_share(worker)))
    }

    #[inline]
    pub(crate) const fn from_wide(channels: u64, workers: usize) -> Result<Self, Error> {
        attempt!(nonzero(workers as u64, Argument::Workers));
        let items = Wide::new(channels);
        let active = Spread {
            items,
            parts: items.min(Wide::count(workers)).index(),
        };
        Ok(Self {
            active,
            workers,
            inner_size: Wide::ONE,
        })
    }

    #[inline]
    pub(crate) const fn wide_inner_size(self, inner_size: u64) -> Result<Self, Error> {
        match self.active.items.get().checked_mul(inner_size) {
            Some(end) if end <= T::PLAN_MAX => Ok(Self {
                inner_size: Wide::new(inner_size),
                ..self
            }),
            _ => Err(Error::Overflow(Quantity::DataLen)),
        }
    }

    #[inline]
    pub(crate) const fn wide_share(&self, worker: usize) -> [Wide<T>; 3] {
        if worker >= self.active.parts {
            return [Wide::ZERO; 3];
        }
        let (start, end) = self.active.bounds(worker);
        Self::share_between(start, end, self.inner_size)
    }

    #[inline]
    const fn share_between(start: Wide<T>, end: Wide<T>, inner_size: Wide<T>) -> [Wide<T>; 3] {
        [end.minus(start), start, start.times(inner_size)]
    }

    #[inline]
    fn narrow([count, channel_offset, data_offset]: [Wide<T>; 3]) -> WorkerShare<T> {
        WorkerShare {
            count: count.value(),
            channel_offset: channel_offset.value(),
            data_offset: data_offset.value(),
        }
    }
}

impl<T: Int> ClosedForm<T> for Workers<T> {
    #[inline]
    fn item_total(&self) -> Wide<T> {
        self.active.items
    }

    #[inline]
    fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        if part < self.active.parts {
            self.active.bounds(part)
        } else {
            (self.active.items, self.active.items)
        }
    }

    #[inline]
    fn part_holding(&self, item: Wide<T>) -> usize {
        self.active.part_holding(item)
    }

    #[inline]
    fn stretch(&self, _number: usize) -> Stretch<T> {
        self.active.padded_stretch(self.workers)
    }
}

split!(Workers, WorkerShare<T>, |split| split.workers);

impl<T: Int> Entries<WorkerShare<T>> for Workers<T> {
    #[inline(always)]
    fn write_entries(&self, mut table: &mut [WorkerShare<T>]) -> usize {
        let inner_size = self.inner_size;
        let share = move |start: Num<T>, end: Num<T>| {
            let wide = |position: Num<T>| Wide::new(position.wide());
            Self::narrow(Self::share_between(wide(start), wide(end), inner_size))
        };
        self.stretch(0)
            .write(&mut table, share, WorkerShare::default());
        self.workers
    }
}
