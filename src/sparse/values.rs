use core::marker::PhantomData;

use crate::storage::{Entries, List, format_as_list, list, plan, read, write_all};
use crate::word::Cell;
use crate::{Int, Word};

/// A list of numbers in a result: ids, sizes or slots.
#[derive(Clone, Copy)]
#[must_use]
pub struct Values<'a, T> {
    words: &'a [Word],
    /// Slot numbers take one word on every target, though they are read as `usize`.
    is_narrow: bool,
    values: PhantomData<T>,
}

impl<'a, T: Int> Values<'a, T> {
    #[inline]
    pub(super) fn in_cells(words: &'a [Word]) -> Self {
        Self {
            words,
            is_narrow: false,
            values: PhantomData,
        }
    }

    #[inline]
    pub(super) fn in_words(words: &'a [Word]) -> Self {
        Self {
            words,
            is_narrow: true,
            values: PhantomData,
        }
    }
}

impl<T: Int> List for Values<'_, T> {
    type Item = T;

    #[inline]
    fn item_count(&self) -> usize {
        if self.is_narrow {
            self.words.len()
        } else {
            T::PlanCell::view(self.words).len()
        }
    }

    #[inline]
    fn item(&self, position: usize) -> T {
        T::from_wide(if self.is_narrow {
            read(self.words, position).decode()
        } else {
            read(T::PlanCell::view(self.words), position).decode()
        })
    }
}

list!(view ['a, T: Int] Values<'a, T>, T, "numbers");
format_as_list!([T: Int] Values<'_, T>, T);
plan!([T: Int] Values<'_, T>, [T; |values| values.len()]);

impl<T: Int> Entries<T> for Values<'_, T> {
    #[inline]
    fn write_entries(&self, table: &mut [T]) -> usize {
        if self.is_narrow {
            write_all(
                self.words.iter().map(|word| T::from_wide(word.decode())),
                table,
            )
        } else {
            write_all(
                T::PlanCell::view(self.words)
                    .iter()
                    .map(|cell| T::from_wide(cell.decode())),
                table,
            )
        }
    }
}
