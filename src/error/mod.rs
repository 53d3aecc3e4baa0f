//! The crate's one error type.

mod graph;
mod message;
mod subject;

pub use graph::{LayerFault, TensorFault};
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

    /// The shape has more axes than `MAX_RANK` allows.
    RankTooHigh {
        /// The number of axes in the shape.
        rank: usize,
    },
    /// The tensor or nest does not have this axis.
    NoSuchAxis {
        /// The axis asked for.
        axis: usize,
        /// The number of axes that it has.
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

    /// An entry of a list is below zero.
    NegativeAt {
        /// The list, or the field of its entries.
        argument: Argument,
        /// The number of the axis, device, buffer or other entry.
        position: usize,
    },
    /// An entry of a list is zero.
    ZeroAt {
        /// The list, or the field of its entries.
        argument: Argument,
        /// The number of the axis, device, buffer or other entry.
        position: usize,
    },
    /// An entry of a list ends before it starts.
    ReversedAt {
        /// The list, or the field of its entries.
        argument: Argument,
        /// The number of the axis, buffer or other entry.
        position: usize,
    },
    /// A list has more entries than its type has room for.
    TooMany {
        /// The list.
        argument: Argument,
        /// The most entries that it can have.
        most: usize,
    },
    /// A stride in bytes is not a whole number of elements.
    PartialElement {
        /// The axis that has this stride.
        axis: usize,
    },
    /// A block reaches outside the tensor or block that it refers to.
    BlockOutside {
        /// The first axis on which it does.
        axis: usize,
    },
    /// Two shapes that must be equal are not.
    AxisDiffers {
        /// The first axis whose lengths differ, or that only one shape has.
        axis: usize,
    },

    /// The greatest size of a part is less than one grain.
    SizeBelowGrain,
    /// The mesh does not have this axis.
    NoSuchMeshAxis {
        /// The axis asked for.
        axis: usize,
        /// The number of axes in the mesh.
        rank: usize,
    },
    /// A mesh axis cuts the tensor a second time.
    MeshAxisReused {
        /// That mesh axis.
        axis: usize,
    },
    /// There is no device or part with this number.
    NoSuchDevice {
        /// The number asked for.
        device: usize,
        /// How many there are.
        devices: usize,
    },
    /// The devices' memory cannot hold all the items in order.
    OverCaps {
        /// The first item that is left over when every device is filled in turn.
        item: usize,
    },
    /// There are more items than the parts may hold.
    TooManyItems {
        /// The least `max_items` that is enough.
        needed: usize,
    },

    /// Two elements of the view may have the same address.
    MayOverlap {
        /// The view.
        argument: Argument,
        /// The axis whose stride is within the reach of the smaller ones.
        axis: usize,
    },
    /// An engine's limit on bytes is less than its alignment.
    BelowAlign(Argument),
    /// The view's offset or strides are not multiples of the engine's alignment.
    Misaligned(Argument),

    /// The window is longer than the padded input.
    WindowTooLong,
    /// The overlap of two windows is not less than their size.
    OverlapTooLarge,
    /// The nest has no output.
    NoOutput,
    /// The nest has no operand with this number.
    NoSuchOperand {
        /// The number asked for.
        operand: usize,
    },
    /// An operand uses an axis that the nest does not have.
    UnknownOperandAxis {
        /// The operand.
        operand: usize,
        /// The axis.
        axis: usize,
    },
    /// An operand uses an axis twice.
    RepeatedOperandAxis {
        /// The operand.
        operand: usize,
        /// The axis.
        axis: usize,
    },
    /// An operand that is not an input has a window.
    WindowNotOnInput {
        /// The operand.
        operand: usize,
        /// The axis of the window.
        axis: usize,
    },
    /// A window's number of outputs is not the extent of its axis.
    WindowExtentDiffers {
        /// The operand.
        operand: usize,
        /// The axis of the window.
        axis: usize,
    },
    /// An output does not use the same axes as the first one.
    OutputAxesDiffer {
        /// The later output.
        operand: usize,
        /// An axis that only one of the two uses.
        axis: usize,
    },
    /// A scratch operand has more than one slot.
    ScratchSlots {
        /// The operand.
        operand: usize,
    },
    /// A block's size along an axis is above the extent, is not whole grains, or cuts an axis that
    /// must stay whole.
    BadBlockSize {
        /// The axis.
        axis: usize,
    },
    /// An order of loops leaves out an axis that is cut, or has a reduction outside another loop.
    BadLoopOrder {
        /// The axis.
        axis: usize,
    },
    /// No tiling fits the local memory.
    OverLocalMemory {
        /// The least number of bytes that a tiling fits.
        least_footprint: u64,
    },

    /// Two buffers that are alive at the same time share a byte.
    BuffersCollide {
        /// The lower-numbered buffer.
        first: usize,
        /// The other one.
        second: usize,
    },
    /// A buffer's offset is not a multiple of its alignment.
    BufferMisaligned {
        /// The buffer.
        buffer: usize,
    },
    /// The end of a buffer does not fit the integer type.
    BufferEndOverflow {
        /// The buffer.
        buffer: usize,
    },
    /// No placement that fits the capacity was found.
    OverCapacity {
        /// Whether it is proven that none exists. If not, more effort may find one.
        is_proven: bool,
        /// The lowest peak that was reached.
        best_peak: u64,
    },
    /// A sharding that has replicas was used as a mapping.
    Replicated {
        /// The first mesh axis that replicates the tensor.
        mesh_axis: usize,
    },
    /// A placement does not have a buffer at its fixed offset.
    BufferMoved {
        /// The buffer.
        buffer: usize,
    },
    /// The list has no buffer with this number.
    NoSuchBuffer {
        /// The number asked for.
        buffer: usize,
    },
    /// The intervals that a plan recomputes are not non-empty, in order and before the last step.
    BadRecomputedInterval {
        /// The position of the first interval that is wrong.
        interval: usize,
    },
    /// The stretches that are contiguous in both views are not a multiple of the engine's alignment.
    RunMisaligned {
        /// Their length in bytes.
        len: u64,
    },
    /// A descriptor's bytes are not whole items of the slice.
    PartialItem(Argument),
    /// The nest has more operands than `MAX_OPERANDS` allows.
    TooManyOperands {
        /// The number of operands.
        needed: usize,
    },
    /// The nest already has another kind of operand with this number.
    OperandTaken {
        /// That number.
        operand: usize,
    },
    /// The operand does not use this axis of the nest.
    AxisNotUsed {
        /// The operand.
        operand: usize,
        /// The axis.
        axis: usize,
    },
    /// A layer of a [`Graph`](crate::graph::Graph) is not valid.
    BadLayer {
        /// Its position in the list.
        layer: usize,
        /// What is wrong.
        fault: LayerFault,
    },
    /// A tensor of a [`Graph`](crate::graph::Graph) is not valid.
    BadTensor {
        /// Its position in the list.
        tensor: usize,
        /// What is wrong.
        fault: TensorFault,
    },
    /// The blocks of an operand are not multiples of the engine's alignment, even if nothing is cut.
    OperandMisaligned {
        /// The operand.
        operand: usize,
        /// The alignment in bytes.
        align: u32,
    },
    /// There are too many meshes to compare, for this many devices and axes.
    TooManyMeshes,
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
