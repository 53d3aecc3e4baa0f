use super::lists::{Mapping, copy_whatever_is_borrowed};
use super::survey::Survey;
use crate::int::non_negative;
use crate::num::Num;
use crate::storage::reserve;
use crate::{Arena, Argument, Error, Int, Interval};

/// Checks that a [`Mapping`] holds each element once, without planning anything.
///
/// Use it when each core will plan only its own tile, since no such plan sees the whole mapping.
/// [Example](Mapping#example).
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct MappingCheck<'a, T: Int, M: ?Sized = [Interval<T>]> {
    mapping: &'a M,
    survey: Survey<T>,
}

impl<T: Int> MappingCheck<'_, T> {
    /// An arena length that is enough for up to `intervals` intervals, in constant time.
    /// [Example](Mapping#example).
    #[must_use]
    pub const fn arena_bound(intervals: usize) -> usize {
        Survey::<T>::arena_bound(intervals)
    }
}

impl<'a, T: Int, M: Mapping<T> + ?Sized> MappingCheck<'a, T, M> {
    /// Prepares to check `mapping` against a tensor of `elements` elements, in O(tiles +
    /// intervals). [Example](Mapping#example).
    ///
    /// # Errors
    /// If a value is negative, an interval is reversed, a sharding has replicas, or there are too
    /// many tiles for any arena.
    pub fn new(mapping: &'a M, elements: T) -> Result<Self, Error> {
        let elements = Num::new(non_negative(elements, Argument::Elements)?);
        Ok(Self {
            mapping,
            survey: Survey::of_mapping(mapping, Argument::Mapping, Some(elements))?,
        })
    }

    /// The words that [`solve`](Self::solve) needs, in constant time. It is 0 for a cyclic split or
    /// a sharding of the right size. [Example](Mapping#example).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        self.survey.arena_len()
    }

    /// Runs the check, in O(tiles + n log n) for `n` intervals. A sound mapping nearly always takes
    /// linear time. [Example](Mapping#example).
    ///
    /// # Errors
    /// If an element is missing, repeated or out of range, or if the [`Arena`] is too short. See
    /// [bad input](crate::regions#bad-input).
    pub fn solve(&self, mut arena: impl Arena) -> Result<(), Error> {
        self.survey.named_fault()?;
        let words = reserve(&mut arena, self.arena_len())?;
        self.survey.check(&self.mapping, words)
    }
}

copy_whatever_is_borrowed!(MappingCheck<M>);
