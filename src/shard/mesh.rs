use super::{Count, MeshAxis};
use crate::layout::PerAxis;
use crate::{Argument, Error, Quantity};

/// Devices arranged in a grid, and numbered in row-major order.
///
/// `MAX_MESH_RANK` is the most axes that the mesh can have. It is usually inferred from the
/// [`Sharding`](super::Sharding) that takes the mesh. Rank 0 is one device.
///
/// # Example
/// ```
/// use tileplan::shard::Mesh;
///
/// let mesh: Mesh = Mesh::new(&[2, 3])?;
/// assert_eq!((mesh.rank(), mesh.shape(), mesh.devices()), (2, &[2, 3][..], 6));
/// assert_eq!(mesh.coordinates(4).unwrap(), [1, 1]);
/// assert_eq!(mesh.device(&[1, 1]), Some(4));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Mesh<const MAX_MESH_RANK: usize = 4> {
    pub(super) shape: PerAxis<usize, MAX_MESH_RANK>,
    devices: usize,
}

impl<const MAX_MESH_RANK: usize> Mesh<MAX_MESH_RANK> {
    /// A mesh with this many devices along each axis, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// If there are more than `MAX_MESH_RANK` axes, an axis has no devices, or the number of
    /// devices does not fit `usize`.
    pub const fn new(shape: &[usize]) -> Result<Self, Error> {
        let (mut values, mut rank, mut devices) = ([1; MAX_MESH_RANK], 0, 1usize);
        let (mut lens, mut slots): (_, &mut [usize]) = (shape, &mut values);
        while let [len, later_lens @ ..] = lens {
            let [slot, later_slots @ ..] = slots else {
                return Err(Self::TOO_MANY_AXES);
            };
            if *len == 0 {
                return Err(Error::ZeroAt {
                    argument: Argument::Mesh,
                    position: rank,
                });
            }
            let Some(product) = devices.checked_mul(*len) else {
                return Err(Error::Overflow(Quantity::Devices));
            };
            (*slot, rank, devices) = (*len, rank.wrapping_add(1), product);
            (lens, slots) = (later_lens, later_slots);
        }
        Ok(Self {
            shape: PerAxis { values, rank },
            devices,
        })
    }

    pub(super) const TOO_MANY_AXES: Error = Error::TooMany {
        argument: Argument::Mesh,
        most: MAX_MESH_RANK,
    };

    /// The number of axes, in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub const fn rank(&self) -> usize {
        self.shape.rank
    }

    /// The number of devices along each axis, in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of devices, in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub const fn devices(&self) -> usize {
        self.devices
    }

    /// Where `device` is along each axis, or `None` if there is no such device, in O(rank).
    /// [Example](Self#example).
    #[must_use]
    pub fn coordinates(&self, device: usize) -> Option<PerAxis<usize, MAX_MESH_RANK>> {
        let (mut coordinates, mut rest) = (self.shape, Count::of(device));
        for len in coordinates.values.iter_mut().rev() {
            let (outer, position) = rest.div_rem(Count::of(*len));
            (*len, rest) = (position.value(), outer);
        }
        rest.is_zero().then_some(coordinates)
    }

    /// The device at `coordinates`, or `None` unless they are one position on each axis, in
    /// O(rank). [Example](Self#example).
    #[must_use]
    pub fn device(&self, coordinates: &[usize]) -> Option<usize> {
        let mut device = Count::zero();
        for (&position, &len) in coordinates.iter().zip(self.shape()) {
            if position >= len {
                return None;
            }
            device = device * Count::of(len) + Count::of(position);
        }
        (coordinates.len() == self.rank()).then(|| device.value())
    }

    /// The number of devices along an axis, and how far apart their numbers are.
    pub(super) fn axis(&self, MeshAxis(axis): MeshAxis) -> Result<(Count, Count), Error> {
        let rank = self.rank();
        let Some([len, inner @ ..]) = self.shape().get(axis..) else {
            return Err(Error::NoSuchMeshAxis { axis, rank });
        };
        let times = |stride, &len| stride * Count::of(len);
        Ok((Count::of(*len), inner.iter().fold(Count::one(), times)))
    }
}
