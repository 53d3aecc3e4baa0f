use crate::Interval;

/// Which rows each step of a layer reads.
///
/// Step `s` reads `span` rows from row `⌊s / repeat⌋ × stride − before`. Those that the tensor does
/// not have are padding, and may be all of them.
///
/// # Example
/// ```
/// use tileplan::graph::Slide;
///
/// // A kernel of 3 rows with a stride of 2, and one row of padding above.
/// let convolution = Slide::new(3).stride(2).before(1);
/// assert_eq!(convolution.rows_read(0, 8), 0..2);
/// assert_eq!(convolution.rows_read(1, 8), 1..4);
/// assert_eq!(convolution.missing_above(0), 1);
///
/// // A nearest resize to twice the height.
/// assert_eq!(Slide::new(1).repeat(2).rows_read(5, 8), 2..3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Slide {
    span: usize,
    stride: usize,
    before: usize,
    repeat: usize,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl Slide {
    /// Each step reads `span` rows. For a dilated kernel, that counts the rows between its taps.
    #[inline]
    pub const fn new(span: usize) -> Self {
        Self {
            span,
            stride: 1,
            before: 0,
            repeat: 1,
        }
    }

    /// Moves down `stride` rows at a time. The default is 1.
    #[inline]
    pub const fn stride(mut self, stride: usize) -> Self {
        self.stride = stride;
        self
    }

    /// Starts `before` rows above the tensor. The default is 0.
    #[inline]
    pub const fn before(mut self, before: usize) -> Self {
        self.before = before;
        self
    }

    /// Stays for `repeat` steps before it moves. The default is 1.
    #[inline]
    pub const fn repeat(mut self, repeat: usize) -> Self {
        self.repeat = repeat;
        self
    }

    /// The number of rows that a step reads, padding included.
    #[inline]
    #[must_use]
    pub const fn span(&self) -> usize {
        self.span
    }

    /// The rows that `step` reads of a tensor that has `rows` rows.
    #[inline]
    #[must_use]
    pub fn rows_read(&self, step: usize, rows: usize) -> Interval {
        let clip = |row: u64| row.saturating_sub(self.before as u64).min(rows as u64) as usize;
        let top = self.top(step);
        Interval::new(clip(top), clip(top.saturating_add(self.span as u64)))
    }

    /// How many of the rows that `step` reads lie above the tensor.
    #[inline]
    #[must_use]
    pub fn missing_above(&self, step: usize) -> usize {
        ((self.before as u64).saturating_sub(self.top(step)) as usize).min(self.span)
    }

    /// The step's first row, counted from the top of the padding.
    #[inline]
    fn top(&self, step: usize) -> u64 {
        let moves = match self.repeat {
            0 | 1 => step,
            repeat => step.checked_div(repeat).unwrap_or_default(),
        };
        (moves as u64).saturating_mul(self.stride as u64)
    }

    /// With numbers that fit `u32`, no step of a graph comes near to saturating.
    pub(super) fn is_valid(&self) -> bool {
        let bits = self.span | self.stride | self.before | self.repeat;
        self.span.min(self.stride).min(self.repeat) > 0 && u32::try_from(bits).is_ok()
    }
}

/// A tensor that a layer reads, and which of its rows each step needs. [Example](super#example).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Read {
    tensor: usize,
    slide: Option<Slide>,
}

impl Read {
    /// Every step reads all of the tensor, so it must exist whole.
    #[inline]
    pub const fn all(tensor: usize) -> Self {
        Self {
            tensor,
            slide: None,
        }
    }

    /// Each step reads the rows that `slide` gives it.
    #[inline]
    pub const fn rows(tensor: usize, slide: Slide) -> Self {
        Self {
            tensor,
            slide: Some(slide),
        }
    }

    /// Step `s` reads row `s`, as an elementwise layer or a fold does.
    #[inline]
    pub const fn each_row(tensor: usize) -> Self {
        Self::rows(tensor, Slide::new(1))
    }

    /// The tensor's position in the graph's list.
    #[inline]
    #[must_use]
    pub const fn tensor(&self) -> usize {
        self.tensor
    }

    /// The rows that each step reads, or `None` if it reads all.
    #[inline]
    #[must_use]
    pub const fn slide(&self) -> Option<Slide> {
        self.slide
    }
}
