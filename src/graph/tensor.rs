use crate::Int;

/// Rows of equal length: an image's height, or a sequence's time. Any other tensor has one row.
///
/// [`Graph::new`](super::Graph::new) checks it. [Example](super#example).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Tensor<T = usize> {
    rows: usize,
    row_bytes: T,
}

impl<T: Int> Tensor<T> {
    /// A tensor of `rows` rows, each of `row_bytes` bytes.
    #[inline]
    pub const fn new(rows: usize, row_bytes: T) -> Self {
        Self { rows, row_bytes }
    }

    /// The number of rows.
    #[inline]
    #[must_use]
    pub const fn rows(&self) -> usize {
        self.rows
    }

    /// The bytes of one row.
    #[inline]
    #[must_use]
    pub const fn row_bytes(&self) -> T {
        self.row_bytes
    }

    /// The bytes of all rows, or `u64::MAX` if they are more.
    #[inline]
    pub(crate) fn bytes(&self) -> u64 {
        self.row_bytes.into_wide().saturating_mul(self.rows as u64)
    }
}
