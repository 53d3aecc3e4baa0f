use super::Proportional;
use super::apportion::{Apportion, Quotas, apportioned};
use crate::int::{exact_len, total_of_entries};
use crate::num::{Sum, Wide};
use crate::search::{Probe, least_limit};
use crate::split::Grains;
use crate::storage::read;
use crate::{Argument, Error, Int, Interval};

/// A [`Proportional`] split that makes up for earlier ones. [`Proportional::after`] makes it.
///
/// The *new total* is the earlier items of all the parts, plus the items to split. It is as if each
/// grain in turn went to the part that is furthest below its share of that total, and on a tie to
/// the lower part. A zero share gets nothing. The parts still lie in order, so a short last grain
/// falls to the last part that has any.
///
/// It needs no working memory, and its time does not follow the grains: iterating or writing it
/// takes O(parts × log(new total × sum of shares)).
///
/// # Example
/// Split on their own, 100 tensors would each be cut in half, and the first part would end up with
/// 204,800 rows. Its share is 200,704.
/// ```
/// use tileplan::{Interval, prelude::*, split::Proportional};
///
/// let split = Proportional::new(4096u32, &[49, 51])?.grain(128)?;
/// let mut rows_so_far = [0u32; 2];
/// let mut table = [Interval::default(); 2];
/// for _tensor in 0..100 {
///     split.after(&rows_so_far)?.write_to(&mut table)?;
///     for (rows, part) in rows_so_far.iter_mut().zip(table) {
///         *rows += part.len();
///     }
/// }
/// assert_eq!(rows_so_far, [200_704, 208_896]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Carried<'a, T, W, E> {
    split: Proportional<'a, T, W>,
    earlier: &'a [E],
    new_total: u64,
}

impl<'a, T: Int, W: Int, E: Int> Carried<'a, T, W, E> {
    pub(super) fn new(split: Proportional<'a, T, W>, earlier: &'a [E]) -> Result<Self, Error> {
        exact_len(earlier.len(), split.parts(), Argument::Earlier)?;
        let new_total = total_of_entries(earlier, Argument::Earlier)?
            .checked_add(split.grains.items.get())
            .ok_or(Error::TotalTooLarge(Argument::Earlier))?;
        Ok(Self {
            split,
            earlier,
            new_total,
        })
    }

    /// Cuts only at multiples of `grain`, in constant time.
    ///
    /// # Errors
    /// If `grain` is not positive.
    pub fn grain(self, grain: T) -> Result<Self, Error> {
        Ok(Self {
            split: self.split.grain(grain)?,
            ..self
        })
    }

    /// The number of parts, in constant time.
    #[must_use]
    pub fn parts(&self) -> usize {
        self.split.parts()
    }

    /// Every part's items in order, at the cost given [above](Self).
    pub fn iter(&self) -> CarriedParts<'a, T, W, E> {
        let grains = Sum::new(self.split.grains.count.get());
        let mut probe = |level: Sum| {
            let mut needed = Sum::zero();
            for part in 0..self.parts() {
                needed += self.fill_to(level, part).0;
            }
            if needed <= grains {
                Probe::Fits(level)
            } else {
                Probe::Needs(level)
            }
        };
        // The shortfalls add up to at least the new items, so no grain goes below level 0.
        let level = least_limit(Sum::zero(), Sum::new(self.new_total), &mut probe);
        CarriedParts(Apportion::new(Levelled {
            carried: *self,
            level,
        }))
    }

    /// The grains that bring the whole items of a part's shortfall down to `level` or below. A part
    /// that lands on the level is next in line, and claims by the fraction of its shortfall.
    fn fill_to(&self, level: Sum, part: usize) -> (Sum, Sum) {
        let (due, fraction) = self.split.share_of(self.new_total, part);
        let shortfall = due.checked_sub(read(self.earlier, part).into_wide());
        let Some(above) = shortfall.and_then(|items| items.checked_sub(level.wide())) else {
            return (Sum::zero(), Sum::zero());
        };
        let (grains, rest) = Sum::new(above).div_rem(Sum::new(self.split.grains.size.get()));
        if rest.is_zero() {
            (grains, Sum::new(fraction) + Sum::one())
        } else {
            (grains + Sum::one(), Sum::zero())
        }
    }
}

/// A split, and the lowest level of shortfall that its grains can bring every part to.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Levelled<'a, T, W, E> {
    carried: Carried<'a, T, W, E>,
    level: Sum,
}

impl<T: Int, W: Int, E: Int> Quotas<T> for Levelled<'_, T, W, E> {
    fn grains(&self) -> Grains<T> {
        self.carried.split.grains
    }

    fn part_count(&self) -> usize {
        self.carried.parts()
    }

    fn greatest_claim(&self) -> Sum {
        self.carried.split.greatest_claim()
    }

    fn quota(&self, part: usize) -> (Wide<T>, Sum) {
        let (grains, claim) = self.carried.fill_to(self.level, part);
        (Wide::new(grains.wide()), claim)
    }
}

/// The iterator of [`Carried::iter`]. It goes both ways, and steps over the parts that it skips.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct CarriedParts<'a, T, W, E>(Apportion<T, Levelled<'a, T, W, E>>);

apportioned!(['a, T: Int, W: Int, E: Int] Carried<'a, T, W, E>, CarriedParts<'a, T, W, E>);
