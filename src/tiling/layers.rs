//! The usual layers of a network as nests, and the names of their operands and axes.

use super::checks::non_negative_at;
use super::set::Set;
use super::{Dimension, Kernel, Nest, Operand, Window};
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
/// The number of the operand that [`Nest::multiplier`] adds.
pub const MULTIPLIER: usize = 5;
/// The number of the operand that [`Nest::shift`] adds.
pub const SHIFT: usize = 6;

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
    /// The outputs of each channel, in a depthwise convolution with a depth multiplier.
    pub const DEPTH: usize = 3;
}

/// The axes of a ready-made layer on `[time, channels]`.
pub mod sequence {
    /// The output's positions in time.
    pub const TIME: usize = 0;
    /// The output's channels.
    pub const CHANNELS: usize = 1;
    /// The input's channels, which a convolution sums over.
    pub const INPUT_CHANNELS: usize = 2;
    /// The outputs of each channel, in a depthwise convolution with a depth multiplier.
    pub const DEPTH: usize = 2;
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

/// What a layer of windows does with its input's channels.
#[derive(Clone, Copy)]
enum Mixing<T> {
    /// Sums them into this many.
    Convolution(T),
    /// Gives each its own weights, and this many outputs if there is a depth multiplier.
    Depthwise(Option<T>),
    Pooling,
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
    #[inline]
    pub fn convolution(
        shape: &[T],
        channels: T,
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        non_negative(channels, Argument::Channels)?;
        let mut nest = Self::empty();
        nest.slide(shape, Mixing::Convolution(channels), kernels, element_bytes)?;
        Ok(nest)
    }

    /// A convolution of each channel by itself. The weights are `[taps.., channels]`, as in
    /// TensorFlow Lite.
    ///
    /// # Errors
    /// Those of [`pooling`](Self::pooling).
    #[inline]
    pub fn depthwise(
        shape: &[T],
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        let mut nest = Self::empty();
        nest.slide(shape, Mixing::Depthwise(None), kernels, element_bytes)?;
        Ok(nest)
    }

    /// A [`depthwise`](Self::depthwise) convolution that makes `depth_multiplier` outputs of each
    /// channel.
    ///
    /// Those are one more axis, [`DEPTH`](image::DEPTH), and the innermost dimension of every operand
    /// but the input. The output is `[space.., channels, depth]`, the weights are
    /// `[taps.., channels, depth]`, and a bias is `[channels, depth]`. In memory that is TensorFlow
    /// Lite's layout for `channels × depth` channels.
    ///
    /// # Errors
    /// Those of [`pooling`](Self::pooling), or if `depth_multiplier` is not positive.
    ///
    /// # Example
    /// ```
    /// use tileplan::tiling::{Kernel, Nest, OUTPUT, SHIFT};
    ///
    /// // The first layer of TensorFlow Lite Micro's person detection.
    /// let kernels = [Kernel::new(3).stride(2).same(); 2];
    /// let nest = Nest::<u32, 4, 7>::depthwise_multiplied(&[96, 96, 1], 8, &kernels, 1)?;
    /// let nest = nest.bias(4)?.multiplier(4)?.shift(4)?;
    /// assert_eq!(nest.view(OUTPUT)?.shape(), [48, 48, 1, 8]);
    /// assert_eq!(nest.byte_len(SHIFT)?, 32);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    #[inline]
    pub fn depthwise_multiplied(
        shape: &[T],
        depth_multiplier: T,
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        positive(depth_multiplier, Argument::DepthMultiplier)?;
        let mut nest = Self::empty();
        nest.slide(
            shape,
            Mixing::Depthwise(Some(depth_multiplier)),
            kernels,
            element_bytes,
        )?;
        Ok(nest)
    }

