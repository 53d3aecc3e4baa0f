//! A loop nest and its settings.

use super::checks::{non_negative_at, positive_at};
use super::cuts::Cuts;
use super::operand::{NONE, Tensor};
use super::set::Set;
use super::{Operand, Role, Window};
use crate::int::{fit, positive};
use crate::layout::View;
use crate::num::Num;
use crate::storage::between;
use crate::{Argument, Error, Int, Quantity};

/// The loops of a layer and the tensors that they touch, ready to be [fitted](Self::fit) into local
/// memory.
///
/// A nest has *axes*, which are its loops, and [operands](Operand), each under a number of your
/// choice. An axis that the outputs do not use is a *reduction*. [`convolution`](Self::convolution)
/// and the constructors after it build the usual layers in one line.
///
/// `MAX_RANK`, at most 16, bounds the axes, the dimensions of one operand, and the different
/// windows. Operands have numbers below `MAX_OPERANDS`. `Nest::<u32>` holds a ready-made layer on
/// images, and `Nest::<u32, 4, 7>` one that also has a [`shift`](Self::shift). Write the type so in
/// a call too, as in `Nest::<u32>::pooling(..)`: with a bare `Nest::`, Rust does not fill in the two
/// defaults. Each step takes O(operands × rank) at most.
///
/// | Setting | Default |
/// | --- | --- |
/// | [`engine`](Self::engine) | none, so blocks start and end at any byte |
/// | [`slots`](Self::slots) | 2, which is double buffering |
/// | [`align`](Self::align) | 4 bytes |
/// | [`row_cost`](Self::row_cost) | 16 |
/// | [`step_cost`](Self::step_cost) | 512 |
/// | [`grain`](Self::grain) | 1 |
///
/// # Example
/// ```
/// use tileplan::tiling::{Dimension, Kernel, Nest, Operand, Window};
///
/// // A five-point stencil over a field of `f32`.
/// const OLD: usize = 0;
/// const NEW: usize = 1;
/// let halo = Window::new(1000, Kernel::new(3).same())?;
/// let old = [Dimension::through(0, halo), Dimension::through(1, halo)];
/// let new = [Dimension::along(0), Dimension::along(1)];
/// let nest = Nest::<u32>::new(&[1000, 1000])?
///     .operand(OLD, Operand::input(&old, 4))?
///     .operand(NEW, Operand::output(&new, 4).slots(1))?
///     .grain(1, 8)?;
/// assert_eq!(nest.view(OLD)?.shape(), [1000, 1000]);
/// assert!(nest.fit(64 << 10)?.footprint() <= 64 << 10);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
// A `Result` keeps its tag in the first flag. There it does not cut a `Tiling`'s copy of the nest in
// two, which would take the stack of one more.
#[repr(C)]
pub struct Nest<T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    pub(super) has_accumulator: bool,
    /// How many of the output's innermost dimensions make up its channels.
    pub(super) channel_rank: u8,
    /// The uncut axes that stay whole only until there is an accumulator.
    pub(super) awaiting_accumulator: Set,
    /// The operands such as the bias, which the step that made them may replace.
    pub(super) ready_made: Set,
    pub(super) window_axes: [u8; MAX_RANK],
    /// The engine's alignment, or 0 if there is no engine.
    pub(super) word_bytes: u32,
    pub(super) row_cost: u64,
    pub(super) step_cost: u64,
    pub(super) rank: usize,
    pub(super) slots: usize,
    pub(super) align: usize,
    pub(super) extents: [Num<T>; MAX_RANK],
    pub(super) cuts: Cuts<T, MAX_RANK>,
    /// Few dimensions have a window, so they share this list and the nest stays small.
    pub(super) windows: [Window<T>; MAX_RANK],
    pub(super) tensors: [Tensor<T, MAX_RANK>; MAX_OPERANDS],
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// A nest with axes of these extents, and no operands yet. [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes, or an extent is negative.
    pub fn new(extents: &[T]) -> Result<Self, Error> {
        let mut nest = Self::empty();
        for &extent in extents {
            nest.push_axis(extent, Argument::Extent, extents.len())?;
        }
        Ok(nest)
    }

    /// Makes `operand` the one with this number, in place of any that had it.
    /// [Example](Self#example).
    ///
    /// If it replaces the [accumulator](Self::accumulator), the reductions stay whole from then on,
    /// unless it is itself scratch that follows every axis of the output.
    ///
    /// # Errors
    /// An error names the operand and the axis if the operand uses an axis that is missing or uses
    /// one twice, if it has a window but is not an input, if a window's outputs are not its axis's
    /// extent, or if two outputs use different axes. It is also an error to have no bytes, no slot,
    /// scratch with several slots, or more than the type has room for.
    #[inline]
    pub fn operand(mut self, number: usize, operand: Operand<T>) -> Result<Self, Error> {
        self.set_operand(number, &operand)?;
        self.check_accumulator();
        Ok(self)
    }

    /// Cuts `axis` only at multiples of `grain`, and of any grain that it was given before.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If there is no such axis, or `grain` is not positive.
    #[inline]
    pub fn grain(mut self, axis: usize, grain: T) -> Result<Self, Error> {
        self.check_axis(axis)?;
        let grain = positive_at(grain, Argument::Grain, axis)?;
        self.cuts.add_grain(axis, grain);
        Ok(self)
    }

    /// Gives a [`grain`](Self::grain) to each axis that is innermost in an operand so far. In the
    /// ready-made layers those are the channels, which vector units want in groups.
    ///
    /// # Errors
    /// If `grain` is not positive.
    #[inline]
    pub fn inner_grain(mut self, grain: T) -> Result<Self, Error> {
        let grain = Num::new(positive(grain, Argument::Grain)?);
        let innermost = self
            .tensors
            .iter()
            .filter_map(|tensor| tensor.links.get(tensor.given_rank().wrapping_sub(1)));
        let axes = innermost.map(|link| Set::of(link.axis.into()));
        for axis in axes.fold(Set::EMPTY, Set::with).members() {
            self.cuts.add_grain(axis, grain);
        }
        Ok(self)
    }

    /// Allows or forbids cutting `axis`, whatever its grain. A softmax needs its rows whole.
    ///
    /// # Errors
    /// If there is no such axis.
    #[inline]
    pub fn may_cut(mut self, axis: usize, is_allowed: bool) -> Result<Self, Error> {
        self.check_axis(axis)?;
        self.awaiting_accumulator = self.awaiting_accumulator.without(Set::of(axis));
        self.cuts.uncut = if is_allowed {
            self.cuts.uncut.without(Set::of(axis))
        } else {
            self.cuts.uncut.with(Set::of(axis))
        };
        Ok(self)
    }

    /// Gives this many slots to every input and output, earlier or later, that has no number of its
    /// own. With 1, no copy overlaps the computation.
    ///
    /// # Errors
    /// If `slots` is 0.
    #[inline]
    pub fn slots(mut self, slots: usize) -> Result<Self, Error> {
        positive(slots, Argument::Slots)?;
        self.slots = slots;
        for tensor in self
            .tensors
            .iter_mut()
            .filter(|it| it.is_moved() && !it.has_own_slots)
        {
            tensor.slots = slots;
        }
        Ok(self)
    }

    /// Gives one operand this many slots.
    ///
    /// # Errors
    /// If there is no such operand, `slots` is 0, or scratch would have several.
    #[inline]
    pub fn operand_slots(mut self, operand: usize, slots: usize) -> Result<Self, Error> {
        self.tensor_mut(operand)?.set_slots(operand, slots)?;
        Ok(self)
    }

    /// Gives one operand this many bytes for each point, as for an output that is wider than
    /// the input.
    ///
    /// # Errors
    /// If there is no such operand, `bytes` is 0, or a point of [several elements](Operand) needs a
    /// dimension that there is no room for.
    #[inline]
    pub fn operand_bytes(mut self, operand: usize, bytes: usize) -> Result<Self, Error> {
        let align = self.align;
        let tensor = self.tensor_mut(operand)?;
        positive_at(bytes, Argument::ElementBytes, operand)?;
        tensor.set_point_bytes(bytes, align)?;
        Ok(self)
    }

    /// Starts every slot at a multiple of `align` bytes, and of the [engine](Self::engine)'s alignment.
    ///
    /// # Errors
    /// If `align` is 0, or makes a point [several elements](Operand) with no room for their
    /// dimension.
    #[inline]
    pub fn align(mut self, align: usize) -> Result<Self, Error> {
        positive(align, Argument::Align)?;
        self.set_align(align)?;
        Ok(self)
    }

    /// Sets what each row of a copy costs, where moving one byte costs 1.
    #[inline]
    pub const fn row_cost(mut self, cost: u64) -> Self {
        self.row_cost = cost;
        self
    }

    /// Sets what each step costs, where moving one byte costs 1.
    #[inline]
    pub const fn step_cost(mut self, cost: u64) -> Self {
        self.step_cost = cost;
        self
    }

    /// The whole of an operand: contiguous and row-major, at the start of buffer 0. The output's
    /// shape is the next layer's input. [Example](Self#example).
    ///
    /// # Errors
    /// If there is no such operand, or its number of elements does not fit `T`.
    #[inline]
    pub fn view(&self, operand: usize) -> Result<View<T, MAX_RANK>, Error> {
        let tensor = self.tensor(operand)?;
        View::new(between(
            &tensor.shape.map(Num::value),
            0,
            tensor.rank.into(),
        ))
    }

    /// The size in bytes of the whole of an operand.
    ///
    /// # Errors
    /// If there is no such operand, or the size does not fit `T`.
    pub fn byte_len(&self, operand: usize) -> Result<T, Error> {
        let element_bytes = self.tensor(operand)?.element_bytes() as u64;
        let elements = self.view(operand)?.elements.wide();
        let bytes = elements.checked_mul(element_bytes);
        let quantity = Quantity::ByteOffset;
        fit(bytes.ok_or(Error::Overflow(quantity))?, quantity)
    }

    /// Out of line, so that the stack that it takes is free again at once.
    #[inline(never)]
    pub(super) fn empty() -> Self {
        const { assert!(MAX_RANK <= Set::CAPACITY, "a nest has at most 16 axes") };
        Self {
            rank: 0,
            extents: [Num::zero(); MAX_RANK],
            cuts: Cuts {
                grains: [Num::one(); MAX_RANK],
                uncut: Set::EMPTY,
            },
            awaiting_accumulator: Set::EMPTY,
            has_accumulator: false,
            ready_made: Set::EMPTY,
            channel_rank: 1,
            tensors: [Tensor::absent(); MAX_OPERANDS],
            windows: [Window::identity(Num::zero()); MAX_RANK],
            window_axes: [NONE; MAX_RANK],
            slots: 2,
            align: 4,
            word_bytes: 0,
            row_cost: 16,
            step_cost: 512,
        }
    }

    /// Adds one of what will be `rank` axes.
    pub(super) fn push_axis(
        &mut self,
        extent: T,
        argument: Argument,
        rank: usize,
    ) -> Result<(), Error> {
        let slot = self.extents.get_mut(self.rank);
        *slot.ok_or(Error::RankTooHigh { rank })? = non_negative_at(extent, argument, self.rank)?;
        self.rank = self.rank.wrapping_add(1);
        Ok(())
    }

    #[inline]
    pub(super) fn tensor(&self, operand: usize) -> Result<&Tensor<T, MAX_RANK>, Error> {
        let tensor = self.tensors.get(operand).filter(|it| it.role.is_some());
        tensor.ok_or(Error::NoSuchOperand { operand })
    }

    #[inline]
    pub(super) fn tensor_mut(&mut self, operand: usize) -> Result<&mut Tensor<T, MAX_RANK>, Error> {
        let tensor = self.tensors.get_mut(operand).filter(|it| it.role.is_some());
        tensor.ok_or(Error::NoSuchOperand { operand })
    }

    /// The first output. All have the same axes.
    #[inline]
    pub(super) fn output(&self) -> Result<&Tensor<T, MAX_RANK>, Error> {
        let mut tensors = self.tensors.iter();
        let output = tensors.find(|tensor| tensor.role == Some(Role::Output));
        output.ok_or(Error::NoOutput)
    }

    #[inline]
    pub(super) fn check_axis(&self, axis: usize) -> Result<(), Error> {
        let rank = self.rank;
        if axis >= rank {
            return Err(Error::NoSuchAxis { axis, rank });
        }
        Ok(())
    }
}
