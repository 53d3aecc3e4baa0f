//! The usual layers of a network as nests, and the names of their operands and axes.

use super::checks::non_negative_at;
use super::operand::NONE;
use super::set::Set;
use super::{Dimension, Kernel, Nest, Operand, Role, Window};
use crate::int::{exact_len, non_negative, positive};
use crate::storage::{between, numbered, write};
use crate::{Argument, Error, Int};

/// The number of a ready-made layer's output.
pub const OUTPUT: usize = 0;
/// The number of a ready-made layer's input, or of the first of them.
pub const INPUT: usize = 1;
/// The number of a ready-made layer's weights.
pub const WEIGHTS: usize = 2;
/// The number of the second input of [`Nest::elementwise`], which has no weights.
pub const SECOND_INPUT: usize = 2;
/// The number of the operand that [`Nest::bias`] adds.
pub const BIAS: usize = 3;
/// The number of the operand that [`Nest::accumulator`] adds.
pub const ACCUMULATOR: usize = 4;

/// The axes of a ready-made layer on `[rows, columns, channels]`.
pub mod image {
    /// The output's rows.
    pub const ROWS: usize = 0;
    /// The output's columns.
    pub const COLUMNS: usize = 1;
    /// The output's channels.
    pub const CHANNELS: usize = 2;
    /// The input's channels, which a convolution sums over.
    pub const INPUT_CHANNELS: usize = 3;
}

/// The axes of a ready-made layer on `[time, channels]`.
pub mod sequence {
    /// The output's positions in time.
    pub const TIME: usize = 0;
    /// The output's channels.
    pub const CHANNELS: usize = 1;
    /// The input's channels, which a convolution sums over.
    pub const INPUT_CHANNELS: usize = 2;
}

/// The axes of [`Nest::matrix_product`].
pub mod product {
    /// The output's rows.
    pub const M: usize = 0;
    /// The output's columns.
    pub const N: usize = 1;
    /// The axis that is summed over.
    pub const K: usize = 2;
}

