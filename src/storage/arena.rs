//! Working memory: one flat run of words that a planner carves up.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use heapless::vec::{VecInner, VecStorage};

use crate::{Error, Quantity, Word};

/// Memory for a planner that sorts, searches or draws at random. The trait is sealed.
///
/// The planner works in the arena and leaves its result there, so the result holds on to it. Pass
/// `&mut arena` to reuse the memory once the result is dropped, or pass the arena itself to get a
/// result that borrows nothing. An arena's old contents never matter.
///
/// | Arena | Sized by |
/// | --- | --- |
/// | `&mut [Word]` | the planner's `arena_len()`, which is exact |
/// | `[Word; N]`, `heapless::Vec<Word, N>` | the planner's `const fn arena_bound(..)` |
/// | `Vec<Word>`, with the `alloc` feature | the planner, which grows it |
///
/// # Example
/// ```
/// use tileplan::checkpoint::{Chain, LeastPeak};
/// use tileplan::{Word, heapless};
///
/// const WORDS: usize = LeastPeak::arena_bound(5);
/// let planner = LeastPeak::new(Chain::new(&[1u32, 1, 2, 1, 2])?);
///
/// let mut array = [Word::ZERO; WORDS];
/// assert_eq!(planner.solve(&mut array)?.peak(), 4);
/// assert_eq!(planner.solve(&mut array[..planner.arena_len()])?.peak(), 4);
/// assert_eq!(planner.solve(heapless::Vec::<Word, WORDS>::new())?.peak(), 4);
/// # #[cfg(feature = "alloc")]
/// assert_eq!(planner.solve(Vec::new())?.peak(), 4);
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait Arena: WordStore {}

pub trait WordStore {
    /// Grows towards `len` words if it can, and returns all that it has.
    #[doc(hidden)]
    fn grown_words(&mut self, len: usize) -> Result<&mut [Word], Error>;
    #[doc(hidden)]
    fn stored_words(&self) -> &[Word];
}

macro_rules! arena {
    ([$($generics:tt)*] $type:ty, |$arena:ident, $len:pat_param| $grow:block) => {
        impl<$($generics)*> Arena for $type {}

        impl<$($generics)*> WordStore for $type {
            #[inline]
            fn grown_words(&mut self, $len: usize) -> Result<&mut [Word], Error> {
                let $arena = self;
                $grow
                Ok($arena)
            }

            #[inline]
            fn stored_words(&self) -> &[Word] {
                self
            }
        }
    };
}

arena!([][Word], |arena, _| {});
arena!([const N: usize] [Word; N], |arena, _| {});
arena!([S: VecStorage<Word> + ?Sized] VecInner<Word, usize, S>, |arena, len| {
    while arena.len() < len && arena.push(Word::ZERO).is_ok() {}
});
#[cfg(feature = "alloc")]
arena!([] Vec<Word>, |arena, len| {
    super::tables::grow(arena, len)?;
});

impl<A: Arena + ?Sized> Arena for &mut A {}

impl<A: Arena + ?Sized> WordStore for &mut A {
    #[inline]
    fn grown_words(&mut self, len: usize) -> Result<&mut [Word], Error> {
        A::grown_words(self, len)
    }

    #[inline]
    fn stored_words(&self) -> &[Word] {
        A::stored_words(self)
    }
}

/// Refuses a length that saturated, or whose positions would not fit a [`Word`].
#[inline]
pub(crate) fn checked_len(len: usize) -> Result<usize, Error> {
    if len == usize::MAX || len as u64 >= u64::from(u32::MAX) {
        return Err(Error::Overflow(Quantity::ArenaLen));
    }
    Ok(len)
}

/// The first `needed` words of `arena`.
#[inline]
pub(crate) fn reserve(arena: &mut impl Arena, needed: usize) -> Result<&mut [Word], Error> {
    let words = arena.grown_words(checked_len(needed)?)?;
    words
        .get_mut(..needed)
        .ok_or(Error::ArenaTooShort { needed })
}

/// Declares what a planner keeps in its arena: arrays of [records](super::Record), one after
/// another, whose lengths follow from a few counts. The one declaration gives
///
/// - `Name::<T>::words(counts..)`, the size in `const`. It saturates, for [`checked_len`] to refuse;
/// - `Name::<T>::carve(&mut words, counts..)`, which splits the arrays off a `&mut [Word]`;
/// - `Name::<T, _>::carve(&mut words, counts..)`, which does so from a `&[Word]`, to read them.
macro_rules! arena_layout {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident$(<$int:ident>)?($($count:ident: $count_type:ty),* $(,)?) {
            $($(#[$doc:meta])* $field:ident: [$record:ty; $len:expr]),+ $(,)?
        }
    ) => {
        $(#[$meta])*
        $vis struct $name<'a, $($int: $crate::Int,)? W: $crate::storage::Words<'a> = &'a mut [$crate::Word]> {
            $($(#[$doc])* $vis $field: W::Of<$record>),+
        }

        impl<$($int: $crate::Int)?> $name<'_, $($int)?> {
            #[inline]
            $vis const fn words($($count: $count_type),*) -> usize {
                0usize$(.saturating_add(usize::saturating_mul($len, <$record as $crate::storage::Record>::WORDS)))+
            }
        }

        impl<'a, $($int: $crate::Int,)? W: $crate::storage::Words<'a>> $name<'a, $($int,)? W> {
            #[inline(always)]
            $vis fn carve(words: &mut W, $($count: $count_type),*) -> Self {
                Self { $($field: words.take_records::<$record>($len)),+ }
            }
        }
    };
}
pub(crate) use arena_layout;

#[cfg(test)]
mod tests {
    use crate::Word;
    use crate::num::{Num, Sum};
    use crate::storage::record;

    record! {
        struct Pair<T> { start, end }
    }
    record! {
        struct Mixed { position: usize, total: Sum }
    }
    arena_layout! {
        struct Memory<T>(pairs: usize, mixed: usize) {
            pairs: [Pair<T>; pairs],
            mixed: [Mixed; mixed.saturating_add(1)],
        }
    }

    #[test]
    fn one_declaration_sizes_writes_and_reads() {
        assert_eq!(
            [Memory::<u8>::words(2, 1), Memory::<u64>::words(2, 1)],
            [10, 14]
        );
        assert_eq!(Memory::<u8>::words(usize::MAX / 2 + 1, 0), usize::MAX);

        let mut arena = [Word::ZERO; 14];
        let mut rest = &mut arena[..];
        let mut memory = Memory::<u64>::carve(&mut rest, 2, 1);
        assert!(rest.is_empty());
        memory.pairs.update(1, |pair| pair.end = Num::new(1 << 40));
        memory.mixed.fill(Mixed {
            position: 7,
            total: Sum::new(u64::MAX - 1),
        });

        let memory = Memory::<u64, _>::carve(&mut &arena[..], 2, 1);
        let (pair, mixed) = (memory.pairs.read(1), memory.mixed.read(1));
        assert_eq!((pair.start.wide(), pair.end.wide()), (0, 1 << 40));
        assert_eq!((mixed.position, mixed.total.wide()), (7, u64::MAX - 1));
    }
}
