//! What is stored for each cut. Cut `i` lies before step `i`.

use super::steps::Mark;
use crate::Word;
use crate::storage::record;

record! {
    /// Where a cut's states end, and what the best plan so far does with the step after it. They
    /// share a word, since an arena holds fewer than 2^30 states.
    pub(super) struct Cut { packed: Word }
}

impl Cut {
    #[inline]
    pub(super) fn new(states_end: usize, mark: Mark) -> Self {
        let packed = Word(Word::at(states_end).0 << 2 | mark as u32);
        Self { packed }
    }

    #[inline]
    pub(super) fn states_end(self) -> usize {
        Word(self.packed.0 >> 2).index()
    }

    #[inline]
    pub(super) fn mark(self) -> Mark {
        match self.packed.0 & 3 {
            0 => Mark::Stored,
            1 => Mark::StartsStretch,
            _ => Mark::ContinuesStretch,
        }
    }
}
