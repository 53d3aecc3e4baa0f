use super::level::{CutAxis, Level, NO_LEVEL};
use super::walk::Sides;
use super::{Count, Cut, Mesh, Rule};
use crate::layout::{Block, PerAxis, View};
use crate::num::Num;
use crate::storage::{List, list, numbered, plan_of_items, read, write};
use crate::{Argument, Error, Int, Interval};

/// A tensor on a [`Mesh`]. Its items are the devices' [`Block`]s, and `get` takes
/// O(rank + mesh rank).
///
/// A mesh axis cuts the tensor at most once. Along one that does not, the devices are *replicas*
/// and hold the same block. Cuts of one tensor axis nest in the order given: a later one splits
/// each piece that the earlier ones left. A device that gets nothing has an empty interval at the
/// position that the pieces before it reached.
///
/// With [`Cut::chunk`] at grain 1 and the cuts in the order of their mesh axes, the blocks have the
/// sizes of PyTorch's DTensor. DTensor reports an empty shard at the end of the axis instead.
///
/// `MAX_RANK` and `MAX_MESH_RANK` are the most axes that the tensor and the mesh can have. Each
/// block's number of elements must fit `T`, but the whole tensor's need not.
///
/// # Example
/// ```
/// use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
///
/// let rows = [0, 1].map(|mesh_axis| Cut::chunk(TensorAxis(0), MeshAxis(mesh_axis)));
/// let mesh = Mesh::new(&[2, 2])?;
///
/// let nested = Sharding::<u32, 2>::new(&[6, 5], mesh, &rows)?;
/// assert!(nested.iter().map(|block| block.intervals()[0]).eq([0..2, 2..3, 3..5, 5..6]));
///
/// let replicated = Sharding::<u32, 2>::new(&[6, 5], mesh, &rows[1..])?;
/// assert_eq!((replicated.shape(), replicated.mesh()), (&[6, 5][..], &mesh));
/// assert_eq!((replicated.len(), replicated.replicas()), (4, 2));
/// assert_eq!(replicated.get(1), replicated.get(3));
/// assert_eq!(replicated.local_view(3)?.shape(), [3, 5]);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Sharding<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize = 4> {
    shape: PerAxis<T, MAX_RANK>,
    mesh: Mesh<MAX_MESH_RANK>,
    /// One for each mesh axis. Nothing leads to that of an axis that does not cut.
    levels: [Level<T>; MAX_MESH_RANK],
    /// The position of each tensor axis's first level, or [`NO_LEVEL`].
    outermost: [usize; MAX_RANK],
    /// The mesh's shape, with 1 for each axis that cuts.
    copies: [usize; MAX_MESH_RANK],
    replicas: usize,
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    /// Shards a tensor of this `shape` over `mesh`, in O(rank + mesh rank²). With no `cuts`, every
    /// device holds all of it. [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes or a length is negative; if a cut names an axis that
    /// does not exist, names a mesh axis again or has a grain below 1; or if a block's number of
    /// elements does not fit `T`.
    pub fn new(shape: &[T], mesh: Mesh<MAX_MESH_RANK>, cuts: &[Cut<T>]) -> Result<Self, Error> {
        let unused = Level::new(
            Rule::Chunk,
            Num::zero(),
            Num::one(),
            Count::one(),
            Count::one(),
        );
        let mut sharding = Self {
            shape: checked_shape(shape)?,
            mesh,
            levels: [unused; MAX_MESH_RANK],
            outermost: [NO_LEVEL; MAX_RANK],
            copies: mesh.shape.values,
            replicas: mesh.devices(),
        };
        let (mut largest_block, mut innermost) = (sharding.shape, [NO_LEVEL; MAX_RANK]);
        let mut is_taken = [false; MAX_MESH_RANK];
        for cut in cuts {
            let (axis, mesh_axis, rank) = (cut.axis.0, cut.mesh_axis.0, sharding.rank());
            let &longest = largest_block
                .get(axis)
                .ok_or(Error::NoSuchAxis { axis, rank })?;
            let (parts, stride) = mesh.axis(cut.mesh_axis)?;
            if read(&is_taken, mesh_axis) {
                return Err(Error::MeshAxisReused { axis: mesh_axis });
            }
            let grain = checked_grain(cut.grain_len(), Argument::Grain, axis)?;

            let level = Level::new(cut.rule, Num::of(longest), grain, parts, stride);
            match sharding.levels.get_mut(read(&innermost, axis)) {
                Some(outer) => outer.inner = mesh_axis,
                None => write(&mut sharding.outermost, axis, mesh_axis),
            }
            write(&mut sharding.levels, mesh_axis, level);
            write(&mut sharding.copies, mesh_axis, 1);
            sharding.replicas = Count::of(sharding.replicas).over(parts).value();
            write(&mut is_taken, mesh_axis, true);
            write(&mut innermost, axis, mesh_axis);
            write(
                &mut largest_block.values,
                axis,
                level.longest_piece().value(),
            );
        }
        let _ = Block::<T, MAX_RANK>::whole(&largest_block)?;
        Ok(sharding)
    }

    /// The length of each of the tensor's axes, in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn shape(&self) -> &[T] {
        &self.shape
    }

    /// The mesh, in constant time. [Example](Self#example).
    #[inline]
    pub const fn mesh(&self) -> &Mesh<MAX_MESH_RANK> {
        &self.mesh
    }

    /// How many devices hold each element, in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub const fn replicas(&self) -> usize {
        self.replicas
    }

    /// The first mesh axis along which devices hold copies of one block.
    pub(crate) fn first_replicating_axis(&self) -> Option<usize> {
        numbered(&self.copies).find_map(|(axis, &copies)| (copies > 1).then_some(axis))
    }

    /// The block of `device`, as [`get`](Self::get) gives it. [Example](super).
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`].
    #[inline]
    pub fn block(&self, device: usize) -> Result<Block<T, MAX_RANK>, Error> {
        let devices = self.mesh.devices();
        self.get(device)
            .ok_or(Error::NoSuchDevice { device, devices })
    }

    /// The block of `device` as that device stores it: contiguous and row-major, at the start of
    /// buffer 0. It takes O(rank + mesh rank). [Example](super).
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`].
    #[inline]
    pub fn local_view(&self, device: usize) -> Result<View<T, MAX_RANK>, Error> {
        Ok(self.block(device)?.view())
    }

    #[inline(always)]
    pub(super) const fn rank(&self) -> usize {
        self.shape.rank
    }

    /// Any axis below `MAX_RANK`. One past the rank has no length and no cuts.
    #[inline(always)]
    pub(super) fn axis(&self, axis: usize) -> CutAxis<'_, T> {
        CutAxis {
            len: Num::of(read(&self.shape.values, axis)),
            outermost: self.levels.get(read(&self.outermost, axis)),
            levels: &self.levels,
        }
    }

    /// The block of a device in the mesh.
    #[inline]
    pub(super) fn sides(&self, device: Count) -> Sides<T, MAX_RANK> {
        let mut sides = [Interval::default(); MAX_RANK];
        for (axis, side) in numbered(&mut sides) {
            *side = self.axis(axis).interval_of(device);
        }
        sides
    }

    /// The number of replica `copy` of any block, less that of its first holder.
    #[inline]
    pub(super) fn replica_offset(&self, copy: Count) -> Count {
        let (mut rest, mut offset, mut stride) = (copy, Count::zero(), Count::one());
        for (&len, &copies) in self.mesh.shape.values.iter().zip(&self.copies).rev() {
            if rest.is_zero() {
                break;
            }
            if copies > 1 {
                let (outer, position) = rest.div_rem(Count::of(copies));
                (rest, offset) = (outer, offset + position * stride);
            }
            stride = stride * Count::of(len);
        }
        offset
    }

    /// The first holder of the block of `device`, and which replica `device` is. Both mean nothing
    /// for a device outside the mesh, but the first is then outside too.
    #[inline]
    pub(super) fn as_replica(&self, device: Count) -> (Count, Count) {
        let (mut first_holder, mut copy) = (device, Count::zero());
        let (mut stride, mut counted) = (Count::one(), Count::one());
        for (&len, &copies) in self.mesh.shape.values.iter().zip(&self.copies).rev() {
            if copies > 1 {
                let position = device.over(stride).div_rem(Count::of(copies)).1;
                first_holder -= position * stride;
                (copy, counted) = (copy + position * counted, counted * Count::of(copies));
            }
            stride = stride * Count::of(len);
        }
        (first_holder, copy)
    }
}

