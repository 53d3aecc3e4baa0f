//! Meshes, shardings and the best mesh. `shard_moves.rs` has resharding.

mod model;
mod support;

use model::shard::{Placement, Rule, best_first_block, first_block, placed_shape, points};
use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::prelude::*;
use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis, fused_len, fused_views};
use tileplan::split::{Balanced, Chunk};
use tileplan::{Error, Int, Quantity};

fn chunk<T: Int>(axis: usize, mesh_axis: usize) -> Cut<T> {
    Cut::chunk(TensorAxis(axis), MeshAxis(mesh_axis))
}

fn blocks<T: Int>(sharding: &Sharding<T, 4>) -> Vec<Ranges> {
    let blocks = sharding.iter();
    blocks
        .map(|block| ranges(block.intervals().iter().copied()))
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn both_lookups_match_the_model((shape, [placement]) in placed_shape()) {
        let sharding = placement.sharding::<u64>(&shape).unwrap().unwrap();
        let expected = placement.blocks(&shape);
        assert_eq!(blocks(&sharding), expected);
        assert!(sharding.iter().eq(entries(&sharding)));
        assert_eq!([sharding.get(expected.len()), sharding.get(usize::MAX)], [None; 2]);

        let mut holders = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (device, block) in expected.iter().enumerate() {
            let view = sharding.local_view(device).unwrap();
            for (index, point) in (0..).zip(points(block)) {
                let owners = sharding.owners(&point).unwrap();
                let local = point.iter().zip(block).map(|(at, side)| at - side.start);
                assert!(local.eq(owners.local_point().iter().copied()));
                assert_eq!((owners.local_index(), view.address(index).unwrap().offset), (index, index));
                holders.entry(point).or_default().push(device);
            }
        }
        assert_eq!(holders.len() as u64, shape.iter().product());
        for (point, devices) in holders {
            assert_eq!(devices.len(), sharding.replicas());
            assert_eq!(entries(&sharding.owners(&point).unwrap()), devices);
        }
    }

    #[test]
    fn the_best_mesh_is_the_best_of_all(
        axes in vec((prop_oneof![0..12u64, 0..3000u64], prop_oneof![Just(1), 1..40u64]), 0..=4),
        devices in 1..100usize,
    ) {
        let (shape, grains): (Vec<_>, Vec<_>) = axes.into_iter().unzip();
        let sharding = Sharding::<u64, 4>::on_best_mesh(&shape, &grains, devices).unwrap();
        let (parts, best) = (sharding.mesh().shape(), best_first_block(&shape, &grains, devices));
        assert!(sharding.len() <= devices);
        assert_eq!(first_block(&shape, &grains, parts), best);
        assert_eq!(u128::from(sharding.get(0).unwrap().elements()), best.0);
        assert!(best.0 == 0 || sharding.iter().all(|block| !block.is_empty()));
    }
}

#[test]
fn one_cut_gives_the_parts_of_the_split_of_that_name() {
    for len in (0..=20).chain(250..=255u8) {
        for (parts, grain) in (1..=9)
            .chain([254, 300])
            .flat_map(|parts| [1, 2, 7, 200].map(|grain| (parts, grain)))
        {
            let pieces = |cut: Cut<u8>| {
                let sharding = Sharding::<u8, 1>::new(
                    &[len],
                    Mesh::new(&[parts]).unwrap(),
                    &[cut.grain(grain)],
                )
                .unwrap();
                ranges(sharding.iter().map(|block| block.intervals()[0]))
            };
            let split = Chunk::new(len, parts).unwrap().grain(grain).unwrap();
            assert_eq!(pieces(chunk(0, 0)), ranges(split));
            let split = Balanced::new(len, parts).unwrap().grain(grain).unwrap();
            assert_eq!(
                pieces(Cut::balanced(TensorAxis(0), MeshAxis(0))),
                ranges(split)
            );
        }
    }
}

