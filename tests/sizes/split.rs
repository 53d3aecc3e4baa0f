use tileplan::split::{Balanced, Bottleneck, Deal, Proportional, Spread, Tiles, Topology, Workers};
use tileplan::{Error, Plan};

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
    }
    Ok(())
}