pub(super) fn checked_shape<T: Int, const MAX_RANK: usize>(
    shape: &[T],
) -> Result<PerAxis<T, MAX_RANK>, Error> {
    let (mut values, rank) = ([T::zero(); MAX_RANK], shape.len());
    if rank > MAX_RANK {
        return Err(Error::RankTooHigh { rank });
    }
    for (position, (slot, &len)) in numbered(values.iter_mut().zip(shape)) {
        if len < T::zero() {
            let argument = Argument::Shape;
            return Err(Error::NegativeAt { argument, position });
        }
        *slot = len;
    }
    Ok(PerAxis { values, rank })
}

pub(super) fn checked_grain<T: Int>(
    grain: T,
    argument: Argument,
    position: usize,
) -> Result<Num<T>, Error> {
    if grain < T::zero() {
        return Err(Error::NegativeAt { argument, position });
    }
    if grain.is_zero() {
        return Err(Error::ZeroAt { argument, position });
    }
    Ok(Num::of(grain))
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> List
    for &Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    type Item = Block<T, MAX_RANK>;

    #[inline]
    fn item_count(&self) -> usize {
        self.mesh.devices()
    }

    #[inline]
    fn item(&self, device: usize) -> Block<T, MAX_RANK> {
        Block::from_parts(self.sides(Count::of(device)), self.rank())
    }
}

list!(
    owner [T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
    Sharding<T, MAX_RANK, MAX_MESH_RANK>, Block<T, MAX_RANK>, "devices' blocks"
);
plan_of_items!(
    [T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
    Sharding<T, MAX_RANK, MAX_MESH_RANK>, Block<T, MAX_RANK>
);
