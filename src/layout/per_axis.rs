use core::hash::{Hash, Hasher};
use core::iter::Take;
use core::ops::Deref;
use core::{array, fmt, slice};

use crate::storage::between;

/// A value for each of up to `MAX_RANK` axes, such as a shape or a point. It reads as a slice.
/// [Example](super::Block#example).
#[derive(Clone, Copy)]
pub struct PerAxis<X, const MAX_RANK: usize> {
    /// Entries from `rank` on mean nothing.
    pub(crate) values: [X; MAX_RANK],
    pub(crate) rank: usize,
}

impl<X, const MAX_RANK: usize> Deref for PerAxis<X, MAX_RANK> {
    type Target = [X];

    #[inline]
    fn deref(&self) -> &[X] {
        between(&self.values, 0, self.rank)
    }
}

impl<X, const MAX_RANK: usize> IntoIterator for PerAxis<X, MAX_RANK> {
    type Item = X;
    type IntoIter = Take<array::IntoIter<X, MAX_RANK>>;

    fn into_iter(self) -> Self::IntoIter {
        self.values.into_iter().take(self.rank)
    }
}

impl<'a, X, const MAX_RANK: usize> IntoIterator for &'a PerAxis<X, MAX_RANK> {
    type Item = &'a X;
    type IntoIter = slice::Iter<'a, X>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<X: PartialEq, const MAX_RANK: usize> PartialEq for PerAxis<X, MAX_RANK> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<X: PartialEq<Y>, Y, const MAX_RANK: usize, const RANK: usize> PartialEq<[Y; RANK]>
    for PerAxis<X, MAX_RANK>
{
    fn eq(&self, other: &[Y; RANK]) -> bool {
        **self == *other
    }
}

impl<X: PartialEq, const MAX_RANK: usize> PartialEq<&[X]> for PerAxis<X, MAX_RANK> {
    fn eq(&self, other: &&[X]) -> bool {
        **self == **other
    }
}

impl<X: Eq, const MAX_RANK: usize> Eq for PerAxis<X, MAX_RANK> {}

impl<X: Hash, const MAX_RANK: usize> Hash for PerAxis<X, MAX_RANK> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<X: fmt::Debug, const MAX_RANK: usize> fmt::Debug for PerAxis<X, MAX_RANK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl<X: defmt::Format, const MAX_RANK: usize> defmt::Format for PerAxis<X, MAX_RANK> {
    fn format(&self, f: defmt::Formatter<'_>) {
        (**self).format(f);
    }
}