#[test]
fn nested_cuts_reach_the_end_of_a_type() {
    fn check<T: Int>() {
        let max = wide(T::max_value());
        for (outer, inner) in [(Rule::Chunk, Rule::Balanced), (Rule::Balanced, Rule::Chunk)] {
            for (mesh, grain) in [
                ([2, 3], 1),
                ([300, 2], 1),
                ([1, 7], max / 2 + 1),
                ([3, 2], max),
            ] {
                let cuts = vec![(0, 0, outer, grain), (1, 0, inner, 2)];
                let placement = Placement {
                    mesh: mesh.into(),
                    cuts,
                };
                let sharding = placement.sharding::<T>(&[max]).unwrap().unwrap();
                assert_eq!(blocks(&sharding), placement.blocks(&[max]));
                let last = [T::max_value() - T::one()];
                let owner = sharding.owners(&last).unwrap().get(0).unwrap();
                assert!(sharding.get(owner).unwrap().contains(&last));
            }
        }
    }
    for_each_int!(check(): u8, i8, u32, u64, i64);
}

#[test]
fn only_a_block_must_fit_the_type() {
    let (mesh, cuts) = (Mesh::new(&[17, 15]).unwrap(), [chunk(0, 0), chunk(1, 1)]);
    let sharding = Sharding::<u8, 2>::new(&[255, 255], mesh, &cuts).unwrap();
    assert_eq!(sharding.get(254).unwrap().elements(), 255);
    assert_eq!(sharding.owners(&[254, 254]).unwrap().local_index(), 254);
    assert_eq!(
        Sharding::<u8, 2>::new(&[255, 255], mesh, &cuts[..1]),
        Err(Error::Overflow(Quantity::Elements))
    );
}

#[test]
fn a_mesh_numbers_its_devices_in_row_major_order() {
    let mesh = Mesh::<4>::new(&[2, 1, 3]).unwrap();
    for (device, point) in points(&[0..2, 0..1, 0..3]).into_iter().enumerate() {
        let point: Vec<_> = point.into_iter().map(|at| at as usize).collect();
        assert_eq!(*mesh.coordinates(device).unwrap(), point);
        assert_eq!(mesh.device(&point), Some(device));
    }
    assert_eq!(
        [mesh.coordinates(6), mesh.coordinates(usize::MAX)],
        [None; 2]
    );
    for point in [&[0, 1, 0][..], &[0, 0], &[0, 0, 0, 0]] {
        assert_eq!(mesh.device(point), None);
    }
    const SINGLE: Result<Mesh<0>, Error> = Mesh::new(&[]);
    assert_eq!(SINGLE.unwrap().devices(), 1);
}

#[test]
fn a_point_outside_the_tensor_has_no_owners() {
    let sharding =
        Sharding::<i8, 3>::new(&[4, 5], Mesh::new(&[2]).unwrap(), &[chunk(0, 0)]).unwrap();
    for point in [&[4, 0][..], &[0, 5], &[-1, 0], &[0], &[0, 0, 0]] {
        assert!(sharding.owners(point).is_none(), "{point:?}");
    }
}

#[test]
fn the_search_is_quick_for_huge_shapes_and_meshes() {
    let best = |shape: &[u64], devices| Mesh::<4>::best_for(shape, &vec![1; shape.len()], devices);
    assert_eq!(best(&[u64::MAX], usize::MAX).unwrap().devices(), usize::MAX);
    assert_eq!(best(&[u64::MAX], 1).unwrap().devices(), 1);
    assert_eq!(
        best(&[1 << 15, 1 << 15], usize::MAX).unwrap().shape(),
        [1 << 15; 2]
    );
    assert_eq!(best(&[1 << 12; 4], 1 << 16).unwrap().shape(), [16; 4]);
    // Only the block's elements must fit `u64`.
    assert_eq!(best(&[1 << 36; 2], 1 << 10).unwrap().shape(), [32; 2]);
    assert_eq!(
        best(&[u64::MAX, u64::MAX, 0], 16).unwrap().shape(),
        [4, 4, 1]
    );
    assert_eq!(
        best(&[1 << 36; 2], 1 << 8),
        Err(Error::Overflow(Quantity::Elements))
    );
}

