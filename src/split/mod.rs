//! Items over parts: channels over devices, tiles and workers.
//!
//! | Items | Parts | Use |
//! | --- | --- | --- |
//! | equal | equal | [`Balanced`] by default, or [`Spread`], [`Deal`], [`Tiles`], [`Workers`] |
//! | equal | as in `torch.chunk` and DTensor, or of a greatest size | [`Chunk`] |
//! | equal | taking turns, as in ScaLAPACK | [`Cyclic`] |
//! | equal | in given proportions | [`Proportional`] |
//! | unequal, in order | equal | [`Bottleneck`] |
//! | unequal, in order | with their own speeds and memory | [`Stages`] |
//! | unequal, in any order | equal | [`Pack`] |
//!
//! Those in the first two rows implement [`Split`]. They and [`Cyclic`] are formulas, so a core
//! finds its own share in constant time and with no table. The others read a list and search, and
//! their results are iterated or written to a table.
//!
//! Items are numbered from 0. A *grain* is a number of items that stay together, such as a vector
//! width; the last grain may be short. Except in [`Cyclic`] and [`Pack`], each part gets one
//! interval, which starts where the one before it ended. An *idle* part gets an empty interval at
//! that position.

mod balanced;
mod bottleneck;
mod chunk;
mod cyclic;
mod deal;
mod grains;
mod pack;
mod parts;
mod proportional;
mod spread;
mod stages;
mod stretch;
mod tiles;
mod workers;

pub use balanced::Balanced;
pub use bottleneck::{Bottleneck, BottleneckParts};
pub use chunk::Chunk;
pub use cyclic::{Cyclic, CyclicIntervals, CyclicPart};
pub use deal::Deal;
pub(crate) use grains::Grains;
pub use pack::{Pack, PackedPart, Packing};
pub use parts::{ChunksMut, Parts};
pub use proportional::{Carried, CarriedParts, Proportional, ProportionalParts};
pub use spread::Spread;
pub use stages::{Pipeline, PipelineParts, StageTime, Stages};
pub use tiles::{Tiles, Topology};
pub use workers::{WorkerShare, Workers};

use crate::int::positive;
use crate::num::Wide;
use crate::{Argument, Error, Int, Interval, Plan};
use stretch::Stretch;

