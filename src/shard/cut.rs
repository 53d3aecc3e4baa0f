//! How a user describes a cut.

use core::hash::{Hash, Hasher};

use crate::Int;

/// An axis of a tensor, counted from the outermost. [Example](Cut#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TensorAxis(pub usize);

/// An axis of a [`Mesh`](super::Mesh), counted from the outermost. [Example](Cut#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct MeshAxis(pub usize);

/// How a [`Cut`] sizes its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Rule {
    /// As [`split::Chunk`](crate::split::Chunk) and PyTorch's DTensor: 9 over 4 is 3, 3, 3 and 0.
    Chunk,
    /// As [`split::Balanced`](crate::split::Balanced): 9 over 4 is 3, 2, 2 and 2.
    Balanced,
}

/// One axis of a tensor, divided among the devices along one axis of a mesh.
///
/// [`Sharding::new`](super::Sharding::new) checks the axes and the grain.
///
/// # Example
/// ```
/// use tileplan::shard::{Cut, MeshAxis, Rule, TensorAxis};
///
/// const ROWS: TensorAxis = TensorAxis(0);
/// const TENSOR_PARALLEL: MeshAxis = MeshAxis(1);
/// const WHOLE_HEADS: Cut<u32> = Cut::chunk(ROWS, TENSOR_PARALLEL).grain(128);
///
/// assert_eq!(WHOLE_HEADS, Cut::new(ROWS, TENSOR_PARALLEL, Rule::Chunk).grain(128));
/// assert_ne!(WHOLE_HEADS, Cut::balanced(ROWS, TENSOR_PARALLEL).grain(128));
/// ```
///
/// The two kinds of axis have different types, so swapping them does not compile:
/// ```compile_fail,E0308
/// use tileplan::shard::{Cut, MeshAxis, TensorAxis};
///
/// let cut = Cut::<u32>::chunk(MeshAxis(1), TensorAxis(0));
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Cut<T> {
    pub(super) axis: TensorAxis,
    pub(super) mesh_axis: MeshAxis,
    pub(super) rule: Rule,
    /// `None` is 1, which a `const fn` cannot make as a `T`.
    grain: Option<T>,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl<T: Int> Cut<T> {
    /// Divides `axis` among the devices along `mesh_axis` by `rule`, at grain 1.
    #[inline]
    pub const fn new(axis: TensorAxis, mesh_axis: MeshAxis, rule: Rule) -> Self {
        Self {
            axis,
            mesh_axis,
            rule,
            grain: None,
        }
    }

    /// A cut by [`Rule::Chunk`].
    #[inline]
    pub const fn chunk(axis: TensorAxis, mesh_axis: MeshAxis) -> Self {
        Self::new(axis, mesh_axis, Rule::Chunk)
    }

    /// A cut by [`Rule::Balanced`].
    #[inline]
    pub const fn balanced(axis: TensorAxis, mesh_axis: MeshAxis) -> Self {
        Self::new(axis, mesh_axis, Rule::Balanced)
    }

    /// Cuts only at multiples of `grain`, counted from the start of the piece that is being cut.
    #[inline]
    pub const fn grain(self, grain: T) -> Self {
        Self {
            grain: Some(grain),
            ..self
        }
    }

    #[inline]
    pub(super) fn grain_len(&self) -> T {
        self.grain.unwrap_or(T::one())
    }

    fn key(&self) -> (TensorAxis, MeshAxis, Rule, T) {
        (self.axis, self.mesh_axis, self.rule, self.grain_len())
    }
}

impl<T: Int> PartialEq for Cut<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T: Int> Eq for Cut<T> {}

impl<T: Int> Hash for Cut<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
