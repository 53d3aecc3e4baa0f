//! The orders of loops that the search tries.

use super::Nest;
use super::set::Set;
use crate::Int;
use crate::layout::PerAxis;
use crate::storage::write;

pub(super) type Order<const MAX_RANK: usize> = PerAxis<usize, MAX_RANK>;

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Nest<T, MAX_RANK, MAX_OPERANDS> {
    /// One of the orders worth trying, or `None` past the last.
    ///
    /// Axes that the same operands use stay together: moving the outer of two in, next to the
    /// other, adds no pass to any operand.
    pub(super) fn order(&self, cut: Set, kept: Set, mut number: u32) -> Option<Order<MAX_RANK>> {
        let alike = |axis: usize| {
            let moved = self.tensors.iter().filter(|tensor| tensor.is_moved());
            moved.fold(cut, |alike, tensor| match tensor.axes.has(axis) {
                true => alike.within(tensor.axes),
                false => alike.without(tensor.axes),
            })
        };
        let mut order = no_loops();
        for group in [cut.within(kept), cut.without(kept)] {
            let leaders = group.members().filter(|&it| alike(it).first() == Some(it));
            let mut leaders = leaders.map(Set::of).fold(Set::EMPTY, Set::with);
            while let Some(choice) = number.checked_rem(leaders.len()) {
                number = number.checked_div(leaders.len())?;
                let leader = leaders.members().nth(choice as usize)?;
                leaders = leaders.without(Set::of(leader));
                for axis in alike(leader).members() {
                    write(&mut order.values, order.rank, axis);
                    order.rank = order.rank.wrapping_add(1);
                }
            }
        }
        (number == 0).then_some(order)
    }
}

pub(super) fn no_loops<const MAX_RANK: usize>() -> Order<MAX_RANK> {
    PerAxis {
        values: [0; MAX_RANK],
        rank: 0,
    }
}