    /// A pooling of an input of `shape`, with one of `kernels` for each axis but the last. It has
    /// no weights.
    ///
    /// # Errors
    /// If the shape is empty or negative, the number of kernels is wrong, [`Window::new`] refuses
    /// one, `element_bytes` is 0, or the type has no room for the layer.
    #[inline]
    pub fn pooling(
        shape: &[T],
        kernels: &[Kernel<T>],
        element_bytes: usize,
    ) -> Result<Self, Error> {
        let mut nest = Self::empty();
        nest.slide(shape, Mixing::Pooling, kernels, element_bytes)?;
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
        let mut dimensions = [Dimension::along(0); MAX_RANK];
        Self::along_each_axis(&mut dimensions);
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
        nest.add_accumulator(accumulator_bytes)?;
        Ok(nest)
    }

    /// Makes each dimension follow the axis of its own number.
    #[inline(never)]
    fn along_each_axis(dimensions: &mut [Dimension<T>; MAX_RANK]) {
        for (axis, dimension) in numbered(dimensions) {
            *dimension = Dimension::along(axis);
        }
    }

    /// Adds an axis for each of `kernels`, and puts its window in `dimensions`.
    #[inline(never)]
    fn push_windows(
        &mut self,
        space: &[T],
        kernels: &[Kernel<T>],
        dimensions: &mut [Dimension<T>; MAX_RANK],
    ) -> Result<(), Error> {
        for (axis, (&len, &kernel)) in numbered(space.iter().zip(kernels)) {
            non_negative_at(len, Argument::Shape, axis)?;
            let window = Window::new(len, kernel)?;
            self.push_axis(window.outputs(), Argument::Shape, space.len())?;
            write(dimensions, axis, Dimension::through(axis, window));
        }
        Ok(())
    }

    /// Fills an empty nest with a layer of windows.
    #[inline(never)]
    fn slide(
        &mut self,
        shape: &[T],
        mixing: Mixing<T>,
        kernels: &[Kernel<T>],
        bytes: usize,
    ) -> Result<(), Error> {
        positive(bytes, Argument::ElementBytes)?;
        let (&input_channels, space) = shape.split_last().ok_or(Error::Empty(Argument::Shape))?;
        let last = space.len();
        exact_len(kernels.len(), last, Argument::Kernels)?;
        non_negative_at(input_channels, Argument::Shape, last)?;
        // The axes after those of space: the output's channels, and perhaps one more.
        let (channels, extra) = match mixing {
            Mixing::Convolution(channels) => (channels, Some(input_channels)),
            Mixing::Depthwise(depth) => (input_channels, depth),
            Mixing::Pooling => (input_channels, None),
        };
        let rank = shape.len().wrapping_add(extra.is_some().into());
        if rank > MAX_RANK {
            return Err(Error::RankTooHigh { rank });
        }

        let mut dimensions = [Dimension::along(last); MAX_RANK];
        self.push_windows(space, kernels, &mut dimensions)?;
        self.push_axis(channels, Argument::Shape, rank)?;
        if let Some(extra) = extra {
            self.push_axis(extra, Argument::Shape, rank)?;
        }
        let is_summed = matches!(mixing, Mixing::Convolution(_));
        if is_summed {
            let sum = shape.len();
            (self.cuts.uncut, self.awaiting_accumulator) = (Set::of(sum), Set::of(sum));
            write(&mut dimensions, last, Dimension::along(sum));
        }
        let input = Operand::input(between(&dimensions, 0, shape.len()), bytes);
        self.set_operand(INPUT, &input)?;

        Self::along_each_axis(&mut dimensions);
        let output_rank = rank.wrapping_sub(is_summed.into());
        self.channel_rank = output_rank.wrapping_sub(last) as u8;
        let output = Operand::output(between(&dimensions, 0, output_rank), bytes);
        self.set_operand(OUTPUT, &output)?;
        if !matches!(mixing, Mixing::Pooling) {
            // A convolution's weights have the output's channels in front of the taps.
            write(&mut dimensions, 0, Dimension::along(last));
            for (position, kernel) in (is_summed.into()..rank).zip(kernels) {
                write(&mut dimensions, position, Dimension::whole(kernel.size));
            }
            let weights = Operand::input(between(&dimensions, 0, rank), bytes);
            self.set_operand(WEIGHTS, &weights)?;
        }
        Ok(())
    }
}
