//! Arrays of records with named fields, stored in an arena's words.

use super::{between, read, take, write};
use crate::num::Num;
use crate::word::Cell;
use crate::{Int, Word};

/// A value that takes a fixed number of words. [`record!`] makes one of a struct.
pub trait Record: Copy + Default {
    type Stored: Copy + Default + 'static;
    const WORDS: usize = size_of::<Self::Stored>() / size_of::<Word>();

    fn load(stored: Self::Stored) -> Self;
    fn store(self) -> Self::Stored;
    fn view(words: &[Word]) -> &[Self::Stored];
    fn view_mut(words: &mut [Word]) -> &mut [Self::Stored];
}

macro_rules! one_cell {
    ([$($generics:tt)*] $type:ty, $cell:ty, $load:expr, $store:expr) => {
        impl<$($generics)*> Record for $type {
            type Stored = $cell;

            #[inline(always)]
            fn load(stored: $cell) -> Self {
                $load(stored)
            }

            #[inline(always)]
            fn store(self) -> $cell {
                $store(self)
            }

            #[inline(always)]
            fn view(words: &[Word]) -> &[$cell] {
                Cell::view(words)
            }

            #[inline(always)]
            fn view_mut(words: &mut [Word]) -> &mut [$cell] {
                Cell::view_mut(words)
            }
        }
    };
}

one_cell!([T: Int] Num<T>, T::PlanCell, Num::load, Num::cell);
one_cell!([] Word, Word, core::convert::identity, core::convert::identity);
// A position or a count within an arena. It takes one word on every target.
one_cell!([] usize, Word, Word::index, Word::at);

/// Declares a [`Record`].
///
/// `struct Name<T> { a, b }` has fields that are all `Num<T>`. `struct Name { a: Sum, b: usize }`
/// has fields of any `Record` types. They cannot mix, as an array's length cannot depend on `T`.
macro_rules! record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident<T> { $($(#[$doc:meta])* $field:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default)]
        $vis struct $name<T: $crate::Int> {
            $($(#[$doc])* $vis $field: $crate::num::Num<T>),+
        }

        impl<T: $crate::Int> $crate::storage::Record for $name<T> {
            type Stored = [T::PlanCell; [$(stringify!($field)),+].len()];

            #[inline(always)]
            fn load([$($field),+]: Self::Stored) -> Self {
                Self { $($field: $crate::num::Num::load($field)),+ }
            }

            #[inline(always)]
            fn store(self) -> Self::Stored {
                [$(self.$field.cell()),+]
            }

            $crate::storage::record!(@views T::PlanCell);
        }
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default)]
        $vis struct $name {
            $($(#[$doc])* $vis $field: $type),+
        }

        impl $crate::storage::Record for $name {
            type Stored = [$crate::Word; 0 $(+ <$type as $crate::storage::Record>::WORDS)+];

            #[inline(always)]
            fn load(stored: Self::Stored) -> Self {
                let mut at = 0;
                Self { $($field: $crate::storage::load_field(&stored, &mut at)),+ }
            }

            #[inline(always)]
            fn store(self) -> Self::Stored {
                let (mut stored, mut at) = (Self::Stored::default(), 0);
                $($crate::storage::store_field(&mut stored, &mut at, self.$field);)+
                stored
            }

            $crate::storage::record!(@views $crate::Word);
        }
    };
    (@views $cell:ty) => {
        #[inline(always)]
        fn view(words: &[$crate::Word]) -> &[Self::Stored] {
            <$cell as $crate::word::Cell>::view(words).as_chunks().0
        }

        #[inline(always)]
        fn view_mut(words: &mut [$crate::Word]) -> &mut [Self::Stored] {
            <$cell as $crate::word::Cell>::view_mut(words).as_chunks_mut().0
        }
    };
}
pub(crate) use record;

#[inline(always)]
pub(crate) fn load_field<F: Record>(words: &[Word], at: &mut usize) -> F {
    let field = F::view(between(words, *at, words.len()));
    *at = at.wrapping_add(F::WORDS);
    F::load(read(field, 0))
}

#[inline(always)]
pub(crate) fn store_field<F: Record>(words: &mut [Word], at: &mut usize, field: F) {
    write(
        F::view_mut(words.get_mut(*at..).unwrap_or_default()),
        0,
        field.store(),
    );
    *at = at.wrapping_add(F::WORDS);
}

/// Records to read.
#[derive(Clone, Copy, Default)]
pub struct Records<'a, R: Record>(pub(crate) &'a [R::Stored]);

impl<'a, R: Record> Records<'a, R> {
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(crate) fn get(self, position: usize) -> Option<R> {
        self.0.get(position).map(|&stored| R::load(stored))
    }

    /// A record that must exist.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn read(self, position: usize) -> R {
        R::load(read(self.0, position))
    }

    /// Records that must exist.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn between(self, start: usize, end: usize) -> Self {
        Self(between(self.0, start, end))
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = R> + Clone + use<'a, R> {
        self.0.iter().map(|&stored| R::load(stored))
    }

    #[inline(always)]
    pub(crate) fn partition_point(self, mut is_before: impl FnMut(R) -> bool) -> usize {
        self.0.partition_point(|&stored| is_before(R::load(stored)))
    }
}

