use tileplan::layout::{Block, View};
use tileplan::regions::{
    Aliases, MappingCheck, Regions, RegionsByTile, RegionsFromSorted, Spans, max_lines,
};
use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
use tileplan::split::{Balanced, Cyclic};
use tileplan::{Error, Int, Interval, Plan, Word};

/// 96 elements in 12 lines.
fn heads<T: Int>() -> Result<View<T, 3>, Error> {
    View::new(&[4, 3, 8].map(|len| T::from(len).unwrap()))?.permute(&[1, 0, 2])
}

/// Single elements that adjoin. They are one line, so checking them takes the most room.
fn singles(elements: u32) -> Vec<Interval<u32>> {
    (0..elements).map(|at| Interval::new(at, at + 1)).collect()
}

#[test]
fn arena_bounds() {
    pinned! {
        max_lines(0, 8) => 0,
        max_lines(1, 8) => 1,
        max_lines(9, 8) => 2,
        max_lines(10, 8) => 3,
        max_lines(1001, 1) => 1001,
        Regions::<u8>::arena_bound(0) => 4,
        Regions::<u32>::arena_bound(1001) => 9013,
        Regions::<u64>::arena_bound(1001) => 18_026,
        Regions::<u32>::arena_bound(usize::MAX) => usize::MAX,
        Spans::<u8>::arena_bound(0) => 4,
        Spans::<u32>::arena_bound(1001) => 9013,
        Spans::<u64>::arena_bound(1001) => 18_026,
        RegionsByTile::<u8>::arena_bound(1, 0) => 4,
        RegionsByTile::<u32>::arena_bound(7, 1001) => 9037,
        RegionsByTile::<u64>::arena_bound(7, 1001) => 18_074,
        RegionsFromSorted::<u8>::arena_bound(1, 0) => 6,
        RegionsFromSorted::<u32>::arena_bound(7, 1001) => 8038,
        RegionsFromSorted::<u64>::arena_bound(7, 1001) => 14_072,
        MappingCheck::<u8>::arena_bound(1) => 3,
        MappingCheck::<u32>::arena_bound(1001) => 4503,
        MappingCheck::<u64>::arena_bound(1001) => 9006,
    }
}

#[test]
fn arenas_for_one_tile() -> Result<(), Error> {
    let (narrow, wide, flat) = (heads::<u32>()?, heads::<u64>()?, View::<_, 1>::new(&[101])?);
    let singles = singles(101);
    pinned! {
        Regions::new(&narrow, 5..5)?.arena_len() => 4,
        Regions::new(&narrow, 5..90)?.arena_len() => 112,
        Regions::new(&wide, 5..90)?.arena_len() => 224,
        Regions::new(&narrow, 5..90)?.aliases(Aliases::KeepLowest).arena_len() => 172,
        Regions::new(&flat, &singles[..])?.arena_len() => 453,
        Spans::new(&narrow, 0..96)?.arena_len() => 13,
        Spans::new(&narrow, 5..90)?.arena_len() => 112,
        Spans::new(&wide, 5..90)?.arena_len() => 224,
        Spans::new(&narrow, 5..90)?.aliases(Aliases::KeepLowest).arena_len() => 112,
        Spans::new(&flat, &singles[..])?.arena_len() => 453,
    }
    Ok(())
}

#[test]
fn arenas_for_a_mapping() -> Result<(), Error> {
    let (view, flat) = (heads::<u32>()?, View::<_, 1>::new(&[101])?);
    let (tiles, wide_tiles) = (Balanced::new(96u32, 7)?, Balanced::new(96u64, 7)?);
    let (sorted, wide_sorted) = (Balanced::new(96u32, 13)?, Balanced::new(96u64, 13)?);
    let (singles, whole) = (singles(101), [Interval::new(0, 101)]);
    let singles = [&singles[..]];
    pinned! {
        RegionsByTile::new(&view, &tiles)?.arena_len() => 125,
        RegionsByTile::new(&heads::<u64>()?, &wide_tiles)?.arena_len() => 250,
        RegionsByTile::new(&view, &tiles)?.aliases(Aliases::KeepLowest).arena_len() => 210,
        RegionsByTile::new(&flat, &singles)?.arena_len() => 453,
        RegionsFromSorted::new(&sorted, &tiles)?.arena_len() => 125,
        RegionsFromSorted::new(&wide_sorted, &wide_tiles)?.arena_len() => 234,
        RegionsFromSorted::new(&singles, &whole)?.arena_len() => 453,
        RegionsFromSorted::new(&whole, &singles)?.arena_len() => 817,
        MappingCheck::new(&tiles, 96)?.arena_len() => 30,
        MappingCheck::new(&wide_tiles, 96)?.arena_len() => 60,
        MappingCheck::new(&singles, 101)?.arena_len() => 453,
    }
    Ok(())
}

#[test]
fn arenas_for_computed_intervals() -> Result<(), Error> {
    let (view, block) = (heads::<u32>()?, Block::<u32, 3>::new([1..3, 0..4, 2..5])?);
    let cyclic = Cyclic::new(96u32, 3)?.grain(5)?;
    let cuts = [Cut::chunk(TensorAxis(2), MeshAxis(0))];
    let sharding = Sharding::<u32, 3>::new(view.shape(), Mesh::new(&[2])?, &cuts)?;
    pinned! {
        Regions::new(&view, &block)?.arena_len() => 76,
        Spans::new(&view, &cyclic.get(0).unwrap())?.arena_len() => 103,
        RegionsByTile::new(&view, &cyclic)?.arena_len() => 201,
        RegionsByTile::new(&view, &sharding)?.arena_len() => 176,
        RegionsFromSorted::new(&cyclic, &sharding)?.arena_len() => 262,
        MappingCheck::new(&cyclic, 96)?.arena_len() => 0,
        MappingCheck::new(&sharding, 96)?.arena_len() => 0,
    }
    Ok(())
}

#[test]
fn tables() -> Result<(), Error> {
    let (view, arena) = (heads::<u32>()?, [Word::ZERO; 256]);
    let regions = Regions::new(&view, 5..60)?.solve(arena)?;
    let spans = Spans::new(&view, 5..60)?.solve(arena)?;
    pinned! {
        regions.get(0).unwrap().table_len() => 2,
        regions.get(3).unwrap().table_len() => 2,
        regions.list().spans()?.table_len() => 4,
        spans.table_len() => 4,
        spans.list().table_len() => 4,
    }
    Ok(())
}
