//! Computed intervals give what the same elements give one by one in the model.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use tileplan::layout::{Block, Concat, View};
use tileplan::prelude::*;
use tileplan::regions::*;
use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
use tileplan::split::Cyclic;
use tileplan::{Argument, Error, Interval, Quantity, Word};

use crate::model::shard::{placed_shape, points};
use crate::model::tensor::{Address, regions};
use crate::model::views::{joint, pieces, recipe};
use crate::support::*;
use crate::{described, from_sorted, own_lists, unless_aliased};

fn singles(elements: impl IntoIterator<Item = u64>) -> Ranges {
    elements
        .into_iter()
        .map(|element| element..element + 1)
        .collect()
}

fn elements_of(block: &[Range<u64>], shape: &[u64]) -> Ranges {
    let number = |point: Vec<u64>| {
        point
            .iter()
            .zip(shape)
            .fold(0, |outer, (at, len)| outer * len + at)
    };
    singles(points(block).into_iter().map(number))
}

fn check_tile<'a>(
    layout: &'a impl Layout<u16>,
    addresses: &[Address],
    tile: impl TileElements<'a, u16> + Copy,
    elements: &Ranges,
) {
    let expected = regions(addresses, elements, true).unwrap();
    let planner = Regions::new(layout, tile)
        .unwrap()
        .aliases(Aliases::KeepLowest);
    let found = in_exact_arena(planner.arena_len(), |arena| {
        Ok(described(planner.solve(arena)?.list()))
    });
    assert_eq!(found.unwrap(), expected);

    let planner = Spans::new(layout, tile).unwrap();
    let found = in_exact_arena(planner.arena_len(), |arena| {
        let spans = planner.solve(arena)?;
        Ok(spans
            .iter()
            .map(|span| (crate::start(span), wide(span.len)))
            .collect::<Vec<_>>())
    });
    let span = |(start, intervals): (Address, Ranges)| (start, sizes(&intervals).iter().sum());
    let expected =
        regions(addresses, elements, false).map(|regions| regions.into_iter().map(span).collect());
    assert_eq!(unless_aliased(found), expected);
}

fn check_mapping(
    layout: &impl Layout<u16>,
    addresses: &[Address],
    mapping: &impl Mapping<u16>,
    tiles: &[Ranges],
) {
    let check = MappingCheck::new(mapping, layout.elements()).unwrap();
    assert_eq!(check.solve([Word::ZERO; 0]), Ok(()));

    let planner = RegionsByTile::new(layout, mapping).unwrap();
    let solve = |arena: &mut [Word]| {
        Ok(planner
            .solve(arena)?
            .iter()
            .map(described)
            .collect::<Vec<_>>())
    };
    let found = match planner.arena_len() {
        // The aliases of a broadcast take no words to name.
        0 => solve(&mut []),
        needed => in_exact_arena(needed, solve),
    };
    let expected = tiles.iter().map(|tile| regions(addresses, tile, false));
    assert_eq!(unless_aliased(found), expected.collect());

    // It serves as either argument, just as its stored elements do.
    let thirds: Vec<Ranges> = (0..3)
        .map(|first| singles((first..addresses.len() as u64).step_by(3)))
        .collect();
    let stored = own_lists::<u16>(&thirds);
    assert_eq!(
        cut(&stored[..], mapping),
        from_sorted::<u16>(&thirds, tiles)
    );
    assert_eq!(
        cut(mapping, &stored[..]),
        from_sorted::<u16>(tiles, &thirds)
    );
}

