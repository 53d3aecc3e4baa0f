//! Copying a plan into the caller's storage.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use heapless::VecView;

use crate::int::fit;
use crate::num::Num;
use crate::{Error, Int, Interval, Quantity};

/// A flat list of results that can be written to any kind of table. The trait is sealed.
///
/// The entry type `E` is fixed for most plans. Those whose input is a list of weights write
/// intervals in whichever integer type the table has. See [`PlanOf`] for the full list.
///
/// Each way of writing takes time in proportion to the entries written, unless the plan's own page
/// says more. After an error the table is as it was.
///
/// # Example
/// ```
/// use tileplan::{Interval, heapless, prelude::*, split::Balanced};
///
/// let split = Balanced::new(11u32, 3)?;
/// assert_eq!(split.table_len(), 3);
///
/// let mut array = [Interval::default(); 8];
/// assert_eq!(split.write_to(&mut array)?, [0..4, 4..8, 8..11]);
///
/// let mut table = heapless::Vec::<_, 8>::new();
/// split.write_into(&mut table)?;
///
/// let small: heapless::Vec<_, 3> = split.to_heapless()?;
/// assert_eq!(small, table);
/// # #[cfg(feature = "alloc")]
/// assert_eq!(split.to_vec()?, [0..4, 4..8, 8..11]);
/// # Ok::<(), tileplan::Error>(())
/// ```
pub trait Plan: OwnPlan {
    /// A table length that is enough, in constant time unless the plan's own page says more.
    /// [Example](Plan#example).
    ///
    /// It is exact, except for [`Weighted`](crate::checkpoint::Weighted) and
    /// [`Runs`](crate::layout::Runs). Those may write fewer entries, and accept any table that
    /// holds what they write.
    #[must_use]
    fn table_len(&self) -> usize;

    /// Fills the start of a slice or array, and returns that part. [Example](Plan#example).
    ///
    /// # Errors
    /// [`Error::TableTooShort`], or [`Error::Overflow`] if an interval does not fit the table's
    /// type.
    #[inline(always)]
    fn write_to<'t, E>(&self, table: &'t mut [E]) -> Result<&'t mut [E], Error>
    where
        Self: PlanOf<E>,
    {
        let room = room_in(self, table.len())?;
        let table = table.get_mut(..room).unwrap_or_default();
        let written = self.write_entries(table);
        Ok(table.get_mut(..written).unwrap_or_default())
    }

    /// Replaces the contents of a `heapless::Vec` of any capacity. [Example](Plan#example).
    ///
    /// # Errors
    /// As for [`write_to`](Self::write_to).
    fn write_into<E: Copy + Default>(&self, table: &mut VecView<E>) -> Result<(), Error>
    where
        Self: PlanOf<E>,
    {
        let room = room_in(self, table.capacity())?;
        while table.len() < room && table.push(E::default()).is_ok() {}
        table.truncate(room);
        let written = self.write_entries(table);
        table.truncate(written);
        Ok(())
    }

    /// Returns a `heapless::Vec` by value. [Example](Plan#example).
    ///
    /// The move can take twice the table's size in stack, so prefer
    /// [`write_into`](Self::write_into) for a large one.
    ///
    /// # Errors
    /// As for [`write_to`](Self::write_to).
    fn to_heapless<E: Copy + Default, const N: usize>(&self) -> Result<heapless::Vec<E, N>, Error>
    where
        Self: PlanOf<E>,
    {
        let mut table = heapless::Vec::new();
        self.write_into(&mut table)?;
        Ok(table)
    }

    /// Returns a new `Vec`. Needs the `alloc` feature. [Example](Plan#example).
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or [`Error::Overflow`] if an interval does not fit the table's type.
    #[cfg(feature = "alloc")]
    fn to_vec<E: Copy + Default>(&self) -> Result<Vec<E>, Error>
    where
        Self: PlanOf<E>,
    {
        let mut table = Vec::new();
        grow(&mut table, room_in(self, usize::MAX)?)?;
        let written = self.write_entries(&mut table);
        table.truncate(written);
        Ok(table)
    }
}

