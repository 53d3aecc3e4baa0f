use super::level::{CutAxis, Level};
use super::walk::Sides;
use super::{Count, Cut, Mesh, Rule, TensorAxis};
use crate::layout::{Block, PerAxis, View};
use crate::num::Num;
use crate::storage::{List, between, list, numbered, plan_of_items, read, write};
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
    /// Sorted by tensor axis.
    levels: [Level<T>; MAX_MESH_RANK],
    /// Where each tensor axis's levels start and end.
    spans: [(usize, usize); MAX_RANK],
    /// The mesh's shape, with 1 for each axis that cuts.
    copies: [usize; MAX_MESH_RANK],
    replicas: usize,
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    /// Shards a tensor of this `shape` over `mesh`, in O(rank × mesh rank). With no `cuts`, every
    /// device holds all of it. [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_RANK` axes or a length is negative; if a cut names an axis that
    /// does not exist, names a mesh axis again or has a grain below 1; or if a block's number of
    /// elements does not fit `T`.
    pub fn new(shape: &[T], mesh: Mesh<MAX_MESH_RANK>, cuts: &[Cut<T>]) -> Result<Self, Error> {
        let unused = Level::new(Rule::Chunk, Num::zero(), Num::one(), 1, Count::one())?;
        let mut sharding = Self {
            shape: checked_shape(shape)?,
            mesh,
            levels: [unused; MAX_MESH_RANK],
            spans: [(0, 0); MAX_RANK],
            copies: mesh.shape.values,
            replicas: mesh.devices(),
        };
        sharding.check(cuts)?;

        let (mut largest_block, mut count) = (sharding.shape, 0);
        let axes = largest_block.values.iter_mut().zip(&mut sharding.spans);
        for (axis, (longest, span)) in numbered(axes) {
            let first = count;
            for cut in cuts.iter().filter(|cut| cut.axis == TensorAxis(axis)) {
                let (parts, stride) = mesh.axis(cut.mesh_axis)?;
                let grain = Num::of(cut.grain_len());
                let level = Level::new(cut.rule, Num::of(*longest), grain, parts, stride)?;
                write(&mut sharding.levels, count, level);
                write(&mut sharding.copies, cut.mesh_axis.0, 1);
                sharding.replicas = Count::of(sharding.replicas).over(Count::of(parts)).value();
                (*longest, count) = (level.longest_piece().value(), count.wrapping_add(1));
            }
            *span = (first, count);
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

    /// The block of `device` as that device stores it: contiguous and row-major, at the start of
    /// buffer 0. It takes O(rank + mesh rank). [Example](super).
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`].
    #[inline]
    pub fn local_view(&self, device: usize) -> Result<View<T, MAX_RANK>, Error> {
        let devices = self.mesh.devices();
        let block = self.get(device);
        Ok(block.ok_or(Error::NoSuchDevice { device, devices })?.view())
    }

    fn check(&self, cuts: &[Cut<T>]) -> Result<(), Error> {
        let (mut is_taken, rank) = ([false; MAX_MESH_RANK], self.rank());
        for cut in cuts {
            let (axis, mesh_axis) = (cut.axis.0, cut.mesh_axis.0);
            if axis >= rank {
                return Err(Error::NoSuchAxis { axis, rank });
            }
            self.mesh.axis(cut.mesh_axis)?;
            if read(&is_taken, mesh_axis) {
                return Err(Error::MeshAxisReused { axis: mesh_axis });
            }
            write(&mut is_taken, mesh_axis, true);
            check_grain(cut.grain_len(), Argument::Grain, axis)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) const fn rank(&self) -> usize {
        self.shape.rank
    }

    /// Any axis below `MAX_RANK`. One past the rank has no length and no cuts.
    #[inline(always)]
    pub(super) fn axis(&self, axis: usize) -> CutAxis<'_, T> {
        let (first, end) = read(&self.spans, axis);
        CutAxis {
            len: Num::of(read(&self.shape.values, axis)),
            levels: between(&self.levels, first, end),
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

pub(super) fn check_grain<T: Int>(
    grain: T,
    argument: Argument,
    position: usize,
) -> Result<(), Error> {
    if grain < T::zero() {
        return Err(Error::NegativeAt { argument, position });
    }
    if grain.is_zero() {
        return Err(Error::ZeroAt { argument, position });
    }
    Ok(())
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
