//! The elements of a single tile, in each form that a planner accepts.

use core::fmt;
use core::ops::Range;

use super::computed::ComputedList;
use super::lists::{IntervalLists, Place};
use super::survey::Survey;
use crate::layout::Block;
use crate::split::CyclicPart;
use crate::storage::{checked_len, numbered};
use crate::{Argument, Error, Int, Interval};

/// The elements of one tile. The trait is sealed.
///
/// | Elements | Meaning |
/// | --- | --- |
/// | An [`Interval`] or a `Range` | those element numbers |
/// | A reference to a slice, array or vector of intervals | all of them, in any order |
/// | A reference to a [`Block`] | that block of the layout's shape |
/// | A reference to a [`CyclicPart`] | the items of that part |
///
/// The last two store no intervals. A planner computes each interval when it needs it.
///
/// # Example
/// ```
/// use tileplan::layout::{Block, View};
/// use tileplan::{Word, regions::Regions};
///
/// let upside_down = View::<u32, 2>::new(&[4, 10])?.reverse(0)?;
/// let mine = Block::<u32, 2>::new([1..3, 5..8])?;
/// let regions = Regions::new(&upside_down, &mine)?.solve([Word::ZERO; 32])?;
/// assert_eq!(format!("{regions:?}"), "[[25..28], [15..18]]");
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait TileElements<'a, T: Int>: IntoOneTile<'a, T> {}

pub trait IntoOneTile<'a, T: Int> {
    /// `shape` is that of the layout.
    #[doc(hidden)]
    fn into_one_tile(self, shape: &'a [T]) -> Result<OneTile<'a, T>, Error>;
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum OneTile<'a, T: Int> {
    Interval(Interval<T>),
    List(&'a [Interval<T>]),
    Computed {
        list: &'a dyn ComputedList<T>,
        shape: &'a [T],
    },
}

// As a supertrait, `Debug` would put the formatting machinery into every firmware's flash.
impl<T: Int> fmt::Debug for dyn ComputedList<T> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[cfg(feature = "defmt")]
impl<T: Int> defmt::Format for dyn ComputedList<T> + '_ {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "..");
    }
}

macro_rules! tile_elements {
    ($([$($generics:tt)*] $type:ty, |$elements:ident, $shape:pat_param| $tile:expr;)+) => {$(
        impl<'a, T: Int, $($generics)*> TileElements<'a, T> for $type {}

        impl<'a, T: Int, $($generics)*> IntoOneTile<'a, T> for $type {
            #[inline]
            fn into_one_tile(self, $shape: &'a [T]) -> Result<OneTile<'a, T>, Error> {
                let $elements = self;
                $tile
            }
        }
    )+};
}

tile_elements! {
    [] Interval<T>, |interval, _| Ok(OneTile::Interval(interval));
    [] Range<T>, |range, _| Ok(OneTile::Interval(range.into()));
    [L: AsRef<[Interval<T>]> + ?Sized] &'a L, |list, _| Ok(OneTile::List(list.as_ref()));
    [] &'a CyclicPart<T>, |part, shape| computed(part, shape);
    [const MAX_RANK: usize] &'a Block<T, MAX_RANK>, |block, shape| {
        check_within(block.intervals(), shape)?;
        computed(block, shape)
    };
}

fn check_within<T: Int>(block: &[Interval<T>], shape: &[T]) -> Result<(), Error> {
    if block.len() != shape.len() {
        return Err(Error::WrongLen {
            argument: Argument::Block,
            expected: shape.len() as u64,
        });
    }
    let outside =
        numbered(block.iter().zip(shape)).find(|(_, (interval, len))| interval.end > **len);
    outside.map_or(Ok(()), |(axis, _)| Err(Error::BlockOutside { axis }))
}

fn computed<'a, T: Int>(
    list: &'a dyn ComputedList<T>,
    shape: &'a [T],
) -> Result<OneTile<'a, T>, Error> {
    // It can have more intervals than could be visited.
    checked_len(Survey::<T>::arena_bound(
        list.interval_and_count(shape, 0).1,
    ))?;
    Ok(OneTile::Computed { list, shape })
}

impl<T: Int> IntervalLists<T> for OneTile<'_, T> {
    fn interval_list_count(&self) -> usize {
        1
    }

    fn interval_batch<'a>(&'a self, _: usize, place: &'a mut Place<T>) -> &'a [Interval<T>] {
        match self {
            Self::Interval(interval) => interval.as_ref(),
            Self::List(list) => list,
            Self::Computed { list, shape } => list.next_interval(shape, place),
        }
    }
}
