//! What every result with random access shares: `len`, `get`, `iter` and their traits.

use core::iter::{FusedIterator, Zip};
use core::ops::Range;

/// A cheap handle on a result whose items are made on demand.
pub trait List: Copy {
    type Item;

    fn item_count(&self) -> usize;
    /// The item at `position`, which is below `item_count`.
    fn item(&self, position: usize) -> Self::Item;
}

/// The iterator of any result that has `len` and `get`. Each step costs one `get`, however many
/// items it skips.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct Iter<L> {
    list: L,
    front: usize,
    back: usize,
}

impl<L: List> Iter<L> {
    #[inline]
    pub(crate) fn new(list: L) -> Self {
        Self {
            list,
            front: 0,
            back: list.item_count(),
        }
    }
}

impl<L: List> Iterator for Iter<L> {
    type Item = L::Item;

    #[inline]
    fn next(&mut self) -> Option<L::Item> {
        let position = (self.front..self.back).next()?;
        self.front = position.wrapping_add(1);
        Some(self.list.item(position))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<L::Item> {
        self.front = self.front.saturating_add(skipped).min(self.back);
        self.next()
    }

    #[inline]
    fn last(mut self) -> Option<L::Item> {
        self.next_back()
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl<L: List> DoubleEndedIterator for Iter<L> {
    #[inline]
    fn next_back(&mut self) -> Option<L::Item> {
        self.back = (self.front..self.back).next_back()?;
        Some(self.list.item(self.back))
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<L::Item> {
        self.back = self.back.saturating_sub(skipped).max(self.front);
        self.next_back()
    }
}

impl<L: List> ExactSizeIterator for Iter<L> {
    #[inline]
    fn len(&self) -> usize {
        self.back.wrapping_sub(self.front)
    }
}

impl<L: List> FusedIterator for Iter<L> {}

/// `enumerate`, without the panic that it has where overflow checks are on.
#[inline(always)]
pub(crate) fn numbered<I: IntoIterator>(items: I) -> Zip<Range<usize>, I::IntoIter> {
    (0..usize::MAX).zip(items)
}

/// Gives a type the methods of a slice. `$items` names them in the docs.
///
/// A `view` is itself a [`List`]. An `owner` holds an arena, and a reference to it is the `List`.
macro_rules! list {
    (view [$($generics:tt)*] $type:ty, $item:ty, $items:literal) => {
        $crate::storage::list!(@methods [$($generics)*] $type, $item, $items, Self, |this| *this);
        $crate::storage::into_iter!([$($generics)*] $type, $crate::Iter<$type>);
    };
    (owner [$($generics:tt)*] $type:ty, $item:ty, $items:literal) => {
        $crate::storage::list!(@methods [$($generics)*] $type, $item, $items, &Self, |this| this);

        impl<'a, $($generics)*> IntoIterator for &'a $type {
            type Item = <Self as $crate::storage::List>::Item;
            type IntoIter = $crate::Iter<Self>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }
    };
    (@methods [$($generics:tt)*] $type:ty, $item:ty, $items:literal, $list:ty, |$this:ident| $handle:expr) => {
        impl<$($generics)*> $type {
            #[doc = concat!("The number of ", $items, ", in constant time. [Example](crate#lists).")]
            #[inline]
            #[must_use]
            pub fn len(&self) -> usize {
                ExactSizeIterator::len(&self.iter())
            }

            #[doc = concat!("Whether there are no ", $items, ", in constant time. [Example](crate#lists).")]
            #[inline]
            #[must_use]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            #[doc = concat!("One of the ", $items, ", or `None` past the last. [Example](crate#lists).")]
            ///
            /// It takes constant time, unless this type's page says more.
            #[inline]
            #[must_use]
            pub fn get(&self, position: usize) -> Option<$item> {
                self.iter().nth(position)
            }

            #[doc = concat!("The ", $items, " in order, at one `get` each. [Example](crate#lists).")]
            #[inline]
            pub fn iter(&self) -> $crate::Iter<$list> {
                let $this = self;
                $crate::Iter::new($handle)
            }
        }
    };
}
pub(crate) use list;

/// Lets a `for` loop take a `Copy` type that has `iter`, by value or by reference.
macro_rules! into_iter {
    ([$($generics:tt)*] $type:ty, $iter:ty) => {
        $crate::storage::into_iter!(@one [$($generics)*] $type, $iter);
        $crate::storage::into_iter!(@one [$($generics)*] &$type, $iter);
    };
    (@one [$($generics:tt)*] $type:ty, $iter:ty) => {
        impl<$($generics)*> IntoIterator for $type {
            type Item = <$iter as Iterator>::Item;
            type IntoIter = $iter;

            #[inline]
            fn into_iter(self) -> $iter {
                self.iter()
            }
        }
    };
}
pub(crate) use into_iter;

/// Prints a list as its items, and not as the arena words behind them.
macro_rules! format_as_list {
    ([$($generics:tt)*] $type:ty $(, $index:ident)?) => {
        impl<$($generics)*> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_list().entries(self).finish()
            }
        }

        #[cfg(feature = "defmt")]
        impl<$($generics)*> defmt::Format for $type $(where $index: defmt::Format)? {
            fn format(&self, f: defmt::Formatter<'_>) {
                $crate::storage::log_items(self.iter(), f);
            }
        }
    };
}
pub(crate) use format_as_list;

#[cfg(feature = "defmt")]
pub(crate) fn log_items(items: impl Iterator<Item: defmt::Format>, f: defmt::Formatter<'_>) {
    defmt::write!(f, "[");
    for (position, item) in numbered(items) {
        if position > 0 {
            defmt::write!(f, ", ");
        }
        defmt::write!(f, "{}", item);
    }
    defmt::write!(f, "]");
}
