use tileplan::shard::{Mesh, Reshard, Sharding};

use super::*;
use crate::model::shard::{Placement, Rule, elements, first_block};

/// `None` if `T` cannot hold the case. A block that is too large for it must be refused.
fn sharding<T: Int>(shape: &[u64], placement: &Placement) -> Option<Sharding<T, 4>> {
    let sharding = placement.sharding(shape)?;
    if T::from(elements(&placement.blocks(shape)[0])).is_none() {
        assert_eq!(sharding, Err(Error::Overflow(Quantity::Elements)));
        return None;
    }
    Some(sharding.unwrap())
}

vectors!(shards(shape: Vec<u64>, mesh: Vec<usize>, cuts: Vec<(usize, usize, Rule, u64)>, blocks: Vec<Vec<Pair>>) {
    let sharding = sharding::<T>(&shape, &Placement { mesh, cuts })?;
    let found = sharding.iter().map(|block| ranges(block.intervals().iter().copied()));
    assert_eq!(found.collect::<Vec<_>>(), blocks.iter().map(|block| to_ranges(block)).collect::<Vec<_>>());
});

vectors!(reshard(shape: Vec<u64>, old: Placement, new: Placement, moves_and_remote: (usize, u64)) {
    let (old, new) = (sharding::<T>(&shape, &old)?, sharding::<T>(&shape, &new)?);
    let reshard = Reshard::new(&old, &new).unwrap();
    let devices = 0..reshard.devices();
    for moves in [
        reshard.iter().collect::<Vec<_>>(),
        devices.clone().flat_map(|device| reshard.incoming(device).unwrap()).collect(),
        devices.flat_map(|device| reshard.outgoing(device).unwrap()).collect(),
    ] {
        let remote = moves.iter().filter(|step| !step.is_local());
        assert_eq!((moves.len(), remote.map(|step| wide(step.block.elements())).sum()), moves_and_remote);
    }
});

vectors!(mesh(shape: Vec<u64>, grains: Vec<u64>, devices: usize, block_and_sides: Pair) {
    let mesh: Mesh = Mesh::best_for::<T>(&narrow_all(&shape)?, &narrow_all(&grains)?, devices).unwrap();
    assert!(mesh.devices() <= devices && mesh.rank() == shape.len());
    assert_eq!(first_block(&shape, &grains, mesh.shape()), (block_and_sides.0.into(), block_and_sides.1.into()));
});
