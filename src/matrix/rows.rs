use crate::int::positive;
use crate::num::Num;
use crate::storage::{Entries, List, list, plan};
use crate::{Argument, Error, Int, Interval, Quantity};

/// Where an interval that lies within one row is.
///
/// # Example
/// ```
/// use tileplan::matrix::Row;
///
/// let row = Row::new(12u32..16, 8)?;
/// assert_eq!(row.index, 1);
/// assert_eq!(row.columns, 4..8);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Row<T> {
    /// The row's number.
    pub index: T,
    /// The interval's columns.
    pub columns: Interval<T>,
}

impl<T: Int> Row<T> {
    /// Finds `interval` in a matrix of `width` columns, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NotInOneRow`] if the interval is empty or crosses rows. Also if it is negative or
    /// reversed, or `width` is not positive.
    #[inline]
    pub fn new(interval: impl Into<Interval<T>>, width: T) -> Result<Self, Error> {
        let interval = interval.into();
        let width = Num::new(positive(width, Argument::Width)?);
        interval.checked(Argument::Interval)?;
        Self::locate(interval, width).ok_or(Error::NotInOneRow)
    }

    /// `None` for any interval that is not within one row, bad ones included.
    pub(super) fn locate(interval: Interval<T>, width: Num<T>) -> Option<Self> {
        let (start, end) = interval.ends();
        let (index, column) = start.div_rem(width);
        let is_valid = interval.start >= T::zero() && !interval.is_empty();
        (is_valid && end - start <= width - column).then(|| Self {
            index: index.value(),
            columns: Interval::between(column, column + (end - start)),
        })
    }
}

/// The columns that an interval covers in each row that it touches.
///
/// # Example
/// ```
/// use tileplan::matrix::Rows;
///
/// let rows = Rows::new(57u32..76, 10)?;
/// assert_eq!(rows.first_row(), Some(5));
/// assert!(rows.iter().eq([7..10, 0..10, 0..6]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Rows<T> {
    first_row: T,
    count: usize,
    width: T,
    start_in_first_row: T,
    end_in_last_row: T,
}

impl<T: Int> Rows<T> {
    /// Cuts `interval` at the row ends of a matrix of `width` columns, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If the interval is negative or reversed, `width` is not positive, or the number of rows does
    /// not fit `usize`.
    #[inline]
    pub fn new(interval: impl Into<Interval<T>>, width: T) -> Result<Self, Error> {
        let columns = Num::new(positive(width, Argument::Width)?);
        let (start, end) = interval.into().checked(Argument::Interval)?;
        let (first_row, first_column) = start.div_rem(columns);
        let (last_row, last_column) = end.wrapping_sub(Num::one()).div_rem(columns);
        let count = if start == end {
            Num::zero()
        } else {
            last_row - first_row + Num::one()
        };
        Ok(Self {
            first_row: first_row.value(),
            count: crate::int::fit(count.wide(), Quantity::TableLen)?,
            width,
            start_in_first_row: first_column.value(),
            end_in_last_row: (last_column + Num::one()).value(),
        })
    }

    /// The first row touched, or `None` for an empty interval, in constant time.
    /// [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn first_row(&self) -> Option<T> {
        (self.count > 0).then_some(self.first_row)
    }
}

impl<T: Int> List for Rows<T> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.count
    }

    #[inline]
    fn item(&self, position: usize) -> Interval<T> {
        let is_last = position.wrapping_add(1) == self.count;
        Interval::new(
            if position == 0 {
                self.start_in_first_row
            } else {
                T::zero()
            },
            if is_last {
                self.end_in_last_row
            } else {
                self.width
            },
        )
    }
}

list!(view [T: Int] Rows<T>, Interval<T>, "rows' column intervals");
plan!([T: Int] Rows<T>, [Interval<T>; |rows| rows.count]);

impl<T: Int> Entries<Interval<T>> for Rows<T> {
    #[inline]
    fn write_entries(&self, table: &mut [Interval<T>]) -> usize {
        table.fill(Interval::new(T::zero(), self.width));
        if let Some(first) = table.first_mut() {
            first.start = self.start_in_first_row;
        }
        if let Some(last) = table.last_mut() {
            last.end = self.end_in_last_row;
        }
        self.count
    }
}
