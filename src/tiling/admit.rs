//! The checks that admit an operand to a nest.

use super::checks::{non_negative_at, positive_at};
use super::operand::{Follows, Link, NONE, Tensor};
use super::set::Set;
use super::{Dimension, Nest, Operand, Role, Window};
use crate::num::Num;
use crate::storage::{numbered, read, write};
use crate::{Argument, Error, Int};

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    pub(super) fn set_operand(&mut self, number: usize, operand: &Operand<T>) -> Result<(), Error> {
        *self.tensors.get_mut(number).ok_or(Error::TooManyOperands {
            needed: number.saturating_add(1),
        })? = Tensor::absent();
        let rank = operand.dimensions.len();
        if rank > MAX_RANK {
            return Err(Error::RankTooHigh { rank });
        }
        let mut tensor = Tensor::absent();
        tensor.role = Some(operand.role);
        for dimension in operand.dimensions {
            self.push_dimension(&mut tensor, number, dimension)?;
        }
        if let (Role::Output, Ok(other)) = (operand.role, self.output()) {
            let either = tensor.axes.with(other.axes);
            if let Some(axis) = either.without(tensor.axes.within(other.axes)).first() {
                let operand = number;
                return Err(Error::OutputAxesDiffer { operand, axis });
            }
        }
        positive_at(operand.bytes, Argument::ElementBytes, number)?;
        tensor.set_point_bytes(operand.bytes, self.align)?;
        tensor.slots = if tensor.is_moved() { self.slots } else { 1 };
        if let Some(slots) = operand.slots {
            tensor.set_slots(number, slots)?;
        }
        write(&mut self.tensors, number, tensor);
        self.ready_made = self.ready_made.without(Set::of(number));
        Ok(())
    }

    fn push_dimension(
        &mut self,
        tensor: &mut Tensor<T, MAX_RANK>,
        operand: usize,
        dimension: &Dimension<T>,
    ) -> Result<(), Error> {
        let mut link = Link::NOTHING;
        let len = match dimension.0 {
            Follows::Nothing(len) => non_negative_at(len, Argument::Dimensions, operand)?,
            Follows::Axis(axis) | Follows::Window(axis, _) => {
                if axis >= self.rank {
                    return Err(Error::UnknownOperandAxis { operand, axis });
                }
                if tensor.axes.has(axis) {
                    return Err(Error::RepeatedOperandAxis { operand, axis });
                }
                (link.axis, tensor.axes) = (axis as u8, tensor.axes.with(Set::of(axis)));
                let mut len: Num<T> = read(&self.extents, axis);
                if let Follows::Window(_, window) = &dimension.0 {
                    if tensor.role != Some(Role::Input) {
                        return Err(Error::WindowNotOnInput { operand, axis });
                    }
                    if window.outputs != len {
                        return Err(Error::WindowExtentDiffers { operand, axis });
                    }
                    tensor.has_window = true;
                    (link.window, len) =
                        (self.share_window(tensor, link.axis, window)?, window.len);
                }
                len
            }
        };
        tensor.push_dimension(link, len);
        Ok(())
    }

    /// The window's position in the list: that of an equal one, or else one that is not in use.
    fn share_window(
        &mut self,
        pending: &Tensor<T, MAX_RANK>,
        axis: u8,
        window: &Window<T>,
    ) -> Result<u8, Error> {
        let mut taken = pending.windows();
        for tensor in &self.tensors {
            taken = taken.with(tensor.windows());
        }
        let mut choice = NONE;
        for (position, entry) in numbered(self.windows.iter().zip(&self.window_axes)) {
            if entry == (window, &axis) {
                return Ok(position as u8);
            }
            if !taken.has(position) {
                choice = choice.min(position as u8);
            }
        }
        if choice == NONE {
            let rank = MAX_RANK.saturating_add(1);
            return Err(Error::RankTooHigh { rank });
        }
        write(&mut self.windows, choice.into(), *window);
        write(&mut self.window_axes, choice.into(), axis);
        Ok(choice)
    }
}
