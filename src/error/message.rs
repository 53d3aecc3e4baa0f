//! The text of each error.

use core::fmt;

use super::{Argument, Error};

impl Error {
    /// The message of an error that a table built at compile time can meet.
    pub(crate) const fn const_message(self) -> &'static str {
        match self {
            Self::Negative(argument) => argument.negative_message(),
            Self::Zero(argument) => argument.zero_message(),
            Self::Overflow(quantity) => quantity.overflow_message(),
            Self::TaperAboveOne => "the taper must be a fraction from 0 to 1",
            Self::SizeBelowGrain => "`max_size` must be at least `grain`",
            _ => "the arguments are not valid",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::padded(f, &|out| self.describe(out))
    }
}

impl Error {
    fn describe(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        match *self {
            Self::Negative(_)
            | Self::Zero(_)
            | Self::Overflow(_)
            | Self::TaperAboveOne
            | Self::SizeBelowGrain => f.write_str(self.const_message()),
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
            Self::RankTooHigh { rank } => {
                write!(f, "the shape needs a `MAX_RANK` of at least {rank}")
            }
            Self::NoSuchAxis { axis, rank } => {
                write!(f, "a shape of rank {rank} has no axis {axis}")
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
            Self::NegativeAt { argument, position } => {
                let entry = argument.entry_name();
                write!(
                    f,
                    "`{argument}` must not be negative for {entry} {position}"
                )
            }
            Self::ZeroAt { argument, position } => {
                let entry = argument.entry_name();
                write!(f, "`{argument}` must be at least 1 for {entry} {position}")
            }
            Self::ReversedAt { argument, position } => {
                let entry = argument.entry_name();
                write!(
                    f,
                    "`{argument}` ends before it starts for {entry} {position}"
                )
            }
            Self::TooMany { argument, most } => {
                write!(f, "`{argument}` can have at most {most} entries")
            }
            Self::PartialElement { axis } => write!(
                f,
                "the stride of axis {axis} must be a multiple of `element_bytes`"
            ),
            Self::BlockOutside { axis } => write!(f, "the block is out of range on axis {axis}"),
            Self::AxisDiffers { axis } => write!(f, "the two shapes differ on axis {axis}"),
            Self::NoSuchMeshAxis { axis, rank } => {
                write!(f, "a mesh of rank {rank} has no axis {axis}")
            }
            Self::MeshAxisReused { axis } => {
                write!(f, "mesh axis {axis} can cut the tensor only once")
            }
            Self::NoSuchDevice { device, devices } => write!(
                f,
                "there is no device {device}: there are {devices}, numbered from 0"
            ),
            Self::OverCaps { item } => {
                write!(f, "the devices' `caps` leave no room for item {item}")
            }
            Self::TooManyItems { needed } => write!(
                f,
                "`max_items` must be at least {needed} for the parts to hold every item"
            ),
            Self::MayOverlap { argument, axis } => {
                write!(f, "`{argument}` may overlap itself along axis {axis}")
            }
            Self::Misaligned(argument) => write!(
                f,
                "the offset and strides of `{argument}`, in bytes, must be multiples of `align`"
            ),
            Self::BelowAlign(argument) => write!(f, "`{argument}` must be at least `align`"),
            Self::Replicated { mesh_axis } => write!(
                f,
                "mesh axis {mesh_axis} replicates the tensor, but a mapping must hold each element once"
            ),
            Self::BufferMoved { buffer } => write!(f, "buffer {buffer} is not at its fixed offset"),
            Self::NoSuchBuffer { buffer } => write!(f, "the list has no buffer {buffer}"),
            Self::BadRecomputedInterval { interval } => write!(
                f,
                "interval {interval} is wrong: a plan's recomputed intervals must be non-empty, in order and disjoint, and leave out the last step"
            ),
            Self::RunMisaligned { len } => write!(
                f,
                "the views are contiguous in runs of {len} bytes, which must be a multiple of `align`"
            ),
            Self::PartialItem(argument) => write!(
                f,
                "the descriptor's offset, length and pitches must be whole items of `{argument}`"
            ),
            Self::TooManyOperands { needed } => {
                write!(f, "the nest needs a `MAX_OPERANDS` of at least {needed}")
            }
            Self::OperandTaken { operand } => {
                write!(f, "operand {operand} is already in use for something else")
            }
            Self::AxisNotUsed { operand, axis } => {
                write!(f, "operand {operand} does not use axis {axis}")
            }
            Self::OperandMisaligned { operand, align } => write!(
                f,
                "the engine copies multiples of {align} bytes, and no tiling gives operand {operand} such blocks"
            ),
            Self::TooManyMeshes => f.write_str(
                "there are too many meshes to compare: use fewer devices or axes, or larger grains",
            ),
            Self::WindowTooLong => f.write_str("the window is longer than the padded input"),
            Self::OverlapTooLarge => f.write_str("`overlap` must be less than `size`"),
            Self::NoOutput => f.write_str("a nest needs at least one output"),
            Self::NoSuchOperand { operand } => write!(f, "the nest has no operand {operand}"),
            Self::UnknownOperandAxis { operand, axis } => write!(
                f,
                "operand {operand} uses axis {axis}, which the nest does not have"
            ),
            Self::RepeatedOperandAxis { operand, axis } => {
                write!(f, "operand {operand} uses axis {axis} twice")
            }
            Self::WindowNotOnInput { operand, axis } => write!(
                f,
                "operand {operand} has a window on axis {axis}, but is not an input"
            ),
            Self::WindowExtentDiffers { operand, axis } => write!(
                f,
                "the window of operand {operand} must have one output for each position of axis {axis}"
            ),
            Self::OutputAxesDiffer { operand, axis } => write!(
                f,
                "operand {operand} and the first output must both use axis {axis}, or neither"
            ),
            Self::ScratchSlots { operand } => {
                write!(f, "operand {operand} is scratch, and must have one slot")
            }
            Self::BadBlockSize { axis } => write!(
                f,
                "the size for axis {axis} must be its extent, or a multiple of its grain if it may be cut"
            ),
            Self::BadLoopOrder { axis } => write!(
                f,
                "axis {axis} is missing from `order` or out of place: it needs every axis that is cut, with the reductions last"
            ),
            Self::OverLocalMemory { least_footprint } => write!(
                f,
                "no tiling fits the budget: the least footprint is {least_footprint} bytes"
            ),
            Self::BuffersCollide { first, second } => write!(
                f,
                "buffers {first} and {second} share memory while both are alive"
            ),
            Self::BufferMisaligned { buffer } => write!(
                f,
                "the offset of buffer {buffer} is not a multiple of its alignment"
            ),
            Self::BufferEndOverflow { buffer } => write!(
                f,
                "the end of buffer {buffer} does not fit the integer type"
            ),
            Self::OverCapacity {
                is_proven: true,
                best_peak,
            } => write!(
                f,
                "no placement fits the capacity: the best peak reached is {best_peak} bytes"
            ),
            Self::OverCapacity {
                is_proven: false,
                best_peak,
            } => write!(
                f,
                "no placement within the capacity was found at this effort: the best peak reached is {best_peak} bytes"
            ),
            Self::BadLayer { layer, fault } => write!(f, "layer {layer} {fault}"),
            Self::BadTensor { tensor, fault } => write!(f, "tensor {tensor} {fault}"),
        }
    }
}
