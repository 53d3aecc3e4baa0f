use tileplan::split::{
    Balanced, Bottleneck, Chunk, Cyclic, Deal, Pack, Proportional, Spread, Stages, Tiles, Topology,
    Workers,
};
use tileplan::{Error, Plan, Word};

#[test]
fn closed_form_tables() -> Result<(), Error> {
    let topology = Topology::new(3, 5)?;
    pinned! {
        Balanced::new(100u32, 7)?.table_len() => 7,
        Balanced::new(100u64, 7)?.grain(64)?.table_len() => 7,
        Balanced::new(0u8, 300)?.table_len() => 300,
        Spread::new(100u32, 7)?.table_len() => 7,
        Spread::new(3u8, 300)?.table_len() => 300,
        Workers::new(100u32, 6)?.inner_size(288)?.table_len() => 6,
        Workers::new(2u8, 6)?.table_len() => 6,
        Tiles::new(96u32, topology)?.group(8)?.table_len() => 15,
        Tiles::new(7u8, topology)?.group(2)?.table_len() => 15,
        Deal::new(100u32, 7)?.table_len() => 7,
        Deal::new(42u32, 8)?.grain(4)?.min_per_part(6)?.table_len() => 8,
        Deal::new(42u32, 8)?.grain(4)?.without_idle_parts().table_len() => 6,
        Deal::new(0u8, 8)?.table_len() => 8,
        Chunk::new(9u32, 4)?.table_len() => 4,
        Chunk::from_max_size(60u8, 20)?.grain(8)?.table_len() => 4,
        Chunk::from_max_size(0u8, 20)?.table_len() => 0,
        Cyclic::new(100u32, 3)?.grain(8)?.get(0).unwrap().intervals()?.table_len() => 5,
    }
    Ok(())
}

#[test]
fn weighted_tables() -> Result<(), Error> {
    let weights = [5u32, 0, 8, 3, 3];
    pinned! {
        Proportional::new(100u32, &weights)?.table_len() => 5,
        Proportional::new(2u8, &weights)?.grain(4)?.table_len() => 5,
        Bottleneck::new(&weights, 3)?.table_len() => 3,
        Bottleneck::new(&weights, 9)?.table_len() => 9,
        Bottleneck::from_totals(&[0u64, 5, 6, 14], 2)?.table_len() => 2,
        Proportional::new(100u32, &weights)?.after(&weights)?.table_len() => 5,
        Stages::new(&weights, &[4u8, 1, 2])?.solve()?.table_len() => 3,
    }
    Ok(())
}

#[test]
fn packing() -> Result<(), Error> {
    let loads = [5u64, 0, 8, 3, 3];
    let packing = Pack::new(&loads, 2)?.solve([Word::ZERO; 20])?;
    pinned! {
        Pack::arena_bound(0, 7) => 0,
        Pack::arena_bound(1001, 7) => 2037,
        Pack::arena_bound(7, usize::MAX) => 49,
        Pack::arena_bound(usize::MAX, 1) => usize::MAX,
        Pack::new(&loads, 2)?.arena_len() => 20,
        Pack::new(&[1u8; 5], 9)?.arena_len() => 35,
        packing.table_len() => 5,
        packing.get(0).unwrap().table_len() => 2,
    }
    Ok(())
}
