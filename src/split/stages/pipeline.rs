use core::iter::FusedIterator;

use super::{StageTime, Stages};
use crate::storage::{Entries, check_positions, into_iter, plan, write_positions};
use crate::{Error, Int, Interval};

/// The result of [`Stages`]: an interval of items for each device. [Example](Stages#example).
///
/// Each device in turn takes all the items that it can within the least time. An idle device gets
/// an empty interval at the position that those before it reached.
///
/// It stores no intervals, so iterating or writing it takes O(items + devices). Its table can have
/// any integer type that holds the number of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Pipeline<'a, C, S, B = C, K = B> {
    stages: Stages<'a, C, S, B, K>,
    time: StageTime,
}

impl<'a, C: Int, S: Int, B: Int, K: Int> Pipeline<'a, C, S, B, K> {
    pub(super) fn new(stages: Stages<'a, C, S, B, K>, time: StageTime) -> Self {
        Self { stages, time }
    }

    /// The time of the slowest stage, which no other cut beats, in constant time.
    pub const fn time(&self) -> StageTime {
        self.time
    }

    /// The number of devices, idle ones included, in constant time.
    #[must_use]
    pub const fn parts(&self) -> usize {
        self.stages.speeds.len()
    }

    /// Every device's items in order, in O(items + devices) for all.
    pub fn iter(&self) -> PipelineParts<'a, C, S, B, K> {
        PipelineParts {
            pipeline: *self,
            device: 0,
            start: 0,
        }
    }
}

/// The iterator of [`Pipeline::iter`]. Each stage starts where the last one ended, so it only goes
/// forwards.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct PipelineParts<'a, C, S, B = C, K = B> {
    pipeline: Pipeline<'a, C, S, B, K>,
    device: usize,
    start: usize,
}

impl<C: Int, S: Int, B: Int, K: Int> Iterator for PipelineParts<'_, C, S, B, K> {
    type Item = Interval;

    fn next(&mut self) -> Option<Interval> {
        let (Pipeline { stages, time }, start) = (&self.pipeline, self.start);
        let device = (self.device..stages.speeds.len()).next()?;
        self.device = device.wrapping_add(1);
        self.start = stages.fill(device, start, time.ratio()).end;
        Some(Interval::new(start, self.start))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }

    fn count(self) -> usize {
        self.len()
    }
}

impl<C: Int, S: Int, B: Int, K: Int> ExactSizeIterator for PipelineParts<'_, C, S, B, K> {
    fn len(&self) -> usize {
        self.pipeline.parts().wrapping_sub(self.device)
    }
}

impl<C: Int, S: Int, B: Int, K: Int> FusedIterator for PipelineParts<'_, C, S, B, K> {}

into_iter!(['a, C: Int, S: Int, B: Int, K: Int] Pipeline<'a, C, S, B, K>, PipelineParts<'a, C, S, B, K>);
plan!([C: Int, S: Int, B: Int, K: Int] Pipeline<'_, C, S, B, K>, for T: [Interval<T>; |plan| plan.parts()]);

impl<C: Int, S: Int, B: Int, K: Int, T: Int> Entries<Interval<T>> for Pipeline<'_, C, S, B, K> {
    fn check_entry_type(&self) -> Result<(), Error> {
        check_positions::<T>(self.stages.costs.len())
    }

    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        write_positions(self, table)
    }
}
