//! The crate's one error type.

mod subject;

use core::fmt;

pub use subject::{Argument, Quantity};

/// Why a planner refused its input. A call that fails leaves no partial result.
///
/// # Example
/// ```
/// use tileplan::{Argument, Error, split::Balanced};
///
/// let error = Balanced::new(10u32, 0).unwrap_err();
/// assert_eq!(error, Error::Zero(Argument::Parts));
/// assert_eq!(error.to_string(), "`parts` must be at least 1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
// Word-sized fields spare small chips from copying errors byte by byte.
#[repr(u32)]
pub enum Error {
    /// The argument, or a value in it, is below zero.
    Negative(Argument),
    /// The argument is zero.
    Zero(Argument),
    /// The list has no entries, and needs one.
    Empty(Argument),
    /// The argument, or an interval in it, ends before it starts.
    Reversed(Argument),
    /// A value in the answer does not fit its type.
    Overflow(Quantity),
    /// The list adds up to more than `u64::MAX`.
    TotalTooLarge(Argument),
    /// A list has the wrong length.
    WrongLen {
        /// The list.
        argument: Argument,
        /// The length that it must have.
        expected: u64,
    },
    /// An interval reaches past the end of the data, axis or tensor that it refers to.
    PastEnd {
        /// The length of what it refers to.
        len: u64,
    },

    /// The caller's table cannot hold the plan.
    TableTooShort {
        /// A number of entries that is enough.
        needed: usize,
    },
    /// The caller's [`Arena`](crate::Arena) is too short.
    ArenaTooShort {
        /// A number of words that is enough.
        needed: usize,
    },
    /// The allocator refused to grow a `Vec`.
    OutOfMemory,

    /// The tiles are not a whole number of devices.
    PartialDevice,
    /// No share is above zero.
    NoPositiveShare,
    /// Running totals go down.
    TotalsDecrease,

    /// The interval is empty or crosses the end of a row.
    NotInOneRow,
    /// The region is not a grid.
    NotAGrid,

    /// The shape has more axes than the view's type allows.
    RankTooHigh {
        /// The number of axes in the shape.
        rank: usize,
    },
    /// The view does not have this axis.
    NoSuchAxis {
        /// The axis asked for.
        axis: usize,
        /// The number of axes in the view.
        rank: usize,
    },
    /// An order of axes names one twice.
    RepeatedAxis {
        /// That axis.
        axis: usize,
    },
    /// The new shape has fewer axes than the view, or changes one whose length is not 1.
    CannotBroadcast,
    /// The new shape holds a different number of elements.
    WrongElementCount {
        /// The number of elements in the view.
        expected: u64,
    },
    /// No strides give the new shape over the same memory.
    ReshapeNeedsCopy,
    /// Views to concatenate differ in rank, or in an axis other than the one that joins them.
    ShapesDiffer {
        /// The position of the first view that differs from view 0.
        view: usize,
    },
    /// The view reaches an address below zero.
    NegativeAddress,
    /// The view reaches past the end of its buffer.
    OutsideBuffer {
        /// The buffer length that the view needs.
        needed: u64,
    },

    /// No interval holds this element.
    MissingElement {
        /// The list of intervals.
        argument: Argument,
        /// The lowest element at fault.
        element: u64,
    },
    /// More than one interval holds this element.
    RepeatedElement {
        /// The list of intervals.
        argument: Argument,
        /// The lowest element at fault.
        element: u64,
    },
    /// An interval holds an element that the tensor does not have.
    ElementOutOfRange {
        /// The list of intervals.
        argument: Argument,
        /// The lowest element at fault.
        element: u64,
    },
    /// Two elements of one tile have the same address. See [`Aliases`](crate::regions::Aliases).
    Aliased {
        /// The id of their buffer.
        buffer: u32,
        /// Their offset in it.
        offset: u64,
    },
    /// Spans were asked of regions that were made without a layout.
    NoAddresses,

    /// The taper's numerator is above its denominator.
    TaperAboveOne,
    /// The plan's segments are not non-empty, adjoining, and from 0 to the end of the chain.
    NotAPartition {
        /// The position of the first segment that is wrong or missing.
        segment: usize,
    },
    /// No plan fits the budget.
    OverBudget {
        /// The least budget that a plan fits.
        least_peak: u64,
    },

    /// More distinct ids were asked for than the range holds.
    TooManyIds {
        /// The number of ids in the range.
        available: u64,
    },
    /// The generator gave 128 unusable numbers in a row, which a working one never does.
    StuckGenerator,
    /// The text names no [`VertexType`](crate::sparse::VertexType).
    UnknownVertexType,
}

