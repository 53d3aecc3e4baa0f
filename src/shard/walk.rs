//! The blocks of a sharding that meet a given box.

use super::level::Piece;
use super::{Count, Sharding};
use crate::{Int, Interval};

/// The intervals of a box. Those past the tensor's rank are `0..0`.
pub(super) type Sides<T, const MAX_RANK: usize> = [Interval<T>; MAX_RANK];

/// Stands on each distinct block in turn, in the row-major order of their first elements.
///
/// It finds a piece from the end of the one before, so empty blocks cost nothing.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Walk<T, const MAX_RANK: usize> {
    pub(super) within: Sides<T, MAX_RANK>,
    pieces: [Piece<T>; MAX_RANK],
    pub(super) is_done: bool,
}

impl<T: Int, const MAX_RANK: usize> Walk<T, MAX_RANK> {
    #[inline]
    pub(super) fn done() -> Self {
        Self {
            within: [Interval::default(); MAX_RANK],
            pieces: [Piece::default(); MAX_RANK],
            is_done: true,
        }
    }

    pub(super) fn new<const MAX_MESH_RANK: usize>(
        sharding: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
        within: Sides<T, MAX_RANK>,
    ) -> Self {
        let mut walk = Self::done();
        for (axis, (piece, side)) in (0..sharding.rank()).zip(walk.pieces.iter_mut().zip(&within)) {
            if side.is_empty() {
                return walk;
            }
            (*piece, _) = sharding.axis(axis).piece_at(side.start);
        }
        (walk.within, walk.is_done) = (within, false);
        walk
    }

    #[inline]
    pub(super) fn advance<const MAX_MESH_RANK: usize>(
        &mut self,
        sharding: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    ) {
        for axis in (0..MAX_RANK).rev() {
            let (Some(piece), Some(side)) = (self.pieces.get_mut(axis), self.within.get(axis))
            else {
                continue;
            };
            let has_next = piece.interval.end < side.end;
            if has_next || piece.interval.start > side.start {
                let position = if has_next {
                    piece.interval.end
                } else {
                    side.start
                };
                (*piece, _) = sharding.axis(axis).piece_at(position);
            }
            if has_next {
                return;
            }
        }
        self.is_done = true;
    }

    #[inline(always)]
    pub(super) fn sides(&self) -> Sides<T, MAX_RANK> {
        let mut sides = self.within;
        for (side, piece) in sides.iter_mut().zip(&self.pieces) {
            *side = piece.interval;
        }
        sides
    }

    /// The lowest-numbered device that holds the block.
    #[inline(always)]
    pub(super) fn first_holder(&self) -> Count {
        let devices = self.pieces.iter().map(|piece| piece.device);
        devices.fold(Count::zero(), |sum, device| sum + device)
    }
}

/// A walk over the blocks of `other` that meet the block of `device` in `own`.
pub(super) fn meeting<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>(
    own: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    device: Count,
    other: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
) -> Walk<T, MAX_RANK> {
    if device.value() >= own.len() {
        return Walk::done();
    }
    Walk::new(other, own.sides(device))
}

/// Stands on each replica of each block of a walk in turn.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Receivers<T, const MAX_RANK: usize> {
    pub(super) walk: Walk<T, MAX_RANK>,
    pub(super) copy: Count,
}

impl<T: Int, const MAX_RANK: usize> Receivers<T, MAX_RANK> {
    #[inline]
    pub(super) fn new(walk: Walk<T, MAX_RANK>) -> Self {
        let copy = Count::zero();
        Self { walk, copy }
    }

    #[inline]
    pub(super) fn device<const MAX_MESH_RANK: usize>(
        &self,
        new: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    ) -> Count {
        self.walk.first_holder() + new.replica_offset(self.copy)
    }

    #[inline]
    pub(super) fn advance<const MAX_MESH_RANK: usize>(
        &mut self,
        new: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    ) {
        self.copy += Count::one();
        if self.copy.value() == new.replicas() {
            self.copy = Count::zero();
            self.walk.advance(new);
        }
    }
}
