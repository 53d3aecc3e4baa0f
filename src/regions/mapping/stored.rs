//! Mappings whose intervals the caller stores.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use heapless::vec::{VecInner, VecStorage};

use super::lists::{IntervalLists, Mapping, MaybePartition, Place};
use crate::{Int, Interval};

macro_rules! stored_lists {
    ($([$($generics:tt)*] $type:ty),+) => {$(
        impl<T: Int, L: AsRef<[Interval<T>]>, $($generics)*> Mapping<T> for $type {}

        impl<T: Int, L: AsRef<[Interval<T>]>, $($generics)*> MaybePartition<T> for $type {}

        impl<T: Int, L: AsRef<[Interval<T>]>, $($generics)*> IntervalLists<T> for $type {
            fn interval_list_count(&self) -> usize {
                <[L]>::len(self)
            }

            fn interval_batch<'a>(&'a self, list: usize, _: &'a mut Place<T>) -> &'a [Interval<T>] {
                <[L]>::get(self, list).map_or(&[], L::as_ref)
            }
        }
    )+};
}

stored_lists!([] [L], [const N: usize] [L; N], [S: VecStorage<L> + ?Sized] VecInner<L, usize, S>);
#[cfg(feature = "alloc")]
stored_lists!([] Vec<L>);