/// Ready-made layers. Channels are innermost, and every element has `element_bytes`.
///
/// A layer's axes are the dimensions of its output, and then its reduction if it has one. The
/// modules [`image`], [`sequence`] and [`product`] name them. Its operands are [`OUTPUT`],
/// [`INPUT`] and [`WEIGHTS`]. [`operand`](Self::operand) adds one, or gives one another layout.
/// [Example](super#example).
impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// A convolution of an input of `shape` to `channels` output channels, with one of `kernels`
    /// for each axis but the last.
    ///
    /// The weights are `[channels, taps.., input channels]`, as in TensorFlow Lite. The input
    /// channels stay whole until there is an [`accumulator`](Self::accumulator).
    ///
    /// # Errors
    /// Those of [`pooling`](Self::pooling), or if `channels` is negative.
    pub fn convolution(
        shape: &[T],
        channels: T,
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        non_negative(channels, Argument::Channels)?;
        let mut nest = Self::empty();
        nest.slide(shape, Some(channels), kernels, element_bytes, true)?;
        Ok(nest)
    }

    /// A convolution of each channel by itself. The weights are `[taps.., channels]`, as in
    /// TensorFlow Lite.
    ///
    /// # Errors
    /// Those of [`pooling`](Self::pooling).
    pub fn depthwise(
        shape: &[T],
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        let mut nest = Self::empty();
        nest.slide(shape, None, kernels, element_bytes, true)?;
        Ok(nest)
    }

    /// A pooling of an input of `shape`, with one of `kernels` for each axis but the last. It has
    /// no weights.
    ///
    /// # Errors
    /// If the shape is empty or negative, the number of kernels is wrong, [`Window::new`] refuses
    /// one, `element_bytes` is 0, or the type has no room for the layer.
    pub fn pooling(
        shape: &[T],
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        let mut nest = Self::empty();
        nest.slide(shape, None, kernels, element_bytes, false)?;
        Ok(nest)
    }

    /// An operation on `inputs` tensors of `shape`, which have the numbers from [`INPUT`] on.
    ///
    /// # Errors
    /// If the shape is negative, `element_bytes` is 0, or the type has no room for the layer.
    pub fn elementwise(shape: &[T], inputs: usize, element_bytes: usize) -> Result<Self, Error> {
        positive(element_bytes, Argument::ElementBytes)?;
        let needed = inputs.saturating_add(1);
        if needed > MAX_OPERANDS {
            return Err(Error::TooManyOperands { needed });
        }
        let mut nest = Self::empty();
        for &len in shape {
            nest.push_axis(len, Argument::Shape, shape.len())?;
        }
        let dimensions = Self::along_each_axis();
        let dimensions = between(&dimensions, 0, nest.rank);
        nest.set_operand(OUTPUT, &Operand::output(dimensions, element_bytes))?;
        for number in INPUT..needed {
            nest.set_operand(number, &Operand::input(dimensions, element_bytes))?;
        }
        Ok(nest)
    }

    /// The product of an `[m, k]` input and `[n, k]` weights, which is a dense layer on `m` rows.
    /// It has an [`accumulator`](Self::accumulator), so all three axes may be cut.
    ///
    /// # Errors
    /// If a length is negative, a number of bytes is 0, or the type has no room for the layer.
    pub fn matrix_product(
        [m, n, k]: [T; 3],
        element_bytes: usize,
        accumulator_bytes: usize,
    ) -> Result<Self, Error> {
        positive(element_bytes, Argument::ElementBytes)?;
        let mut nest = Self::new(&[m, n, k])?;
        let [m, n, k] = [product::M, product::N, product::K].map(Dimension::along);
        nest.set_operand(OUTPUT, &Operand::output(&[m, n], element_bytes))?;
        nest.set_operand(INPUT, &Operand::input(&[m, k], element_bytes))?;
        nest.set_operand(WEIGHTS, &Operand::input(&[n, k], element_bytes))?;
        nest.shadow_output(ACCUMULATOR, Role::Scratch, MAX_RANK, accumulator_bytes)?;
        Ok(nest)
    }

    /// Makes operand [`BIAS`] an input with `bytes` for each position of the output's innermost
    /// dimension: for each channel.
    ///
    /// # Errors
    /// [`Error::OperandTaken`] if another kind of operand has that number. Also if there is no
    /// output yet, `bytes` is 0, or the type has no room for the operand.
    #[inline]
    pub fn bias(mut self, bytes: usize) -> Result<Self, Error> {
        self.shadow_output(BIAS, Role::Input, 1, bytes)?;
        Ok(self)
    }

    /// Makes operand [`ACCUMULATOR`] scratch with `bytes` for each point of the output. A
    /// convolution's input channels may then be cut, unless [`may_cut`](Self::may_cut) forbids it.
    ///
    /// # Errors
    /// [`Error::OperandTaken`] if another kind of operand has that number. Also if there is no
    /// output yet, `bytes` is 0, or the type has no room for the operand.
    #[inline]
    pub fn accumulator(mut self, bytes: usize) -> Result<Self, Error> {
        self.shadow_output(ACCUMULATOR, Role::Scratch, MAX_RANK, bytes)?;
        self.uncut = self.uncut.without(self.awaiting_accumulator);
        Ok(self)
    }

    /// Adds an operand that has the output's last `rank` dimensions, or all that there are.
    fn shadow_output(
        &mut self,
        number: usize,
        role: Role,
        rank: usize,
        bytes: usize,
    ) -> Result<(), Error> {
        if self.tensor(number).is_ok_and(|other| !other.is_ready_made) {
            return Err(Error::OperandTaken { operand: number });
        }
        let output = self.output()?;
        let mut dimensions = Self::along_each_axis();
        for (dimension, (link, len)) in dimensions.iter_mut().zip(output.dimensions()) {
            *dimension = match link.axis {
                NONE => Dimension::whole(len.value()),
                axis => Dimension::along(axis.into()),
            };
        }
        let end = output.given_rank();
        let dimensions = between(&dimensions, end.saturating_sub(rank), end);
        self.set_operand(number, &Operand::new(role, dimensions, bytes))?;
        self.tensor_mut(number)?.is_ready_made = true;
        Ok(())
    }

    #[inline]
    fn along_each_axis() -> [Dimension<T>; MAX_RANK] {
        let mut dimensions = [Dimension::along(0); MAX_RANK];
        for (axis, dimension) in numbered(&mut dimensions) {
            *dimension = Dimension::along(axis);
        }
        dimensions
    }

    /// Fills an empty nest with a layer of windows. With `channels`, it sums over the input's.
    fn slide(
        &mut self,
        shape: &[T],
        channels: Option<T>,
        kernels: &[Kernel<T>],
        bytes: usize,
        has_weights: bool,
    ) -> Result<(), Error> {
        positive(bytes, Argument::ElementBytes)?;
        let (&input_channels, space) = shape.split_last().ok_or(Error::Empty(Argument::Shape))?;
        let last = space.len();
        exact_len(kernels.len(), last, Argument::Kernels)?;
        non_negative_at(input_channels, Argument::Shape, last)?;
        // A convolution has one more axis, and its weights have one more dimension, at the front.
        let extra = usize::from(channels.is_some());
        let (rank, inner) = (shape.len().wrapping_add(extra), last.wrapping_add(extra));
        if rank > MAX_RANK {
            return Err(Error::RankTooHigh { rank });
        }

        let mut dimensions = Self::along_each_axis();
        for (axis, (&len, &kernel)) in numbered(space.iter().zip(kernels)) {
            non_negative_at(len, Argument::Shape, axis)?;
            let window = Window::new(len, kernel)?;
            self.push_axis(window.outputs(), Argument::Shape, rank)?;
            write(&mut dimensions, axis, Dimension::through(axis, window));
        }
        if let Some(channels) = channels {
            self.push_axis(channels, Argument::Shape, rank)?;
            (self.uncut, self.awaiting_accumulator) = (Set::of(inner), Set::of(inner));
        }
        self.push_axis(input_channels, Argument::Shape, rank)?;
        write(&mut dimensions, last, Dimension::along(inner));
        let input = Operand::input(between(&dimensions, 0, shape.len()), bytes);
        self.set_operand(INPUT, &input)?;

        dimensions = Self::along_each_axis();
        let output = Operand::output(between(&dimensions, 0, shape.len()), bytes);
        self.set_operand(OUTPUT, &output)?;
        if has_weights {
            write(&mut dimensions, 0, Dimension::along(last));
            for (position, kernel) in (extra..inner).zip(kernels) {
                write(&mut dimensions, position, Dimension::whole(kernel.size));
            }
            let weights = Operand::input(between(&dimensions, 0, rank), bytes);
            self.set_operand(WEIGHTS, &weights)?;
        }
        Ok(())
    }
}