/// A cut of the items `0..items` into one interval for each part. It finds a part's items, or an
/// item's part, in constant time. The trait is sealed.
///
/// # Example
/// ```
/// use tileplan::{Interval, prelude::*, split::Balanced};
///
/// let split = Balanced::new(5u32, 2)?;
/// assert_eq!((split.items(), split.parts()), (5, 2));
/// assert_eq!(split.get(1), Some(Interval::new(3, 5)));
/// assert_eq!(split.owner(3), Some(1));
/// assert!(split.iter().eq([0..3, 3..5]));
///
/// let mut vector = [0; 5];
/// for (part, chunk) in split.chunks_mut(&mut vector)?.enumerate() {
///     chunk.fill(part);
/// }
/// assert_eq!(vector, [0, 0, 0, 1, 1]);
///
/// let mut matrix = [0; 5 * 4];
/// assert!(split.row_chunks_mut(&mut matrix, 4)?.map(|rows| rows.len()).eq([12, 8]));
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait Split<T: Int>: Plan + Copy + ClosedForm<T> {
    /// The number of items, in constant time. [Example](Split#example).
    #[inline]
    #[must_use]
    fn items(&self) -> T {
        self.item_total().value()
    }

    /// The number of parts, idle ones included, in constant time. [Example](Split#example).
    #[inline]
    #[must_use]
    fn parts(&self) -> usize {
        self.table_len()
    }

    /// The items of `part`, or `None` past the last part, in constant time.
    /// [Example](Split#example).
    #[inline]
    #[must_use]
    fn get(&self, part: usize) -> Option<Interval<T>> {
        (part < self.parts()).then(|| {
            let (start, end) = self.part_bounds(part);
            Interval::new(start.value(), end.value())
        })
    }

    /// The part that holds `item`, or `None` if there is no such item, in constant time.
    /// [Example](Split#example).
    #[inline]
    #[must_use]
    fn owner(&self, item: T) -> Option<usize> {
        (T::zero() <= item && item < self.items())
            .then(|| self.part_holding(Wide::new(item.into_wide())))
    }

    /// Every part's items in order, in constant time per step or skip. Stepping forwards from the
    /// start adds and does not divide, which is quicker than `get` on a small chip.
    /// [Example](Split#example).
    #[inline]
    fn iter(&self) -> Parts<T, Self> {
        Parts::new(*self)
    }

    /// Cuts `data`, which has one entry per item, into a slice for each part, in constant time per
    /// step. [Example](Split#example).
    ///
    /// # Errors
    /// [`Error::WrongLen`] unless `data` is as long as there are items.
    #[inline]
    fn chunks_mut<'d, X>(&self, data: &'d mut [X]) -> Result<ChunksMut<'d, X, T, Self>, Error> {
        self.row_chunks_mut(data, 1)
    }

    /// Cuts `data`, which has a row of `width` entries per item, into a slice for each part, in
    /// constant time per step. [Example](Split#example).
    ///
    /// # Errors
    /// If `width` is 0, or the length of `data` is not `items × width`.
    #[inline]
    fn row_chunks_mut<'d, X>(
        &self,
        data: &'d mut [X],
        width: usize,
    ) -> Result<ChunksMut<'d, X, T, Self>, Error> {
        let expected = positive(width, Argument::Width)?
            .checked_mul(self.item_total().get())
            .ok_or(Error::Overflow(crate::Quantity::Elements))?;
        if data.len() as u64 != expected {
            return Err(Error::WrongLen {
                argument: Argument::Data,
                expected,
            });
        }
        Ok(ChunksMut::new(self.iter(), data, width))
    }
}

mod sealed {
    use super::{Int, Stretch, Wide};

    pub trait ClosedForm<T: Int> {
        #[doc(hidden)]
        fn item_total(&self) -> Wide<T>;
        /// The ends of a part that exists.
        #[doc(hidden)]
        fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>);
        /// The owner of an item that exists.
        #[doc(hidden)]
        fn part_holding(&self, item: Wide<T>) -> usize;
        /// The parts in order are those of stretch 0, then those of stretch 1, and so on.
        #[doc(hidden)]
        fn stretch(&self, number: usize) -> Stretch<T>;
    }
}
use sealed::ClosedForm;

/// Makes a closed form a [`Split`] and a [`Plan`]: of intervals, unless `$entry` says otherwise.
macro_rules! split {
    ($name:ident, |$split:ident| $parts:expr) => {
        $crate::split::split!($name, $crate::Interval<T>, |$split| $parts);

        impl<T: Int> $crate::storage::Entries<$crate::Interval<T>> for $name<T> {
            #[inline]
            fn write_entries(&self, table: &mut [$crate::Interval<T>]) -> usize {
                $crate::split::stretch::write_stretches(self, table)
            }
        }
    };
    ($name:ident, $entry:ty, |$split:ident| $parts:expr) => {
        $crate::storage::plan!([T: Int] $name<T>, [$entry; |$split| $parts]);

        impl<T: Int> $crate::split::Split<T> for $name<T> {}

        const _: () = {
            use $crate::split::{Parts, Split};
            $crate::storage::into_iter!([T: Int] $name<T>, Parts<T, $name<T>>);
        };
    };
}
use split;

/// Refuses a zero divisor. Unlike [`positive`], it works in `const`.
#[inline]
pub(crate) const fn nonzero(value: u64, argument: Argument) -> Result<(), Error> {
    if value == 0 {
        return Err(Error::Zero(argument));
    }
    Ok(())
}
