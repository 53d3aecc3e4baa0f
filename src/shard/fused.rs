//! Several tensors whose blocks share one buffer on each device.

use super::Sharding;
use crate::layout::View;
use crate::{Error, Int};

/// Where `device` keeps its block of each tensor, when it stores them one after another in buffer
/// 0. It takes O(rank + mesh rank) for each tensor.
///
/// That is how tensor-parallel runtimes store a fused weight, such as Q, K and V, or the gate and
/// up projections: each tensor is sharded by itself, and a device joins its own blocks.
///
/// # Example
/// ```
/// use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis, fused_len, fused_views};
///
/// let (mesh, rows) = (Mesh::new(&[2])?, [Cut::chunk(TensorAxis(0), MeshAxis(0))]);
/// let q = Sharding::<u32, 2>::new(&[8, 10], mesh, &rows)?;
/// let kv = Sharding::new(&[2, 10], mesh, &rows)?;
///
/// assert_eq!(fused_views(&[q, kv, kv], 1)?.map(|view| view.offset()), [0, 40, 50]);
/// assert_eq!(fused_len(&[q, kv, kv], 1)?, 60);
/// # Ok::<(), tileplan::Error>(())
/// ```
///
/// # Errors
/// If a mesh does not have the device, or the buffer's length does not fit `T`.
pub fn fused_views<
    T: Int,
    const MAX_RANK: usize,
    const MAX_MESH_RANK: usize,
    const TENSORS: usize,
>(
    tensors: &[Sharding<T, MAX_RANK, MAX_MESH_RANK>; TENSORS],
    device: usize,
) -> Result<[View<T, MAX_RANK>; TENSORS], Error> {
    let (mut views, mut len) = ([View::new(&[])?; TENSORS], T::zero());
    for (view, tensor) in views.iter_mut().zip(tensors) {
        *view = append(tensor, device, &mut len)?;
    }
    Ok(views)
}

/// The number of elements in the buffer that [`fused_views`] describes, at the same cost.
/// [Example](fused_views#example).
///
/// # Errors
/// If a mesh does not have the device, or the length does not fit `T`.
pub fn fused_len<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>(
    tensors: &[Sharding<T, MAX_RANK, MAX_MESH_RANK>],
    device: usize,
) -> Result<T, Error> {
    let mut len = T::zero();
    for tensor in tensors {
        let _ = append(tensor, device, &mut len)?;
    }
    Ok(len)
}

fn append<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>(
    tensor: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    device: usize,
    len: &mut T,
) -> Result<View<T, MAX_RANK>, Error> {
    let view = tensor.local_view(device)?.at_offset(*len)?;
    // `at_offset` has checked that this end fits.
    *len = (view.offset + view.elements).value();
    Ok(view)
}