/// A [`Plan`] whose entries can be written as `E`. The trait is sealed.
///
/// # Example
/// ```
/// use tileplan::{Error, Interval, PlanOf, split::Spread};
///
/// fn upload(plan: &impl PlanOf<Interval<u16>>, mailbox: &mut [Interval<u16>]) -> Result<usize, Error> {
///     Ok(plan.write_to(mailbox)?.len())
/// }
/// assert_eq!(upload(&Spread::new(100, 4)?, &mut [Interval::default(); 16])?, 4);
/// # Ok::<(), Error>(())
/// ```
pub trait PlanOf<E>: Plan + Entries<E> {}

/// Keeps [`Plan`] to this crate's types.
pub trait OwnPlan {}

pub trait Entries<E> {
    /// Refuses an entry type that is too narrow.
    #[doc(hidden)]
    #[inline]
    fn check_entry_type(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether the plan fits a table that is shorter than `table_len`.
    #[doc(hidden)]
    #[inline]
    fn fits_shorter(&self, _capacity: usize) -> bool {
        false
    }

    /// Fills a table that holds the plan and is at most `table_len` long. Returns the entries used.
    #[doc(hidden)]
    fn write_entries(&self, table: &mut [E]) -> usize;
}

/// How many entries of a table to hand to `plan`.
#[inline]
fn room_in<E, P: PlanOf<E> + ?Sized>(plan: &P, capacity: usize) -> Result<usize, Error> {
    plan.check_entry_type()?;
    let needed = plan.table_len();
    if needed <= capacity {
        Ok(needed)
    } else if plan.fits_shorter(capacity) {
        Ok(capacity)
    } else {
        Err(Error::TableTooShort { needed })
    }
}

/// Lengthens `vector` to at least `len`.
#[cfg(feature = "alloc")]
pub(crate) fn grow<E: Copy + Default>(vector: &mut Vec<E>, len: usize) -> Result<(), Error> {
    if let Some(more) = len.checked_sub(vector.len()) {
        vector
            .try_reserve_exact(more)
            .map_err(|_| Error::OutOfMemory)?;
        vector.resize(len, E::default());
    }
    Ok(())
}

/// `write_entries` for a plan that is an iterator.
#[inline]
pub(crate) fn write_all<E>(entries: impl IntoIterator<Item = E>, table: &mut [E]) -> usize {
    table
        .iter_mut()
        .zip(entries)
        .map(|(slot, entry)| *slot = entry)
        .fold(0, |written, ()| written.wrapping_add(1))
}

/// `check_entry_type` for a partition of `len` positions in a caller's list.
#[inline]
pub(crate) fn check_positions<T: Int>(len: usize) -> Result<(), Error> {
    fit::<T>(len as u64, Quantity::IntervalEnd).map(drop)
}

/// `write_entries` for a partition that passed [`check_positions`].
#[inline]
pub(crate) fn write_positions<T: Int>(
    parts: impl IntoIterator<Item = Interval>,
    table: &mut [Interval<T>],
) -> usize {
    write_all(parts.into_iter().map(narrow_positions), table)
}

#[inline]
pub(crate) fn narrow_positions<T: Int>(part: Interval) -> Interval<T> {
    Interval::between(Num::of(part.start), Num::of(part.end))
}

/// Makes a type a [`Plan`] of `$entry`. It still has to implement [`Entries`].
macro_rules! plan {
    ([$($generics:tt)*] $type:ty, $(for $index:ident:)? [$entry:ty; |$plan:ident| $len:expr]) => {
        impl<$($generics)*> $crate::storage::OwnPlan for $type {}

        impl<$($generics)*> $crate::Plan for $type {
            #[inline]
            fn table_len(&self) -> usize {
                let $plan = self;
                $len
            }
        }

        impl<$($generics)* $(, $index: $crate::Int)?> $crate::PlanOf<$entry> for $type {}
    };
}
pub(crate) use plan;

/// Makes a list a [`Plan`] of its own items.
macro_rules! plan_of_items {
    ([$($generics:tt)*] $type:ty, $entry:ty) => {
        $crate::storage::plan!([$($generics)*] $type, [$entry; |list| list.len()]);

        impl<$($generics)*> $crate::storage::Entries<$entry> for $type {
            #[inline]
            fn write_entries(&self, table: &mut [$entry]) -> usize {
                $crate::storage::write_all(self, table)
            }
        }
    };
}
pub(crate) use plan_of_items;
