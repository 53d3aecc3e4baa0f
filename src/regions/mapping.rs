//! Which elements each tile holds.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::ops::Range;
use core::slice;

use heapless::vec::{VecInner, VecStorage};

use crate::int::positive;
use crate::layout::Layout;
use crate::split::{Balanced, Deal, Split, Spread, Tiles, Workers};
use crate::{Argument, Error, Int, Interval};

/// For each tile, a list of intervals of element numbers. The trait is sealed.
///
/// The intervals may come in any order, adjoin or be empty. Together they must hold each element
/// exactly once, which planners check. These are mappings:
///
/// - a slice, array or vector whose entries are slices, arrays or vectors of intervals;
/// - a table with one interval per tile, such as `Proportional` or `Bottleneck` writes;
/// - a [`Split`] itself, such as the [`linear_mapping`].
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::regions::{MappingCheck, linear_mapping};
/// use tileplan::{Interval, Word};
///
/// let mut arena = [Word::ZERO; MappingCheck::<u32>::arena_bound(4)];
/// let striped = [[0u32..2, 4..6], [6..8, 2..4]].map(|tile| tile.map(Interval::from));
/// let check = MappingCheck::new(&striped, 8)?;
/// check.solve(&mut arena[..check.arena_len()])?;
///
/// let linear = linear_mapping(&View::<u32, 2>::new(&[2, 4])?, 4)?.grain(4)?;
/// let error = MappingCheck::new(&linear, 9)?.solve(&mut arena).unwrap_err();
/// assert_eq!(error.to_string(), "element 8 is missing from `mapping`");
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait Mapping<T: Int>: Lists<T> {}

pub trait Lists<T: Int> {
    #[doc(hidden)]
    fn list_count(&self) -> usize;
    /// A list that is computed, and not stored, is put in `spare`.
    #[doc(hidden)]
    fn list_at<'a>(&'a self, position: usize, spare: &'a mut Interval<T>) -> &'a [Interval<T>];
}

/// Calls `visit` with each interval that is not empty, and the number of its list.
#[inline]
pub(super) fn visit_intervals<T: Int>(
    lists: &dyn Lists<T>,
    mut visit: impl FnMut(usize, Interval<T>),
) {
    let mut spare = Interval::default();
    for position in 0..lists.list_count() {
        for &interval in lists.list_at(position, &mut spare) {
            if interval.start != interval.end {
                visit(position, interval);
            }
        }
    }
}

/// The elements of one tile: an interval, a range, or a reference to a slice, array or vector of
/// intervals. The trait is sealed. [Example](super::Regions#example).
pub trait TileElements<'a, T: Int>: IntoTile<'a, T> {}

pub trait IntoTile<'a, T: Int> {
    #[doc(hidden)]
    fn into_one_tile(self) -> OneTile<'a, T>;
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum OneTile<'a, T> {
    Interval(Interval<T>),
    List(&'a [Interval<T>]),
}

macro_rules! tile_elements {
    ($([$($generics:tt)*] $type:ty, |$elements:ident| $tile:expr;)+) => {$(
        impl<'a, T: Int, $($generics)*> TileElements<'a, T> for $type {}

        impl<'a, T: Int, $($generics)*> IntoTile<'a, T> for $type {
            #[inline]
            fn into_one_tile(self) -> OneTile<'a, T> {
                let $elements = self;
                $tile
            }
        }
    )+};
}

tile_elements! {
    [] Interval<T>, |interval| OneTile::Interval(interval);
    [] Range<T>, |range| OneTile::Interval(range.into());
    [L: AsRef<[Interval<T>]> + ?Sized] &'a L, |list| OneTile::List(list.as_ref());
}

impl<T: Int> Lists<T> for OneTile<'_, T> {
    fn list_count(&self) -> usize {
        1
    }

    fn list_at<'a>(&'a self, _: usize, _: &'a mut Interval<T>) -> &'a [Interval<T>] {
        match self {
            Self::Interval(interval) => interval.as_ref(),
            Self::List(list) => list,
        }
    }
}

macro_rules! stored_lists {
    ($([$($generics:tt)*] $type:ty),+) => {$(
        impl<T: Int, L: AsRef<[Interval<T>]>, $($generics)*> Mapping<T> for $type {}

        impl<T: Int, L: AsRef<[Interval<T>]>, $($generics)*> Lists<T> for $type {
            fn list_count(&self) -> usize {
                <[L]>::len(self)
            }

            fn list_at<'a>(&'a self, position: usize, _: &'a mut Interval<T>) -> &'a [Interval<T>] {
                <[L]>::get(self, position).map_or(&[], L::as_ref)
            }
        }
    )+};
}

stored_lists!([] [L], [const N: usize] [L; N], [S: VecStorage<L> + ?Sized] VecInner<L, usize, S>);
#[cfg(feature = "alloc")]
stored_lists!([] Vec<L>);

macro_rules! computed_lists {
    ($($split:ident),+) => {$(
        impl<T: Int> Mapping<T> for $split<T> {}

        impl<T: Int> Lists<T> for $split<T> {
            fn list_count(&self) -> usize {
                self.parts()
            }

            fn list_at<'a>(&'a self, position: usize, spare: &'a mut Interval<T>) -> &'a [Interval<T>] {
                *spare = self.get(position).unwrap_or_default();
                slice::from_ref(spare)
            }
        }
    )+};
}

computed_lists!(Balanced, Deal, Spread, Tiles, Workers);

impl<T: Int, M: Mapping<T> + ?Sized> Mapping<T> for &M {}

impl<T: Int, M: Lists<T> + ?Sized> Lists<T> for &M {
    fn list_count(&self) -> usize {
        M::list_count(self)
    }

    fn list_at<'a>(&'a self, position: usize, spare: &'a mut Interval<T>) -> &'a [Interval<T>] {
        M::list_at(self, position, spare)
    }
}

/// All of a layout's elements dealt over `tiles`, in constant time. Set the grain and the minimum
/// per tile on the result. [Example](Mapping#example).
///
/// # Errors
/// If `tiles` is 0.
pub fn linear_mapping<T: Int>(layout: &impl Layout<T>, tiles: usize) -> Result<Deal<T>, Error> {
    positive(tiles, Argument::Tiles)?;
    Deal::new(layout.elements(), tiles)
}
