use super::walk::Sides;
use super::{Count, Sharding};
use crate::layout::Block;
use crate::num::Num;
use crate::storage::numbered;
use crate::{Error, Int, Interval};

/// Elements that one device gives to another, or to itself. [Example](Reshard#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Move<T, const MAX_RANK: usize> {
    /// The device that has them.
    pub sender: usize,
    /// The device that needs them.
    pub receiver: usize,
    /// The elements, in the tensor's coordinates. There is at least one.
    pub block: Block<T, MAX_RANK>,
    /// The same, counted from the start of the sender's old block.
    pub source: Block<T, MAX_RANK>,
    /// The same, counted from the start of the receiver's new block.
    pub destination: Block<T, MAX_RANK>,
}

impl<T: Int, const MAX_RANK: usize> Move<T, MAX_RANK> {
    /// Whether the sender is the receiver, in constant time. [Example](Reshard#example).
    #[inline]
    #[must_use]
    pub const fn is_local(&self) -> bool {
        self.sender == self.receiver
    }

    #[inline(always)]
    pub(super) fn between(
        (sender, old): (Count, Sides<T, MAX_RANK>),
        (receiver, new): (Count, Sides<T, MAX_RANK>),
        rank: usize,
    ) -> Self {
        let (mut block, mut source, mut destination) = (old, old, new);
        for ((shared, old), new) in block.iter_mut().zip(&mut source).zip(&mut destination) {
            *shared = Interval::new(old.start.max(new.start), old.end.min(new.end));
            let (start, end) = shared.ends();
            for side in [old, new] {
                let (origin, _) = side.ends();
                *side = Interval::between(start - origin, end - origin);
            }
        }
        Self {
            sender: sender.value(),
            receiver: receiver.value(),
            block: Block::from_parts(block, rank),
            source: Block::from_parts(source, rank),
            destination: Block::from_parts(destination, rank),
        }
    }
}

/// A filler for tables.
impl<T: Int, const MAX_RANK: usize> Default for Move<T, MAX_RANK> {
    fn default() -> Self {
        let nowhere = (Count::zero(), [Interval::default(); MAX_RANK]);
        Self::between(nowhere, nowhere, MAX_RANK)
    }
}

/// The [`Move`]s that take a tensor from one [`Sharding`] to another.
///
/// A device's number means the same device in both, and the meshes may differ in size. There is one
/// move for each receiver and each distinct old block that shares elements with the receiver's new
/// block. Each device works out its own moves, and all agree without exchanging a message.
///
/// A receiver that holds the old block is its own sender. Otherwise the block's replicas take its
/// receivers in turn, which spreads the load.
///
/// # Order
/// Every list follows one order: by the first element of the receiver's new block, then by the
/// receiver, then by the first element moved. Devices that each work through
/// [`involving`](Self::involving) with blocking sends and receives therefore cannot deadlock.
/// Running all of [`outgoing`](Self::outgoing) before [`incoming`](Self::incoming) is safe only if
/// sends do not block.
///
/// # Example
/// ```
/// use tileplan::shard::{Cut, Mesh, MeshAxis, Reshard, Sharding, TensorAxis};
///
/// let cuts = [Cut::chunk(TensorAxis(0), MeshAxis(0))];
/// let halves = Sharding::<u32, 1>::new(&[12], Mesh::new(&[2])?, &cuts)?;
/// let thirds = Sharding::new(&[12], Mesh::new(&[3])?, &cuts)?;
/// let reshard = Reshard::new(&halves, &thirds)?;
/// assert_eq!((reshard.devices(), reshard.iter().count()), (3, 4));
///
/// let step = reshard.outgoing(0)?.find(|step| !step.is_local()).unwrap();
/// assert_eq!((step.sender, step.receiver), (0, 1));
/// assert_eq!(step.block.intervals(), [4..6]);
/// assert_eq!(step.destination.intervals(), [0..2]);
/// assert_eq!(reshard.incoming(1)?.next(), Some(step));
///
/// let pairs = reshard.involving(1)?.map(|step| (step.sender, step.receiver));
/// assert!(pairs.eq([(0, 1), (1, 1), (1, 2)]));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Reshard<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize = 4> {
    pub(super) old: &'a Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    pub(super) new: &'a Sharding<T, MAX_RANK, MAX_MESH_RANK>,
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>
{
    /// Plans the way from `old` to `new`, in O(rank). [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::AxisDiffers`] unless the two tensors have one shape.
    #[inline]
    pub fn new(
        old: &'a Sharding<T, MAX_RANK, MAX_MESH_RANK>,
        new: &'a Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    ) -> Result<Self, Error> {
        let mut axes = 0..old.rank().max(new.rank());
        match axes.find(|&axis| old.shape().get(axis) != new.shape().get(axis)) {
            Some(axis) => Err(Error::AxisDiffers { axis }),
            None => Ok(Self { old, new }),
        }
    }

    /// The number of devices in the larger mesh, in constant time. [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn devices(&self) -> usize {
        self.old.len().max(self.new.len())
    }

    #[inline]
    pub(super) fn checked(&self, device: usize) -> Result<Count, Error> {
        let devices = self.devices();
        if device >= devices {
            return Err(Error::NoSuchDevice { device, devices });
        }
        Ok(Count::of(device))
    }

    /// Numbers the receivers of the block `old` consecutively, and gives the number of the first
    /// that holds `new`. Receiver `n` is served by replica `n % replicas`.
    pub(super) fn first_turn(&self, old: &Sides<T, MAX_RANK>, new: &Sides<T, MAX_RANK>) -> Count {
        let mut turn = Count::zero();
        for (axis, (old, new)) in numbered(old.iter().zip(new)) {
            let number = |position| self.new.axis(axis).piece_at(position).1;
            let own = number(new.start);
            // Each test only saves a lookup.
            if !turn.is_zero() {
                let first = if old.start < new.start {
                    number(old.start)
                } else {
                    own
                };
                let last = if old.end > new.end {
                    number((old.ends().1 - Num::one()).value())
                } else {
                    own
                };
                turn = turn * (last - first + Count::one());
            }
            turn += own;
        }
        turn * Count::of(self.new.replicas())
    }

    /// Which replica of an old block serves the receiver with this turn.
    #[inline]
    pub(super) fn serving_replica(&self, turn: Count) -> Count {
        turn.div_rem(Count::of(self.old.replicas())).1
    }
}
