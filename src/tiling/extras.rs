//! The ready-made operands that follow a layer's output: values for each channel, and the accumulator.

use super::operand::NONE;
use super::set::Set;
use super::{ACCUMULATOR, BIAS, Dimension, MULTIPLIER, Nest, Operand, Role, SHIFT};
use crate::storage::between;
use crate::{Error, Int};

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// Makes operand [`BIAS`] an input with `bytes` for each channel of the output. The channels
    /// are its innermost dimension, or the last two with a
    /// [depth multiplier](Self::depthwise_multiplied).
    ///
    /// # Errors
    /// [`Error::OperandTaken`] if another kind of operand has that number. Also if there is no
    /// output yet, `bytes` is 0, or the type has no room for the operand.
    #[inline]
    pub fn bias(mut self, bytes: usize) -> Result<Self, Error> {
        self.shadow_output(BIAS, Role::Input, bytes)?;
        Ok(self)
    }

    /// Makes operand [`MULTIPLIER`] an input with `bytes` for each channel of the output. With the
    /// [`shift`](Self::shift), it scales a quantised layer's sums. [Example](Self::depthwise_multiplied).
    ///
    /// # Errors
    /// Those of [`bias`](Self::bias).
    #[inline]
    pub fn multiplier(mut self, bytes: usize) -> Result<Self, Error> {
        self.shadow_output(MULTIPLIER, Role::Input, bytes)?;
        Ok(self)
    }

    /// Makes operand [`SHIFT`] an input with `bytes` for each channel of the output. It needs a
    /// `MAX_OPERANDS` of 7, as in `Nest::<u32, 4, 7>`. [Example](Self::depthwise_multiplied).
    ///
    /// # Errors
    /// Those of [`bias`](Self::bias).
    #[inline]
    pub fn shift(mut self, bytes: usize) -> Result<Self, Error> {
        self.shadow_output(SHIFT, Role::Input, bytes)?;
        Ok(self)
    }

    /// Adds a [`bias`](Self::bias), a [`multiplier`](Self::multiplier) and a [`shift`](Self::shift)
    /// of 4 bytes each, as an int8 layer of TensorFlow Lite has. It takes less stack than those three
    /// calls, each of which leaves a copy of the nest there. [Example](super#example).
    ///
    /// # Errors
    /// Those of [`bias`](Self::bias).
    #[inline]
    pub fn quantised(mut self) -> Result<Self, Error> {
        for number in [BIAS, MULTIPLIER, SHIFT] {
            self.shadow_output(number, Role::Input, size_of::<i32>())?;
        }
        Ok(self)
    }

    /// Makes operand [`ACCUMULATOR`] scratch with `bytes` for each point of the output. A
    /// convolution's input channels may then be cut, unless [`may_cut`](Self::may_cut) forbids it.
    ///
    /// # Errors
    /// Those of [`bias`](Self::bias).
    #[inline]
    pub fn accumulator(mut self, bytes: usize) -> Result<Self, Error> {
        self.add_accumulator(bytes)?;
        Ok(self)
    }

    pub(super) fn add_accumulator(&mut self, bytes: usize) -> Result<(), Error> {
        self.shadow_output(ACCUMULATOR, Role::Scratch, bytes)?;
        self.cuts.uncut = self.cuts.uncut.without(self.awaiting_accumulator);
        self.has_accumulator = true;
        Ok(())
    }

    /// Keeps the reductions whole once a new operand has left their partial sums nowhere to go.
    pub(super) fn check_accumulator(&mut self) {
        let kept = self.output().map_or(Set::EMPTY, |output| output.axes);
        let holds_sums = self
            .tensor(ACCUMULATOR)
            .is_ok_and(|it| it.role == Some(Role::Scratch) && kept.without(it.axes) == Set::EMPTY);
        if self.has_accumulator && !holds_sums {
            let axes = (0..self.rank).map(Set::of).fold(Set::EMPTY, Set::with);
            self.awaiting_accumulator = axes.without(kept).without(self.cuts.uncut);
            self.cuts.uncut = self.cuts.uncut.with(self.awaiting_accumulator);
            self.has_accumulator = false;
        }
    }

    /// Adds scratch that has the output's dimensions, or an input that has those of its channels.
    fn shadow_output(&mut self, number: usize, role: Role, bytes: usize) -> Result<(), Error> {
        if self.tensor(number).is_ok() && !self.ready_made.has(number) {
            return Err(Error::OperandTaken { operand: number });
        }
        let output = self.output()?;
        let mut dimensions = [Dimension::along(0); MAX_RANK];
        for (dimension, (link, len)) in dimensions.iter_mut().zip(output.dimensions()) {
            *dimension = match link.axis {
                NONE => Dimension::whole(len.value()),
                axis => Dimension::along(axis.into()),
            };
        }
        let end = output.given_rank();
        let start = match role {
            Role::Scratch => 0,
            _ => end.saturating_sub(self.channel_rank.into()),
        };
        let operand = Operand::new(role, between(&dimensions, start, end), bytes);
        self.set_operand(number, &operand)?;
        self.ready_made = self.ready_made.with(Set::of(number));
        Ok(())
    }
}
