//! Results that hold their arena.

use super::lists::{Region, RegionList, SpanList};
use super::table::Table;
use crate::layout::Span;
use crate::storage::{List, format_as_list, list, plan_of_items};
use crate::{Arena, Int};

/// The regions of every tile. Its items are each tile's [`RegionList`].
/// [Example](crate::regions::RegionsByTile#example).
#[derive(Clone)]
#[must_use]
pub struct SolvedTiles<T, A> {
    arena: A,
    table: Table<T>,
}

impl<T, A> SolvedTiles<T, A> {
    #[inline(always)]
    pub(crate) fn new(arena: A, table: Table<T>) -> Self {
        Self { arena, table }
    }
}

impl<'a, T: Int, A: Arena> List for &'a SolvedTiles<T, A> {
    type Item = RegionList<'a, T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.table.tiles
    }

    #[inline]
    fn item(&self, position: usize) -> RegionList<'a, T> {
        self.table.tile(self.arena.stored_words(), position)
    }
}

list!(owner [T: Int, A: Arena] SolvedTiles<T, A>, RegionList<'_, T>, "tiles");
format_as_list!([T: Int, A: Arena] SolvedTiles<T, A>, T);

/// A result for one tile, which is read through the list that it lends.
macro_rules! one_tile {
    ($(#[$doc:meta])* $name:ident, $list:ident, $wrap:expr, $item:ty, $items:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        #[must_use]
        pub struct $name<T, A>(pub(crate) SolvedTiles<T, A>);

        impl<T: Int, A: Arena> $name<T, A> {
            #[doc = concat!("The ", $items, " as a list that borrows this result and is `Copy`, in constant time.")]
            /// Pass it to [`Work`](crate::regions::Work#example).
            #[inline]
            pub fn list(&self) -> $list<'_, T> {
                $wrap((&self.0).item(0))
            }
        }

        impl<'a, T: Int, A: Arena> List for &'a $name<T, A> {
            type Item = <$list<'a, T> as List>::Item;

            #[inline]
            fn item_count(&self) -> usize {
                self.list().item_count()
            }

            #[inline]
            fn item(&self, position: usize) -> Self::Item {
                self.list().item(position)
            }
        }

        list!(owner [T: Int, A: Arena] $name<T, A>, $item, $items);
        format_as_list!([T: Int, A: Arena] $name<T, A>, T);
    };
}

one_tile!(
    /// The regions of one tile, in address order. [Example](crate::regions::Regions#example).
    SolvedRegions, RegionList, core::convert::identity, Region<'_, T>, "regions"
);
one_tile!(
    /// The memory of one tile, in address order. [Example](crate::regions::Spans#example).
    SolvedSpans, SpanList, SpanList, Span<T>, "spans"
);
plan_of_items!([T: Int, A: Arena] SolvedSpans<T, A>, Span<T>);
