//! Working memory: one flat run of words that a planner carves up.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt::Debug;
use core::mem;

use heapless::vec::{VecInner, VecStorage};

use crate::{Error, Int, Quantity};

/// Four bytes of an [`Arena`]. What they hold is private.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Word(pub(crate) u32);

impl Word {
    /// A word to fill a new arena with. [Example](Arena#example).
    pub const ZERO: Self = Self(0);

    /// Any position in an arena fits a word: see [`checked_len`].
    #[inline(always)]
    pub(crate) fn at(position: usize) -> Self {
        Self(position as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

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
pub trait Arena: Sealed {}

pub trait Sealed {
    /// Grows towards `len` words if it can, and returns all that it has.
    #[doc(hidden)]
    fn grown_words(&mut self, len: usize) -> Result<&mut [Word], Error>;
    #[doc(hidden)]
    fn stored_words(&self) -> &[Word];
}

macro_rules! arena {
    ([$($generics:tt)*] $type:ty, |$arena:ident, $len:pat_param| $grow:block) => {
        impl<$($generics)*> Arena for $type {}

        impl<$($generics)*> Sealed for $type {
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
    crate::plan::grow(arena, len)?;
});

impl<A: Arena + ?Sized> Arena for &mut A {}

impl<A: Arena + ?Sized> Sealed for &mut A {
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

/// The words that hold one number.
pub trait Cell: Copy + Debug + Default + Send + Sync + 'static {
    const WORDS: usize;

    fn encode(value: u64) -> Self;
    fn decode(self) -> u64;
    fn view(words: &[Word]) -> &[Self];
    fn view_mut(words: &mut [Word]) -> &mut [Self];
}

impl Cell for Word {
    const WORDS: usize = 1;

    #[inline(always)]
    fn encode(value: u64) -> Self {
        Self(value as u32)
    }

    #[inline(always)]
    fn decode(self) -> u64 {
        u64::from(self.0)
    }

    #[inline(always)]
    fn view(words: &[Word]) -> &[Self] {
        words
    }

    #[inline(always)]
    fn view_mut(words: &mut [Word]) -> &mut [Self] {
        words
    }
}

impl Cell for [Word; 2] {
    const WORDS: usize = 2;

    #[inline(always)]
    fn encode(value: u64) -> Self {
        [Word::encode(value), Word::encode(value >> 32)]
    }

    #[inline(always)]
    fn decode(self) -> u64 {
        let [low, high] = self;
        low.decode() | high.decode() << 32
    }

    #[inline(always)]
    fn view(words: &[Word]) -> &[Self] {
        words.as_chunks().0
    }

    #[inline(always)]
    fn view_mut(words: &mut [Word]) -> &mut [Self] {
        words.as_chunks_mut().0
    }
}

/// The words in `count` records of `fields` numbers each. It saturates, for [`checked_len`] to
/// refuse.
#[inline]
pub(crate) const fn words_for<T: Int>(count: usize, fields: usize) -> usize {
    count.saturating_mul(fields.wrapping_mul(T::PlanCell::WORDS))
}

/// Splits `len` entries off the front of `slice`, or all that there are.
#[inline]
pub(crate) fn take<'a, X>(slice: &mut &'a mut [X], len: usize) -> &'a mut [X] {
    let len = len.min(slice.len());
    let (front, rest) = mem::take(slice)
        .split_at_mut_checked(len)
        .unwrap_or_default();
    *slice = rest;
    front
}

/// Splits `count` records off the front of `words`.
#[inline]
pub(crate) fn take_records<'a, T: Int, const FIELDS: usize>(
    words: &mut &'a mut [Word],
    count: usize,
) -> &'a mut [[T::PlanCell; FIELDS]] {
    let len = count.wrapping_mul(FIELDS.wrapping_mul(T::PlanCell::WORDS));
    T::PlanCell::view_mut(take(words, len)).as_chunks_mut().0
}

/// The entry at `position`, which the caller knows to exist.
#[inline(always)]
pub(crate) fn read<X: Copy + Default>(slice: &[X], position: usize) -> X {
    slice.get(position).copied().unwrap_or_default()
}

/// Sets the entry at `position`, which the caller knows to exist.
#[inline(always)]
pub(crate) fn write<X>(slice: &mut [X], position: usize, entry: X) {
    if let Some(slot) = slice.get_mut(position) {
        *slot = entry;
    }
}

/// The entries `start..end`, which the caller knows to exist.
#[inline(always)]
pub(crate) fn between<X>(slice: &[X], start: usize, end: usize) -> &[X] {
    slice.get(start..end).unwrap_or_default()
}
