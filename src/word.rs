//! Numbers as 32-bit words, so that they take the same room on every target.

use core::fmt::Debug;

/// Four bytes of an [`Arena`](crate::Arena). What they hold is private.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Word(pub(crate) u32);

impl Word {
    /// A word to fill a new arena with. [Example](crate::Arena#example).
    pub const ZERO: Self = Self(0);

    /// Any position in an arena fits a word, since longer arenas are refused.
    #[inline(always)]
    pub(crate) fn at(position: usize) -> Self {
        Self(position as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The words that hold one number.
pub trait Cell: Copy + Debug + Default + Send + Sync + 'static {
    const WORDS: usize;

    fn encode(value: u64) -> Self;
    fn decode(self) -> u64;
    fn view(words: &[Word]) -> &[Self];
    fn view_mut(words: &mut [Word]) -> &mut [Self];
    fn flatten(cells: &[Self]) -> &[Word];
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

    #[inline(always)]
    fn flatten(cells: &[Self]) -> &[Word] {
        cells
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

    #[inline(always)]
    fn flatten(cells: &[Self]) -> &[Word] {
        cells.as_flattened()
    }
}
