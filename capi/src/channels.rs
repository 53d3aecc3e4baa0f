//! Channels over devices, their tiles, and a tile's workers.

use tileplan::split::{Split, Tiles, Topology, WorkerShare, Workers};

use crate::pointer::{Twin, give, list_mut, output, write_plan};
use crate::split::tileplan_interval;
use crate::status::{Fault, status, tileplan_status};

/// One worker's channels. It is all zeros for an idle worker.
#[repr(C)]
pub struct tileplan_worker_share {
    pub count: usize,
    pub channel_offset: usize,
    /// `channel_offset * inner_size`.
    pub data_offset: usize,
}

unsafe impl Twin for tileplan_worker_share {
    type Rust = WorkerShare<usize>;
}

/// Writes each tile's channels, split over the devices and then over their tiles. If `group`
/// divides the channels, each group stays on one tile. `group_used` is then `group`, and else 1.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `group_used` and
/// `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiles(
    channels: usize,
    group: usize,
    tiles: usize,
    tiles_per_device: usize,
    group_used: *mut usize,
    table: *mut tileplan_interval,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let group_used = output!(group_used);
        let topology = Topology::from_tiles(tiles, tiles_per_device)?;
        let split = Tiles::new(channels, topology)?.group(group)?;
        let len = write_plan(&split, list_mut!(table, capacity))?;
        *group_used = split.group_used();
        Ok(len)
    })
}

/// Gives one entry of `tileplan_tiles`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `interval`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_tiles_part(
    channels: usize,
    group: usize,
    tiles: usize,
    tiles_per_device: usize,
    tile: usize,
    interval: *mut tileplan_interval,
) -> tileplan_status {
    status(|| {
        let topology = Topology::from_tiles(tiles, tiles_per_device)?;
        let split = Tiles::new(channels, topology)?.group(group)?;
        give(
            output!(interval),
            split.get(tile).ok_or(Fault::NotBelow("tile", tiles))?,
        )
    })
}

/// Writes each worker's share of `channels` channels of `inner_size` elements. The idle workers
/// come last.
///
/// Keeps no pointer. `table` may be null if empty. Each thread needs its own `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_workers(
    channels: usize,
    inner_size: usize,
    workers: usize,
    table: *mut tileplan_worker_share,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let split = Workers::new(channels, workers)?.inner_size(inner_size)?;
        write_plan(&split, list_mut!(table, capacity))
    })
}

/// Gives one entry of `tileplan_workers`, in constant time.
///
/// Keeps no pointer. Nothing may be null. Each thread needs its own `share`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_workers_part(
    channels: usize,
    inner_size: usize,
    workers: usize,
    worker: usize,
    share: *mut tileplan_worker_share,
) -> tileplan_status {
    status(|| {
        let split = Workers::new(channels, workers)?.inner_size(inner_size)?;
        let found = split
            .share(worker)
            .ok_or(Fault::NotBelow("worker", workers))?;
        let WorkerShare {
            count,
            channel_offset,
            data_offset,
        } = found;
        give(
            output!(share),
            tileplan_worker_share {
                count,
                channel_offset,
                data_offset,
            },
        )
    })
}
