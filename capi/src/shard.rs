//! Tensors on meshes of devices, and the moves between two shardings.

use core::mem::MaybeUninit;

use tileplan::shard::{Cut, Mesh, MeshAxis, Move, Reshard, Rule, Sharding, TensorAxis};

use crate::choice::choose;
use crate::layout::{TILEPLAN_MAX_RANK, axes, tileplan_block, tileplan_view};
use crate::pointer::{give, list, list_mut, output, used, write_all};
use crate::state::{State, held, state};
use crate::status::{Fault, status, tileplan_status};

const MAX: usize = TILEPLAN_MAX_RANK;

/// How a cut sizes its pieces.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_rule {
    /// As `tileplan_chunk` and DTensor do.
    TILEPLAN_RULE_CHUNK,
    /// As `tileplan_balanced` does.
    TILEPLAN_RULE_BALANCED,
}

/// One axis of a tensor, divided at multiples of `grain` among the devices along one mesh axis.
#[repr(C)]
pub struct tileplan_cut {
    pub axis: usize,
    pub mesh_axis: usize,
    pub rule: MaybeUninit<tileplan_rule>,
    pub grain: usize,
}

pub const TILEPLAN_SHARDING_WORDS: usize = 96;

/// State: a tensor on a mesh of devices, which are numbered in row-major order.
#[repr(C)]
pub struct tileplan_sharding {
    tag: u64,
    opaque: [usize; TILEPLAN_SHARDING_WORDS],
}

state!(tileplan_sharding, TILEPLAN_SHARDING_WORDS, b"Shrd", Sharding<usize, MAX, MAX>);

/// Sets up `sharding`, and counts the devices in `len`. `mesh` has the devices along each of its
/// axes. Along one that no cut names, the devices are replicas. Cuts of one axis nest in order.
///
/// Keeps no pointer. `shape`, `mesh` and `cuts` may be null if empty. Threads may share `shape`,
/// `mesh` and `cuts`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_sharding_init(
    sharding: *mut tileplan_sharding,
    shape: *const usize,
    rank: usize,
    mesh: *const usize,
    mesh_rank: usize,
    cuts: *const tileplan_cut,
    cut_count: usize,
) -> tileplan_status {
    status(|| {
        let mut converted = [Cut::chunk(TensorAxis(0), MeshAxis(0)); MAX];
        for (to, cut) in converted.iter_mut().zip(axes!(cuts, cut_count)) {
            let rule = choose!(cut.rule, "rule", tileplan_rule {
                TILEPLAN_RULE_CHUNK => Rule::Chunk,
                TILEPLAN_RULE_BALANCED => Rule::Balanced,
            });
            *to = Cut::new(TensorAxis(cut.axis), MeshAxis(cut.mesh_axis), rule).grain(cut.grain);
        }
        let mesh = Mesh::new(axes!(mesh, mesh_rank))?;
        let cuts = used(&converted, cut_count, "cut_count")?;
        output!(sharding).set(Sharding::new(axes!(shape, rank), mesh, cuts)?);
        Ok(mesh.devices())
    })
}

/// Writes the mesh of at most `devices` devices that leaves the smallest blocks, when its axis `i`
/// chunks axis `i` of `shape` in multiples of `grains[i]`. Both lists have `rank` entries.
///
/// Keeps no pointer. `shape`, `grains` and `table` may be null if empty. Threads may share `shape`
/// and `grains`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_best_mesh(
    shape: *const usize,
    grains: *const usize,
    rank: usize,
    devices: usize,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let mesh = Mesh::<MAX>::best_for(axes!(shape, rank), axes!(grains, rank), devices)?;
        write_all(mesh.shape().iter().copied(), list_mut!(table, capacity))
    })
}

/// Gives the block of the tensor that `device` holds.
///
/// Keeps no pointer. Nothing may be null. Threads may share `sharding`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_sharding_block(
    sharding: *const tileplan_sharding,
    device: usize,
    block: *mut tileplan_block,
) -> tileplan_status {
    status(|| give(output!(block), held!(sharding).block(device)?))
}

/// Gives that block as the device stores it: contiguous and row-major, at offset 0.
///
/// Keeps no pointer. Nothing may be null. Threads may share `sharding`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_sharding_view(
    sharding: *const tileplan_sharding,
    device: usize,
    view: *mut tileplan_view,
) -> tileplan_status {
    status(|| give(output!(view), held!(sharding).local_view(device)?))
}

/// Writes the devices that hold the element at `point`, and gives its offset in their blocks.
///
/// Keeps no pointer. `point` and `table` may be null if empty. Threads may share `sharding` and
/// `point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_sharding_owners(
    sharding: *const tileplan_sharding,
    point: *const usize,
    rank: usize,
    local_index: *mut usize,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let (sharding, local_index) = (held!(sharding), output!(local_index));
        let owners = sharding.owners(list!(point, rank));
        let owners = owners.ok_or(Fault::Other("`point` must be one position on each axis"))?;
        let len = write_all(owners.iter(), list_mut!(table, capacity))?;
        *local_index = owners.local_index();
        Ok(len)
    })
}

/// Elements that one device gives to another, or to itself.
#[repr(C)]
pub struct tileplan_move {
    pub sender: usize,
    pub receiver: usize,
    /// The elements, in the tensor's coordinates.
    pub block: tileplan_block,
    /// The same, counted from the start of the sender's old block.
    pub source: tileplan_block,
    /// The same, counted from the start of the receiver's new block.
    pub destination: tileplan_block,
}

impl From<Move<usize, MAX>> for tileplan_move {
    fn from(found: Move<usize, MAX>) -> Self {
        Self {
            sender: found.sender,
            receiver: found.receiver,
            block: found.block.into(),
            source: found.source.into(),
            destination: found.destination.into(),
        }
    }
}

/// Which moves to list. Each of a device's lists has its move to itself.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_moves {
    /// Those of every device. `device` is ignored.
    TILEPLAN_MOVES_ALL,
    TILEPLAN_MOVES_INCOMING,
    TILEPLAN_MOVES_OUTGOING,
    /// Incoming and outgoing, in an order that all devices share.
    TILEPLAN_MOVES_INVOLVING,
}

/// Writes the moves that take a tensor from one sharding to another. Each device can work out its
/// own, and all agree.
///
/// Keeps no pointer. `table` may be null if empty. Threads may share `from` and `to`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_reshard(
    from: *const tileplan_sharding,
    to: *const tileplan_sharding,
    moves: MaybeUninit<tileplan_moves>,
    device: usize,
    table: *mut tileplan_move,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let reshard = Reshard::new(held!(from), held!(to))?;
        let table = list_mut!(table, capacity);
        choose!(moves, "moves", tileplan_moves {
            TILEPLAN_MOVES_ALL => write_all(reshard.iter(), table),
            TILEPLAN_MOVES_INCOMING => write_all(reshard.incoming(device)?, table),
            TILEPLAN_MOVES_OUTGOING => write_all(reshard.outgoing(device)?, table),
            TILEPLAN_MOVES_INVOLVING => write_all(reshard.involving(device)?, table),
        })
    })
}