#[test]
fn fused_blocks_follow_each_other() {
    let mesh = Mesh::new(&[3]).unwrap();
    let rows = |len| Sharding::<u8, 2>::new(&[len, 10], mesh, &[chunk(0, 0)]).unwrap();
    let tensors = [rows(8), rows(2), rows(5)];
    for (device, offsets, len) in [(0, [0, 30, 40], 60), (2, [0, 20, 20], 30)] {
        let views = fused_views(&tensors, device).unwrap();
        assert_eq!(
            (views.map(|view| view.offset()), fused_len(&tensors, device)),
            (offsets, Ok(len))
        );
        for (view, tensor) in views.iter().zip(&tensors) {
            assert_eq!(view.at_offset(0), tensor.local_view(device));
        }
    }
    let absent = Error::NoSuchDevice {
        device: 3,
        devices: 3,
    };
    assert_eq!(
        (fused_views(&tensors, 3), fused_len(&tensors, 3)),
        (Err(absent), Err(absent))
    );
    assert_eq!(
        fused_len(&[rows(39); 2], 0),
        Err(Error::Overflow(Quantity::Address))
    );
}

#[test]
fn errors_name_the_axis_or_the_device() {
    let mesh = |shape: &[usize]| Mesh::<2>::new(shape);
    let shard =
        |shape: &[i32], cuts: &[Cut<i32>]| Sharding::<i32, 2, 2>::new(shape, mesh(&[2, 3])?, cuts);
    let best = |shape: &[i32], grains: &[i32], devices| Mesh::<2>::best_for(shape, grains, devices);
    for (error, message) in [
        (
            mesh(&[2, 0]).err(),
            "`mesh` must be at least 1 for mesh axis 1",
        ),
        (mesh(&[2, 2, 2]).err(), "`mesh` can have at most 2 entries"),
        (
            mesh(&[usize::MAX, 2]).err(),
            "the number of devices in the mesh does not fit `usize`",
        ),
        (
            shard(&[4, -1], &[]).err(),
            "`shape` must not be negative for axis 1",
        ),
        (
            shard(&[4, 4, 4], &[]).err(),
            "the shape needs a `MAX_RANK` of at least 3",
        ),
        (
            shard(&[4], &[chunk(1, 0)]).err(),
            "a shape of rank 1 has no axis 1",
        ),
        (
            shard(&[4], &[chunk(0, 2)]).err(),
            "a mesh of rank 2 has no axis 2",
        ),
        (
            shard(&[4, 4], &[chunk(0, 1), chunk(1, 1)]).err(),
            "mesh axis 1 can cut the tensor only once",
        ),
        (
            shard(&[4, 4], &[chunk(1, 0).grain(0)]).err(),
            "`grain` must be at least 1 for axis 1",
        ),
        (
            shard(&[4, 4], &[chunk(1, 0).grain(-8)]).err(),
            "`grain` must not be negative for axis 1",
        ),
        (
            shard(&[4], &[]).unwrap().local_view(6).err(),
            "there is no device 6: there are 6, numbered from 0",
        ),
        (
            best(&[4, 4, 4], &[1, 1, 1], 2).err(),
            "`mesh` can have at most 2 entries",
        ),
        (
            best(&[4, -4], &[1, 1], 2).err(),
            "`shape` must not be negative for axis 1",
        ),
        (best(&[4, 4], &[1], 2).err(), "`grains` must have length 2"),
        (
            best(&[4, 4], &[1, 0], 2).err(),
            "`grains` must be at least 1 for axis 1",
        ),
        (
            best(&[4, 4], &[1, 1], 0).err(),
            "`devices` must be at least 1",
        ),
    ] {
        assert_eq!(
            error.map(|error| error.to_string()).as_deref(),
            Some(message)
        );
    }
}
