//! One operand at one step.

use core::fmt;

use super::grid::Slots;
use super::loops::unrolled;
use super::operand::{NONE, Tensor};
use super::{Reads, Role, Step, Window};
use crate::layout::{Block, PerAxis};
use crate::num::Num;
use crate::storage::{numbered, read};
use crate::{Error, Int, Interval};

/// What a [`Step`] uses of one operand: a block of the tensor, and the slot that holds it.
///
/// The block lies at the start of its slot, contiguous and row-major. Padding is not stored.
///
/// # Example
/// ```
/// use tileplan::tiling::{INPUT, Kernel, Nest, Tiling, sequence::TIME};
///
/// let nest = Nest::<u32>::pooling(&[100, 8], &[Kernel::new(5).same()], 2)?;
/// let tiling = Tiling::new(&nest, &[40, 8], &[TIME])?;
/// let input = tiling.steps().get(0).unwrap().operand(INPUT)?;
/// assert_eq!(input.block().intervals(), [0..42, 0..8]);
/// assert_eq!((input.reads()[TIME].before, input.reads()[TIME].after), (2, 0));
/// assert_eq!((input.slot(), input.bytes()), ((1280..1984).into(), (1280..1952).into()));
/// assert_eq!((input.slot_view().offset(), input.element_bytes()), (640, 2));
///
/// // Output 1 of the block has its first tap in the padding, and the rest on rows 0 to 3.
/// let time = input.window(TIME)?;
/// assert!(time.taps(1)?.iter().eq([(1, 0), (2, 1), (3, 2), (4, 3)]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Piece<'a, T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    step: Step<'a, T, MAX_RANK, MAX_OPERANDS>,
    operand: usize,
    pub(super) tensor: &'a Tensor<T, MAX_RANK>,
    slots: &'a Slots<T>,
}