impl Error {
    /// The message of an error that a table built at compile time can meet.
    pub(crate) const fn const_message(self) -> &'static str {
        match self {
            Self::Negative(argument) => argument.negative_message(),
            Self::Zero(argument) => argument.zero_message(),
            Self::Overflow(quantity) => quantity.overflow_message(),
            Self::TaperAboveOne => "the taper must be a fraction from 0 to 1",
            _ => "the arguments are not valid",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Negative(_) | Self::Zero(_) | Self::Overflow(_) | Self::TaperAboveOne => {
                f.write_str(self.const_message())
            }
            Self::Empty(argument) => write!(f, "`{argument}` must have at least one entry"),
            Self::Reversed(argument @ (Argument::Interval | Argument::Range)) => {
                write!(f, "`{argument}` ends before it starts")
            }
            Self::Reversed(argument) => {
                write!(f, "an interval in `{argument}` ends before it starts")
            }
            Self::TotalTooLarge(argument) => {
                write!(f, "the sum of `{argument}` does not fit `u64`")
            }
            Self::WrongLen { argument, expected } => {
                write!(f, "`{argument}` must have length {expected}")
            }
            Self::PastEnd { len } => write!(f, "the interval must end at or before {len}"),
            Self::TableTooShort { needed } => {
                write!(f, "the table is too short: a length of {needed} is enough")
            }
            Self::ArenaTooShort { needed } => {
                write!(f, "the arena is too short: a length of {needed} is enough")
            }
            Self::OutOfMemory => f.write_str("there is not enough memory for the plan"),
            Self::PartialDevice => f.write_str("`tiles` must be a multiple of `tiles_per_device`"),
            Self::NoPositiveShare => f.write_str("at least one of `shares` must be above 0"),
            Self::TotalsDecrease => f.write_str("`totals` must not decrease"),
            Self::NotInOneRow => f.write_str("the interval must be non-empty and within one row"),
            Self::NotAGrid => f.write_str(
                "the region is not a grid: each interval must be non-empty and within one row, \
                 and each column must list the same rows",
            ),
            Self::RankTooHigh { rank } => write!(
                f,
                "the shape needs a view whose `MAX_RANK` is at least {rank}"
            ),
            Self::NoSuchAxis { axis, rank } => {
                write!(f, "a view of rank {rank} has no axis {axis}")
            }
            Self::RepeatedAxis { axis } => write!(f, "`order` names axis {axis} twice"),
            Self::CannotBroadcast => {
                f.write_str("a broadcast can only add leading axes and stretch axes of length 1")
            }
            Self::WrongElementCount { expected } => {
                write!(f, "the lengths in `shape` must multiply to {expected}")
            }
            Self::ReshapeNeedsCopy => f.write_str("the view cannot take this shape without a copy"),
            Self::ShapesDiffer { view } => write!(
                f,
                "view {view} must match view 0 in rank and in every axis but the joined one"
            ),
            Self::NegativeAddress => f.write_str("the view reaches an address below 0"),
            Self::OutsideBuffer { needed } => write!(
                f,
                "the view needs a buffer whose length is at least {needed}"
            ),
            Self::MissingElement { argument, element } => {
                write!(f, "element {element} is missing from `{argument}`")
            }
            Self::RepeatedElement { argument, element } => {
                write!(f, "element {element} is repeated in `{argument}`")
            }
            Self::ElementOutOfRange { argument, element } => write!(
                f,
                "element {element} in `{argument}` is past the end of the tensor"
            ),
            Self::Aliased { buffer, offset } => write!(
                f,
                "two elements of one tile are at offset {offset} of buffer {buffer}; \
                 `Aliases::KeepLowest` allows that"
            ),
            Self::NoAddresses => f.write_str("regions made without a layout have no addresses"),
            Self::NotAPartition { segment } => write!(
                f,
                "segment {segment} is wrong or missing: a plan's segments must be non-empty and \
                 adjoin, from 0 to the end of the chain"
            ),
            Self::OverBudget { least_peak } => write!(
                f,
                "no plan fits the budget: the least peak is {least_peak} bytes"
            ),
            Self::TooManyIds { available } => write!(
                f,
                "`count` must be at most {available}, the size of `range`"
            ),
            Self::StuckGenerator => f.write_str("the random number generator is stuck"),
            Self::UnknownVertexType => f.write_str(
                "a vertex type is one of Forward, GradA, Transposed, GradW and GradWAmp",
            ),
        }
    }
}

impl core::error::Error for Error {}

/// `?` for a `const fn`.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}
pub(crate) use attempt;