/// Records to read and write.
#[derive(Default)]
pub struct RecordsMut<'a, R: Record>(pub(crate) &'a mut [R::Stored]);

impl<'a, R: Record> RecordsMut<'a, R> {
    #[inline(always)]
    pub(crate) fn shared(&self) -> Records<'_, R> {
        Records(self.0)
    }

    #[inline(always)]
    pub(crate) fn into_shared(self) -> Records<'a, R> {
        Records(self.0)
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> RecordsMut<'_, R> {
        RecordsMut(self.0)
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, position: usize) -> Option<R> {
        self.shared().get(position)
    }

    /// A record that must exist.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn read(&self, position: usize) -> R {
        self.shared().read(position)
    }

    /// Replaces a record that must exist.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn write(&mut self, position: usize, record: R) {
        write(self.0, position, record.store());
    }

    /// Changes a record that must exist.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn update(&mut self, position: usize, change: impl FnOnce(&mut R)) {
        debug_assert!(position < self.len());
        if let Some(stored) = self.0.get_mut(position) {
            let mut record = R::load(*stored);
            change(&mut record);
            *stored = record.store();
        }
    }

    /// Changes every record, in order.
    #[inline(always)]
    pub(crate) fn update_each(&mut self, mut change: impl FnMut(&mut R)) {
        for stored in &mut *self.0 {
            let mut record = R::load(*stored);
            change(&mut record);
            *stored = record.store();
        }
    }

    #[inline(always)]
    pub(crate) fn fill(&mut self, record: R) {
        self.0.fill(record.store());
    }

    /// Records that must exist.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn between(&mut self, start: usize, end: usize) -> RecordsMut<'_, R> {
        debug_assert!(start <= end && end <= self.len());
        RecordsMut(self.0.get_mut(start..end).unwrap_or_default())
    }

    /// Splits `len` records off the front, or all that there are.
    #[inline(always)]
    pub(crate) fn take(&mut self, len: usize) -> Self {
        Self(take(&mut self.0, len))
    }
}

/// Words that records are split off: `&mut [Word]` for [`RecordsMut`], `&[Word]` for [`Records`].
pub trait Words<'a> {
    type Of<R: Record>;

    /// Splits `count` records, which must exist, off the front.
    fn take_records<R: Record>(&mut self, count: usize) -> Self::Of<R>;
}

impl<'a> Words<'a> for &'a mut [Word] {
    type Of<R: Record> = RecordsMut<'a, R>;

    #[inline]
    fn take_records<R: Record>(&mut self, count: usize) -> RecordsMut<'a, R> {
        let len = count.wrapping_mul(R::WORDS);
        debug_assert!(len <= self.len());
        RecordsMut(R::view_mut(take(self, len)))
    }
}

impl<'a> Words<'a> for &'a [Word] {
    type Of<R: Record> = Records<'a, R>;

    #[inline]
    fn take_records<R: Record>(&mut self, count: usize) -> Records<'a, R> {
        let len = count.wrapping_mul(R::WORDS);
        debug_assert!(len <= self.len());
        let (front, rest) = self.split_at_checked(len).unwrap_or_default();
        *self = rest;
        Records(R::view(front))
    }
}