fn cut(
    regions: &(impl Mapping<u16> + ?Sized),
    mapping: &(impl Mapping<u16> + ?Sized),
) -> Result<Vec<Vec<Ranges>>, Error> {
    let planner = RegionsFromSorted::new(regions, mapping)?;
    in_exact_arena(planner.arena_len(), |arena| {
        Ok(planner.solve(arena)?.iter().map(region_ranges).collect())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..seeded() })]

    #[test]
    fn a_block_is_a_tile(recipe in recipe(), joint in joint(), margins in vec((0..6u64, 0..6u64), 5)) {
        fn check(layout: &impl Layout<u16>, array: &ndarray::ArrayD<Address>, margins: &[(u64, u64)]) {
            let shape: Vec<_> = array.shape().iter().map(|&len| len as u64).collect();
            // Most margins are 0, so that many axes are whole.
            let side = |(&len, &(before, after)): (&u64, &(u64, u64))| {
                let start = before.saturating_sub(3).min(len);
                start..len.saturating_sub(after.saturating_sub(3)).max(start)
            };
            let sides: Ranges = shape.iter().zip(margins).map(side).collect();
            let block = Block::<u16, 5>::new(intervals(&sides).unwrap()).unwrap();
            check_tile(layout, &array.iter().copied().collect::<Vec<_>>(), &block, &elements_of(&sides, &shape));
        }
        let (view, array) = recipe.build::<u16>();
        check(&view, &array, &margins);
        if let Some((views, axis, array)) = pieces(view, &array, &joint) {
            check(&Concat::new(&views, axis).unwrap(), &array, &margins);
        }
    }

    #[test]
    fn a_cyclic_split_is_a_mapping_and_its_parts_are_tiles(recipe in recipe(), parts in 1..5u64, grain in 1..7u64, first in 0..5u64) {
        let (view, array) = recipe.build::<u16>();
        let addresses: Vec<_> = array.iter().copied().collect();
        let cyclic = Cyclic::new(view.elements(), parts as usize).unwrap().grain(grain as u16).unwrap().first_part(first as usize);
        let of_part = |part| singles((0..addresses.len() as u64).filter(|item| (item / grain + first) % parts == part));
        let tiles: Vec<_> = (0..parts).map(of_part).collect();
        check_mapping(&view, &addresses, &cyclic, &tiles);
        for (part, tile) in cyclic.iter().zip(&tiles) {
            check_tile(&view, &addresses, &part, tile);
        }
    }

    #[test]
    fn a_sharding_is_a_mapping_unless_it_has_replicas((shape, [mut placement]) in placed_shape()) {
        let elements: u64 = shape.iter().product();
        let backwards = View::<u16, 1>::new(&[elements as u16]).unwrap().reverse(0).unwrap();
        let addresses: Vec<_> = (0..elements).rev().map(|offset| (0, offset)).collect();
        for mesh_axis in 0..placement.mesh.len() {
            if placement.mesh[mesh_axis] > 1 && placement.cuts.iter().all(|cut| cut.0 != mesh_axis) {
                let sharding = placement.sharding::<u16>(&shape).unwrap().unwrap();
                let errors = [
                    RegionsByTile::new(&backwards, &sharding).err(),
                    MappingCheck::new(&sharding, elements as u16).err(),
                    RegionsFromSorted::new(&[Interval::new(0, 1)], &sharding).err(),
                ];
                prop_assert_eq!(errors, [Some(Error::Replicated { mesh_axis }); 3]);
                placement.mesh[mesh_axis] = 1;
            }
        }
        let tiles: Vec<_> = placement.blocks(&shape).iter().map(|block| elements_of(block, &shape)).collect();
        check_mapping(&backwards, &addresses, &placement.sharding::<u16>(&shape).unwrap().unwrap(), &tiles);
    }
}

#[test]
fn whole_inner_axes_and_a_lone_part_are_one_interval() {
    let view = View::<u64, 3>::new(&[1 << 20; 3]).unwrap();
    let block = Block::<u64, 3>::new([5..1 << 19, 0..1 << 20, 0..1 << 20]).unwrap();
    let part = Cyclic::new(1 << 60, 1).unwrap().get(0).unwrap();
    let one_line = Regions::<u64>::arena_bound(1);
    assert!(Regions::new(&view, &block).unwrap().arena_len() <= one_line);
    assert!(Regions::new(&view, &part).unwrap().arena_len() <= one_line);
}

#[test]
fn bad_computed_intervals_are_refused_without_being_listed() {
    let view = View::<u64, 2>::new(&[1 << 50, 4]).unwrap();
    let of_block = |sides: &[Range<u64>]| {
        Regions::new(&view, &Block::<u64, 3>::new(sides.to_vec()).unwrap()).err()
    };
    let cyclic = Cyclic::new(view.elements(), 2).unwrap();
    let cuts = [Cut::chunk(TensorAxis(1), MeshAxis(0))];
    let columns =
        |shape: &[u64]| Sharding::<u64, 2>::new(shape, Mesh::new(&[2]).unwrap(), &cuts).unwrap();
    let too_many = Error::Overflow(Quantity::ArenaLen);
    let (argument, expected) = (Argument::Block, 2);
    for (found, expected) in [
        (of_block(&[0..1, 2..5]), Error::BlockOutside { axis: 1 }),
        (
            of_block(&[0..1, 0..1, 0..1]),
            Error::WrongLen { argument, expected },
        ),
        (of_block(&[0..1 << 50, 0..1]), too_many),
        (Spans::new(&view, &cyclic.get(1).unwrap()).err(), too_many),
        (RegionsByTile::new(&view, &cyclic).err(), too_many),
        (
            RegionsByTile::new(&view, &columns(view.shape())).err(),
            too_many,
        ),
        (
            MappingCheck::new(&columns(&[1 << 63, 2]), 0).err(),
            Error::Overflow(Quantity::Elements),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
    let check = MappingCheck::new(&cyclic, view.elements()).unwrap();
    assert_eq!(check.solve([Word::ZERO; 0]), Ok(()));
}

/// Each call leaves a type to be inferred from the one impl that can match.
#[test]
fn types_are_still_inferred() {
    let view = View::<_, 1>::new(&[4]).unwrap();
    let list = vec![Interval::new(0u8, 4)];
    assert!(Regions::new(&view, &list).is_ok() && Regions::new(&view, &[]).is_ok());
    assert!(Spans::new(&view, &[(0..4).into()]).is_ok() && Spans::new(&view, &Vec::new()).is_ok());
    assert!(Spans::new(&view, &list.iter().copied().collect::<Box<[_]>>()).is_ok());
    assert!(RegionsByTile::new(&view, &[Interval::new(0, 4)]).is_ok());
}
