use tileplan::placement::{Buffer, FirstFit, Placement, PlacementCheck};
use tileplan::{Error, Plan, Word};

#[test]
fn arena_bounds() {
    pinned! {
        FirstFit::arena_bound(0) => 0,
        FirstFit::arena_bound(32) => 608,
        FirstFit::arena_bound(1001) => 19_017,
        FirstFit::arena_bound(usize::MAX) => usize::MAX,
        Placement::arena_bound(0) => 192,
        Placement::arena_bound(32) => 1920,
        Placement::arena_bound(1001) => 54_246,
        Placement::arena_bound(usize::MAX) => usize::MAX,
        PlacementCheck::arena_bound(0) => 0,
        PlacementCheck::arena_bound(1001) => 16_014,
        PlacementCheck::arena_bound(usize::MAX) => usize::MAX,
    }
}

#[test]
fn arenas() -> Result<(), Error> {
    let (narrow, wide) = ([Buffer::new(1u8, 0..1); 7], [Buffer::new(1u64, 0..1); 7]);
    pinned! {
        FirstFit::new(&narrow)?.arena_len() => 131,
        FirstFit::new(&wide)?.arena_len() => 131,
        Placement::new(&narrow)?.arena_len() => 570,
        Placement::new(&wide)?.effort(u64::MAX).arena_len() => 570,
        Placement::new(&wide)?.effort(0).arena_len() => 131,
        PlacementCheck::new(&narrow, &[0; 7])?.arena_len() => 110,
        PlacementCheck::new(&wide, &[0; 7])?.arena_len() => 110,
    }
    Ok(())
}

#[test]
fn tables() -> Result<(), Error> {
    let placed = FirstFit::new(&[Buffer::new(1u32, 0..1); 7])?.solve([Word::ZERO; 131])?;
    pinned! {
        placed.table_len() => 7,
        placed.offsets().table_len() => 7,
    }
    Ok(())
}
