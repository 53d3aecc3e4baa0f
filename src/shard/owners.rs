//! From an element to the devices that hold it.

use super::{Count, Sharding};
use crate::Int;
use crate::layout::PerAxis;
use crate::num::Num;
use crate::storage::{List, list, numbered, plan_of_items};

/// The devices that hold one element, in ascending order, and where they hold it. `get` takes
/// O(mesh rank).
///
/// # Example
/// ```
/// use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
///
/// let rows = Cut::chunk(TensorAxis(0), MeshAxis(1));
/// let sharding = Sharding::<u32, 2>::new(&[9, 10], Mesh::new(&[2, 3])?, &[rows])?;
///
/// let owners = sharding.owners(&[7, 2]).unwrap();
/// assert!(owners.iter().eq([2, 5]));
/// assert_eq!((owners.local_point(), owners.local_index()), (&[1, 2][..], 12));
/// assert!(sharding.owners(&[9, 2]).is_none());
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Owners<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize = 4> {
    sharding: &'a Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    first: Count,
    local_point: PerAxis<T, MAX_RANK>,
    local_index: Num<T>,
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    /// The devices that hold the element with the coordinates `point`, in O(rank + mesh rank). It
    /// is `None` unless `point` is one position on each axis. [Example](Owners#example).
    #[must_use]
    pub fn owners(&self, point: &[T]) -> Option<Owners<'_, T, MAX_RANK, MAX_MESH_RANK>> {
        let (mut values, rank) = ([T::zero(); MAX_RANK], self.rank());
        if point.len() != rank {
            return None;
        }
        let (mut first, mut local_index) = (Count::zero(), Num::<T>::zero());
        for (axis, (local, &position)) in numbered(values.iter_mut().zip(point)) {
            let axis = self.axis(axis);
            if position < T::zero() || position >= axis.len.value() {
                return None;
            }
            let (piece, _) = axis.piece_at(position);
            let (start, end) = piece.interval.ends();
            let within = Num::<T>::of(position) - start;
            *local = within.value();
            (first, local_index) = (first + piece.device, local_index * (end - start) + within);
        }
        Some(Owners {
            sharding: self,
            first,
            local_point: PerAxis { values, rank },
            local_index,
        })
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Owners<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    /// The element's coordinates from the start of these devices' block, in constant time.
    /// [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn local_point(&self) -> &[T] {
        &self.local_point
    }

    /// The element's row-major number in that block, which is its offset in the
    /// [`local_view`](Sharding::local_view), in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn local_index(&self) -> T {
        self.local_index.value()
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> List
    for Owners<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    type Item = usize;

    #[inline]
    fn item_count(&self) -> usize {
        self.sharding.replicas()
    }

    #[inline]
    fn item(&self, copy: usize) -> usize {
        (self.first + self.sharding.replica_offset(Count::of(copy))).value()
    }
}

list!(
    view ['a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
    Owners<'a, T, MAX_RANK, MAX_MESH_RANK>, usize, "devices"
);
plan_of_items!(
    [T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
    Owners<'_, T, MAX_RANK, MAX_MESH_RANK>, usize
);