/// Each method takes O(rank) at most, and is in the [example](Self#example), in that of
/// [`Step`](Step#example) or in the [module's](super#example).
impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize>
    Piece<'a, T, MAX_RANK, MAX_OPERANDS>
{
    #[inline(always)]
    pub(super) fn new(step: Step<'a, T, MAX_RANK, MAX_OPERANDS>, operand: usize) -> Option<Self> {
        let tensor = step.tiling.nest.tensors.get(operand)?;
        let slots = step.tiling.grid.slots.get(operand)?;
        tensor.role.map(|_| Self {
            step,
            operand,
            tensor,
            slots,
        })
    }

    /// The step that it belongs to.
    #[inline]
    pub const fn step(&self) -> Step<'a, T, MAX_RANK, MAX_OPERANDS> {
        self.step
    }

    /// The operand's number.
    #[inline]
    #[must_use]
    pub const fn operand(&self) -> usize {
        self.operand
    }

    /// Whether the operand is an input, an output or scratch.
    #[inline]
    #[must_use]
    pub fn role(&self) -> Role {
        self.tensor.role.unwrap_or(Role::Scratch)
    }

    /// The size of the elements that its views count.
    #[inline]
    #[must_use]
    pub const fn element_bytes(&self) -> usize {
        self.tensor.element_bytes()
    }

    /// The block, in the coordinates of the [whole operand](super::Nest::view). It is empty if the
    /// step reads only padding.
    #[inline]
    pub fn block(&self) -> Block<T, MAX_RANK> {
        if self.tensor.has_window {
            self.block_through_windows()
        } else {
            self.positions()
        }
    }

    /// The block with its padding: what the step reads along each dimension.
    #[inline(never)]
    #[must_use]
    pub fn reads(&self) -> PerAxis<Reads<T>, MAX_RANK> {
        let positions = self.positions();
        let values = unrolled(
            #[inline(always)]
            |dimension| {
                let (before, inputs, after) = self.reads_along(&positions, dimension);
                Reads {
                    before,
                    inputs,
                    after,
                }
            },
        );
        PerAxis {
            values,
            rank: positions.rank(),
        }
    }

    /// The window along an axis of the nest, as a kernel sees it: its outputs are those of the step
    /// and its inputs are those in the slot, both counted from 0. Where the operand follows the axis
    /// directly, the window has a single tap.
    ///
    /// # Errors
    /// [`Error::AxisNotUsed`] if no dimension of the operand follows `axis`.
    #[inline]
    pub fn window(&self, axis: usize) -> Result<Window<T>, Error> {
        let operand = self.operand;
        let (dimension, _) = numbered(&self.tensor.links)
            .find(|(_, link)| usize::from(link.axis) == axis && link.axis != NONE)
            .ok_or(Error::AxisNotUsed { operand, axis })?;
        let positions = self.positions_along(dimension);
        Ok(match self.window_of(dimension) {
            Some(window) => window.localised(positions),
            None => Window::identity(Num::of(positions.len())),
        })
    }

    /// The bytes of local memory that its slot takes. The start is a multiple of the nest's
    /// alignment and of [`element_bytes`](Self::element_bytes).
    #[inline]
    #[must_use]
    pub fn slot(&self) -> Interval<T> {
        let start = self.slots.offset + Num::of(self.turn()) * self.slots.bytes;
        Interval::between(start, start + self.slots.bytes)
    }

    /// The bytes of local memory that hold the block, which are the first of its slot.
    #[inline]
    #[must_use]
    pub fn bytes(&self) -> Interval<T> {
        let start = Num::of(self.slot().start);
        let len = Num::of(self.block().elements()) * Num::of(self.element_bytes());
        Interval::between(start, start + len)
    }

    /// The number of its slot, below [`slot_count`](super::Tiling::slot_count). The
    /// [schedule](super::Schedule) never has two copies of one tag under way, so it can name a DMA
    /// channel or a completion flag.
    #[inline]
    #[must_use]
    pub fn tag(&self) -> usize {
        self.slots.first_tag.wrapping_add(self.turn())
    }

    /// Whether the block has to be loaded before the step. If not, an input's block is still in its
    /// slot from the step before.
    #[inline]
    #[must_use]
    pub fn is_loaded(&self) -> bool {
        self.tensor.role == Some(Role::Input) && self.step.index % self.slots.turns.period == 0
    }

    /// Whether it is loaded into a slot that the step before does not use, so that the load may run
    /// during that step.
    #[inline]
    #[must_use]
    pub fn may_load_early(&self) -> bool {
        self.is_loaded() && self.step.index > 0 && self.slots.turns.count.get() > 1
    }

    /// Whether the block has to be stored after the step. That store must end before the slot is
    /// used again.
    #[inline]
    #[must_use]
    pub fn is_stored(&self) -> bool {
        self.tensor.role == Some(Role::Output) && self.step.ends_reduction()
    }

    /// Which of the operand's slots it has.
    #[inline(always)]
    fn turn(&self) -> usize {
        self.slots.turns.at(self.step.index)
    }

    #[inline(never)]
    fn block_through_windows(&self) -> Block<T, MAX_RANK> {
        let positions = self.positions();
        let intervals = unrolled(
            #[inline(always)]
            |dimension| self.reads_along(&positions, dimension).1,
        );
        Block::from_parts(intervals, positions.rank())
    }

    /// The step's interval of the axis that each dimension follows, before any window.
    #[inline(never)]
    fn positions(&self) -> Block<T, MAX_RANK> {
        let intervals = unrolled(
            #[inline(always)]
            |dimension| self.positions_along(dimension),
        );
        Block::from_parts(intervals, self.tensor.rank.into())
    }

    #[inline(always)]
    pub(super) fn positions_along(&self, dimension: usize) -> Interval<T> {
        let axis = read(&self.tensor.links, dimension).axis;
        match self.step.tiling.grid.loops.get(axis as usize) {
            Some(axis) => axis.at(self.step.index),
            None => Interval::between(Num::zero(), read(&self.tensor.shape, dimension)),
        }
    }

    /// The fields of a [`Reads`]. Apart they stay in registers, and together they are copied twice.
    #[inline(always)]
    fn reads_along(&self, positions: &Block<T, MAX_RANK>, dimension: usize) -> (T, Interval<T>, T) {
        let positions = read(&positions.0.values, dimension);
        match self.window_of(dimension) {
            Some(window) => {
                let reads = window.read(positions);
                (reads.before, reads.inputs, reads.after)
            }
            None => (T::zero(), positions, T::zero()),
        }
    }

    #[inline(always)]
    pub(super) fn window_of(&self, dimension: usize) -> Option<&'a Window<T>> {
        let window = read(&self.tensor.links, dimension).window;
        self.step.tiling.nest.windows.get(window as usize)
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> fmt::Debug
    for Piece<'_, T, MAX_RANK, MAX_OPERANDS>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Piece")
            .field("step", &self.step.index)
            .field("operand", &self.operand)
            .field("block", &self.block())
            .field("slot", &self.slot())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl<T: Int + defmt::Format, const MAX_RANK: usize, const MAX_OPERANDS: usize> defmt::Format
    for Piece<'_, T, MAX_RANK, MAX_OPERANDS>
{
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(
            f,
            "Piece {{ step: {}, operand: {}, block: {}, slot: {} }}",
            self.step.index,
            self.operand,
            self.block(),
            self.slot()
        );
    }
}
