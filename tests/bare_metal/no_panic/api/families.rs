//! The operations that many types share.

use core::hash::{Hash, Hasher};

use tileplan::{PlanOf, Word};

use crate::link::keep;

/// The arena of a result. The other kinds differ only in how they lend their words.
pub type Words = &'static mut [Word];

pub fn plan<P: PlanOf<E>, E: Copy + Default>() {
    keep![
        P::table_len,
        P::write_to::<E>,
        P::write_into::<E>,
        P::to_heapless::<E, 8>,
    ];
}

pub fn value<V: Clone + Eq + Hash>() {
    keep![V::clone, V::eq, V::hash::<&mut dyn Hasher>];
}

pub fn iterable<L: IntoIterator>() {
    keep![
        L::into_iter,
        L::IntoIter::next,
        L::IntoIter::nth,
        L::IntoIter::size_hint,
    ];
}

pub fn exact_iterable<L: IntoIterator<IntoIter: ExactSizeIterator>>() {
    iterable::<L>();
    keep![L::IntoIter::len];
}

pub fn reversible<L: IntoIterator<IntoIter: ExactSizeIterator + DoubleEndedIterator>>() {
    exact_iterable::<L>();
    skipping::<L>();
    keep![L::IntoIter::next_back, L::IntoIter::nth_back];
}

/// For an iterator with its own `last` and `count`. The `count` of `core` can overflow.
pub fn skipping<L: IntoIterator>() {
    keep![L::IntoIter::last, L::IntoIter::count];
}

/// A macro, because a list's methods belong to no trait.
macro_rules! lists {
    ($($list:ty),+ $(,)?) => {$(
        keep![<$list>::len, <$list>::is_empty, <$list>::get, <$list>::iter];
        // This takes the list by value where that is offered.
        keep![|list: $list| { let _ = core::hint::black_box(list.into_iter()); }];
        $crate::api::families::reversible::<&$list>();
    )+};
}
pub(super) use lists;
