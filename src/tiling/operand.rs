//! Operands, as the caller describes them and as a nest keeps them.

use super::Window;
use super::checks::positive_at;
use super::set::Set;
use crate::int::fit;
use crate::num::Num;
use crate::storage::{between, write};
use crate::{Argument, Error, Int, Quantity};

/// What a nest does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Role {
    /// Its blocks are loaded.
    Input,
    /// Its blocks are stored.
    Output,
    /// It exists only in local memory, as an accumulator does.
    Scratch,
}

/// One dimension of an [`Operand`]. [Example](super::Nest#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Dimension<T: Int>(pub(super) Follows<T>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Follows<T: Int> {
    Axis(usize),
    Window(usize, Window<T>),
    Nothing(T),
}

/// Each takes constant time.
impl<T: Int> Dimension<T> {
    /// A dimension that has one position for each of `axis`.
    pub const fn along(axis: usize) -> Self {
        Self(Follows::Axis(axis))
    }

    /// A dimension of the inputs of `window`, whose outputs are the positions of `axis`.
    pub const fn through(axis: usize, window: Window<T>) -> Self {
        Self(Follows::Window(axis, window))
    }

    /// A dimension of `len` positions that every block holds whole, such as a kernel's taps.
    pub const fn whole(len: T) -> Self {
        Self(Follows::Nothing(len))
    }
}

/// A tensor that a [`Nest`](super::Nest) reads, writes or works in. [Example](super::Nest#example).
///
/// It has `bytes` for each point of its dimensions, which come outermost first.
///
/// A point of 1, 2, 4, 8 or any other power of two bytes is one *element*. Any other point is
/// several, so that every slot can start at a whole element: 9 bytes are 9 elements of 1 byte, and
/// 12 are 3 of 4. They form one more, innermost dimension of the operand's views and blocks. The
/// same happens if the nest's alignment is not a power of two, nor a multiple of the element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Operand<'a, T: Int> {
    pub(super) role: Role,
    pub(super) dimensions: &'a [Dimension<T>],
    pub(super) bytes: usize,
    pub(super) slots: Option<usize>,
}

/// Each takes constant time. [`Nest::operand`](super::Nest::operand) checks the values.
impl<'a, T: Int> Operand<'a, T> {
    /// An operand that is loaded.
    pub const fn input(dimensions: &'a [Dimension<T>], bytes: usize) -> Self {
        Self::new(Role::Input, dimensions, bytes)
    }

    /// An operand that is stored.
    pub const fn output(dimensions: &'a [Dimension<T>], bytes: usize) -> Self {
        Self::new(Role::Output, dimensions, bytes)
    }

    /// An operand that has one slot and is never moved.
    pub const fn scratch(dimensions: &'a [Dimension<T>], bytes: usize) -> Self {
        Self::new(Role::Scratch, dimensions, bytes)
    }

    /// Gives it this many slots, in place of the nest's number.
    pub const fn slots(mut self, slots: usize) -> Self {
        self.slots = Some(slots);
        self
    }

    pub(super) const fn new(role: Role, dimensions: &'a [Dimension<T>], bytes: usize) -> Self {
        Self {
            role,
            dimensions,
            bytes,
            slots: None,
        }
    }
}

/// The axis and the window that a dimension follows, as positions in the nest's lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Link {
    pub(super) axis: u8,
    pub(super) window: u8,
}

/// Past the end of every list.
pub(super) const NONE: u8 = u8::MAX;

impl Link {
    pub(super) const NOTHING: Self = Self {
        axis: NONE,
        window: NONE,
    };
}

/// An operand that has been checked. Dimensions from `rank` on have length 1 and follow nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Tensor<T: Int, const MAX_RANK: usize> {
    /// `None` if the nest has no operand of this number.
    pub(super) role: Option<Role>,
    pub(super) rank: u8,
    pub(super) has_window: bool,
    /// Whether its slots were set for it alone, so that the nest's number leaves them be.
    pub(super) has_own_slots: bool,
    pub(super) axes: Set,
    pub(super) links: [Link; MAX_RANK],
    pub(super) shape: [Num<T>; MAX_RANK],
    /// An element has two to the power of this many bytes.
    pub(super) element_shift: u8,
    /// One below `rank` if a point is several elements, which are then the last dimension.
    given_rank: u8,
    pub(super) slots: usize,
}

impl<T: Int, const MAX_RANK: usize> Tensor<T, MAX_RANK> {
    #[inline]
    pub(super) fn absent() -> Self {
        Self {
            role: None,
            rank: 0,
            has_window: false,
            has_own_slots: false,
            axes: Set::EMPTY,
            links: [Link::NOTHING; MAX_RANK],
            shape: [Num::one(); MAX_RANK],
            element_shift: 0,
            given_rank: 0,
            slots: 0,
        }
    }

    #[inline(always)]
    pub(super) fn is_moved(&self) -> bool {
        matches!(self.role, Some(Role::Input | Role::Output))
    }

    /// The number of dimensions that the caller gave.
    #[inline]
    pub(super) fn given_rank(&self) -> usize {
        self.given_rank.into()
    }

    #[inline]
    pub(super) fn point_bytes(&self) -> usize {
        let elements = self
            .shape
            .get(self.given_rank())
            .map_or(1, |len| len.index());
        self.element_bytes().wrapping_mul(elements)
    }

    #[inline(always)]
    pub(super) const fn element_bytes(&self) -> usize {
        1usize.wrapping_shl(self.element_shift as u32)
    }

    pub(super) fn push_dimension(&mut self, link: Link, len: Num<T>) {
        write(&mut self.links, self.rank.into(), link);
        write(&mut self.shape, self.rank.into(), len);
        self.rank = self.rank.wrapping_add(1);
        self.given_rank = self.rank;
    }

    #[inline(always)]
    pub(super) fn dimensions(&self) -> impl Iterator<Item = (&Link, &Num<T>)> {
        between(&self.links, 0, self.rank.into())
            .iter()
            .zip(&self.shape)
    }

    #[inline]
    pub(super) fn windows(&self) -> Set {
        let windows = self.links.iter().map(|link| Set::of(link.window.into()));
        windows.fold(Set::EMPTY, Set::with)
    }

    #[inline]
    pub(super) fn set_slots(&mut self, operand: usize, slots: usize) -> Result<(), Error> {
        positive_at(slots, Argument::Slots, operand)?;
        if slots > 1 && !self.is_moved() {
            return Err(Error::ScratchSlots { operand });
        }
        (self.slots, self.has_own_slots) = (slots, true);
        Ok(())
    }

    /// Cuts a point into the largest elements at which a slot is sure to start.
    pub(super) fn set_point_bytes(&mut self, bytes: usize, align: usize) -> Result<(), Error> {
        let last = self.given_rank();
        let is_power_of_two = align & align.wrapping_sub(1) == 0;
        let limits = if is_power_of_two {
            bytes
        } else {
            bytes | align
        };
        self.element_shift = limits.trailing_zeros() as u8;
        let elements = bytes.wrapping_shr(self.element_shift.into());
        let rank = last.wrapping_add(usize::from(elements > 1));
        if rank > MAX_RANK {
            return Err(Error::RankTooHigh { rank });
        }
        self.rank = rank as u8;
        if last < MAX_RANK {
            let len: T = fit(elements as u64, Quantity::AxisLen)?;
            write(&mut self.shape, last, Num::of(len));
        }
        Ok(())
    }
}
