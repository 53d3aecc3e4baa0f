use super::lists::{RegionList, SpanList};
use crate::int::{non_negative, positive};
use crate::split::{Deal, Split};
use crate::storage::{List, list};
use crate::{Argument, Error, Int, Interval};

/// What [`Work`] can cut: a [`RegionList`] or a [`SpanList`]. The trait is sealed.
pub trait Workload<T: Int>: Copy + Divisible<T> {}

pub trait Divisible<T: Int> {
    #[doc(hidden)]
    fn workload_len(&self) -> T;
    #[doc(hidden)]
    fn workload_part(&self, part: Interval<T>) -> Self;
}

impl<T: Int> Workload<T> for RegionList<'_, T> {}

impl<T: Int> Divisible<T> for RegionList<'_, T> {
    fn workload_len(&self) -> T {
        self.elements()
    }

    fn workload_part(&self, part: Interval<T>) -> Self {
        self.window(part)
    }
}

impl<T: Int> Workload<T> for SpanList<'_, T> {}

impl<T: Int> Divisible<T> for SpanList<'_, T> {
    fn workload_len(&self) -> T {
        self.elements()
    }

    fn workload_part(&self, part: Interval<T>) -> Self {
        Self(self.0.window(part))
    }
}

/// Shares one tile's regions or spans among its workers.
///
/// The regions are laid end to end, and their elements are split as [`Deal`] splits items, so a
/// region can be cut between two workers. Each item of a `Work` is one worker's share, as a list of
/// the kind that was passed in. An idle worker's list is empty. To get a list from a solved plan,
/// call its `list()`.
///
/// `get` takes O(log regions), and nothing needs an arena.
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::regions::{Regions, Work};
/// use tileplan::Word;
///
/// let left_half = View::<u32, 2>::new(&[3, 8])?.slice(1, 0..4)?;
/// let mut arena = [Word::ZERO; Regions::<u32>::arena_bound(3)];
/// let regions = Regions::new(&left_half, 0..12)?.solve(&mut arena)?;
///
/// let work = Work::new(regions.list(), 6)?.grain(2)?.min_per_worker(6)?;
/// assert_eq!(work.active_workers(), 2);
/// let second = work.get(1).unwrap();
/// assert!(second.iter().flatten().eq([6..8, 8..12]));
/// assert!(second.spans()?.iter().map(|span| (span.offset, span.len)).eq([(10, 2), (16, 4)]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Work<T, L> {
    list: L,
    deal: Deal<T>,
}

impl<T: Int, L: Workload<T>> Work<T, L> {
    /// Cuts `list` among `workers`, at grain 1 and with no minimum, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `workers` is 0.
    pub fn new(list: L, workers: usize) -> Result<Self, Error> {
        positive(workers, Argument::Workers)?;
        Ok(Self {
            list,
            deal: Deal::new(list.workload_len(), workers)?,
        })
    }

    /// Cuts only after multiples of `grain` elements, counted from the start of the list, in
    /// constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `grain` is not positive.
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        Ok(Self {
            deal: self.deal.grain(grain)?,
            ..self
        })
    }

    /// Uses fewer workers, as [`Deal::min_per_part`] does, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `min_per_worker` is negative.
    pub fn min_per_worker(self, min_per_worker: T) -> Result<Self, Error> {
        non_negative(min_per_worker, Argument::MinPerWorker)?;
        Ok(Self {
            deal: self.deal.min_per_part(min_per_worker)?,
            ..self
        })
    }

    /// How many workers have elements, in constant time. They come first. [Example](Self#example).
    #[must_use]
    pub fn active_workers(&self) -> usize {
        self.deal.active_parts()
    }
}

impl<T: Int, L: Workload<T>> List for Work<T, L> {
    type Item = L;

    fn item_count(&self) -> usize {
        self.deal.parts()
    }

    fn item(&self, position: usize) -> L {
        self.list
            .workload_part(self.deal.get(position).unwrap_or_default())
    }
}

list!(view [T: Int, L: Workload<T>] Work<T, L>, L, "workers' shares");
