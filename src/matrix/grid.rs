use super::Row;
use crate::int::positive;
use crate::num::Num;
use crate::storage::{List, list, plan_of_items};
use crate::{Argument, Error, Int, Interval, Intervals};

/// A solid block of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rectangle<T> {
    /// Its rows.
    pub rows: Interval<T>,
    /// Its columns.
    pub columns: Interval<T>,
}

/// A region whose intervals form columns over the same rows. Its items are the columns' widths.
///
/// A column is a longest run of consecutive intervals with the same column bounds. A region is a
/// grid when each interval is non-empty and within one row, and every column lists the same rows
/// in the same order. The rows need not be consecutive, nor the columns adjoin:
/// [`rectangle`](Self::rectangle) says whether they do. An empty region is a grid of height 0.
///
/// # Example
/// ```
/// use tileplan::Interval;
/// use tileplan::matrix::{Grid, all_grids};
///
/// let region = [8u32..10, 16..18, 10..13, 18..21].map(Interval::from);
/// let grid = Grid::new(&region, 8)?;
/// assert_eq!(grid.height(), 2);
/// assert!(grid.iter().eq([2, 3]));
///
/// let block = grid.rectangle().unwrap();
/// assert_eq!([block.rows, block.columns], [1..3, 0..5]);
///
/// assert!(!all_grids([&region[..], &region[..3]], 8)?);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Grid<T, R> {
    region: R,
    height: usize,
    columns: usize,
    rectangle: Option<Rectangle<T>>,
}

impl<T: Int, R: Intervals<T>> Grid<T, R> {
    /// Reads `region` in a matrix of `width` columns, in O(intervals) and with no working memory.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NotAGrid`]. Also if an interval is negative or reversed, or `width` is not
    /// positive.
    pub fn new(region: R, width: T) -> Result<Self, Error> {
        if let Some(grid) = Self::recognise(region, Num::new(positive(width, Argument::Width)?)) {
            return Ok(grid);
        }
        for interval in region.window(0..region.interval_count()) {
            interval.checked(Argument::Region)?;
        }
        Err(Error::NotAGrid)
    }

    /// The number of intervals in each column, in constant time. [Example](Self#example).
    #[must_use]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The block that the grid fills, in constant time. It is `None` unless the grid is not empty
    /// and both its rows and its columns ascend and adjoin. [Example](Self#example).
    #[must_use]
    pub fn rectangle(&self) -> Option<Rectangle<T>> {
        self.rectangle
    }

    fn recognise(region: R, width: Num<T>) -> Option<Self> {
        let count = region.interval_count();
        let Some(corner) = region.window(0..count).next() else {
            return Some(Self {
                region,
                height: 0,
                columns: 0,
                rectangle: None,
            });
        };
        let first = Row::locate(corner, width)?;

        let (mut height, mut next_row, mut greatest_start) =
            (0usize, Num::of(first.index), corner.start);
        let mut is_solid = true;
        for interval in region.window(0..count) {
            let row = Row::locate(interval, width)?;
            if row.columns != first.columns {
                break;
            }
            is_solid &= Num::<T>::of(row.index) == next_row;
            next_row = next_row.wrapping_add(Num::one());
            greatest_start = greatest_start.max(interval.start);
            height = height.wrapping_add(1);
        }
        let greatest_row_start = Num::<T>::of(greatest_start) - Num::of(first.columns.start);

        let (mut position, mut columns, mut previous) = (height, 1usize, first.columns);
        while let Some(head) = region.window(position..count).next() {
            let row = Row::locate(head, width)?;
            let end = position.checked_add(height).filter(|&end| end <= count)?;
            // If the column's last row could not hold it, a wrapped interval would pass for it.
            let fits = Num::of(row.columns.end) <= Num::new(T::PLAN_MAX) - greatest_row_start;
            let pairs = region.window(0..height).zip(region.window(position..end));
            if row.index != first.index
                || row.columns == previous
                || !fits
                || !all_shifted_alike(corner, head, pairs)
            {
                return None;
            }
            is_solid &= row.columns.start == previous.end;
            (position, columns, previous) = (end, columns.wrapping_add(1), row.columns);
        }

        let rectangle = is_solid.then(|| Rectangle {
            rows: Interval::new(first.index, next_row.value()),
            columns: Interval::new(first.columns.start, previous.end),
        });
        Some(Self {
            region,
            height,
            columns,
            rectangle,
        })
    }
}

/// Whether each pair differs as `from` and `to` do. It has no branch or division, so it vectorises.
#[inline]
fn all_shifted_alike<T: Int>(
    from: Interval<T>,
    to: Interval<T>,
    pairs: impl Iterator<Item = (Interval<T>, Interval<T>)>,
) -> bool {
    let shift = |from: Interval<T>, to: Interval<T>| {
        let ((from_start, from_end), (to_start, to_end)) = (from.ends(), to.ends());
        (
            to_start.wrapping_sub(from_start),
            to_end.wrapping_sub(from_end),
        )
    };
    let expected = shift(from, to);
    let mut differences = (Num::zero(), Num::zero());
    for (from, to) in pairs {
        let found = shift(from, to);
        differences = (
            differences.0 | (found.0 ^ expected.0),
            differences.1 | (found.1 ^ expected.1),
        );
    }
    (differences.0 | differences.1).is_zero()
}

impl<T: Int, R: Intervals<T>> List for Grid<T, R> {
    type Item = T;

    #[inline]
    fn item_count(&self) -> usize {
        self.columns
    }

    #[inline]
    fn item(&self, position: usize) -> T {
        let head = position.wrapping_mul(self.height);
        self.region
            .window(head..head.wrapping_add(1))
            .next()
            .unwrap_or_default()
            .len()
    }
}

list!(view [T: Int, R: Intervals<T>] Grid<T, R>, T, "column widths");
plan_of_items!([T: Int, R: Intervals<T>] Grid<T, R>, T);

/// Whether every one of `regions` is a [`Grid`], in O(intervals) and with no working memory.
/// [Example](Grid#example).
///
/// # Errors
/// If an interval is negative or reversed, or `width` is not positive.
pub fn all_grids<T: Int>(
    regions: impl IntoIterator<Item: Intervals<T>>,
    width: T,
) -> Result<bool, Error> {
    positive(width, Argument::Width)?;
    let mut all = true;
    for region in regions {
        match Grid::new(region, width) {
            Ok(_) => {}
            Err(Error::NotAGrid) => all = false,
            Err(error) => return Err(error),
        }
    }
    Ok(all)
}
