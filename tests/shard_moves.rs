//! Resharding, against a model and on real arrays.

mod model;
mod support;

use std::collections::VecDeque;

use model::shard::{moves, placed_shape, points};
use proptest::prelude::*;
use support::*;
use tileplan::Error;
use tileplan::layout::{Block, View};
use tileplan::prelude::*;
use tileplan::shard::{
    Cut, Mesh, MeshAxis, Move, Reshard, Sharding, TensorAxis, fused_len, fused_views,
};
use tileplan::transfer::{Engine, Transfers};

fn sides(block: &Block<u32, 4>) -> Ranges {
    ranges(block.intervals().iter().copied())
}

fn offsets(view: View<u32, 4>) -> impl Iterator<Item = usize> {
    (0..view.elements()).map(move |element| view.address(element).unwrap().offset as usize)
}

/// Chunks at grain 1, each as a tensor axis and a mesh axis.
fn chunked(shape: &[u32], mesh: &[usize], cuts: &[(usize, usize)]) -> Sharding<u32, 4> {
    let cut = |&(axis, mesh_axis)| Cut::chunk(TensorAxis(axis), MeshAxis(mesh_axis));
    let cuts: Vec<_> = cuts.iter().map(cut).collect();
    Sharding::new(shape, Mesh::new(mesh).unwrap(), &cuts).unwrap()
}

/// How many moves each device sends to others.
fn loads(old: &Sharding<u32, 4>, new: &Sharding<u32, 4>) -> Vec<usize> {
    let reshard = Reshard::new(old, new).unwrap();
    let load = |device| {
        reshard
            .outgoing(device)
            .unwrap()
            .filter(|step| !step.is_local())
            .count()
    };
    (0..old.len()).map(load).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_moves_are_the_models((shape, placements) in placed_shape::<2>()) {
        let [old, new] = placements.each_ref().map(|it| it.sharding::<u32>(&shape).unwrap().unwrap());
        let found = entries(&Reshard::new(&old, &new).unwrap().iter());
        let expected = moves(&placements[0].blocks(&shape), &placements[1].blocks(&shape));
        assert_eq!(found.len(), expected.len());
        for (step, (receiver, shared, holders)) in found.iter().zip(expected) {
            assert_eq!((step.receiver, sides(&step.block)), (receiver, shared));
            assert!(holders.contains(&step.sender));
            assert_eq!(step.is_local(), holders.contains(&receiver));
            assert_eq!(step.block.relative_to(&old.get(step.sender).unwrap()), Ok(step.source));
            assert_eq!(step.block.relative_to(&new.get(receiver).unwrap()), Ok(step.destination));
        }
    }

    #[test]
    fn outgoing_moves_are_the_others_incoming_ones((shape, placements) in placed_shape::<2>()) {
        let [old, new] = placements.map(|it| it.sharding::<u32>(&shape).unwrap().unwrap());
        let reshard = Reshard::new(&old, &new).unwrap();
        let all: Vec<_> = reshard.into_iter().collect();
        for device in 0..reshard.devices() {
            let those = |keep: &dyn Fn(&Move<u32, 4>) -> bool| all.iter().copied().filter(keep).collect::<Vec<_>>();
            assert_eq!(entries(&reshard.incoming(device).unwrap()), those(&|step| step.receiver == device));
            assert_eq!(entries(&reshard.outgoing(device).unwrap()), those(&|step| step.sender == device));
            assert_eq!(
                entries(&reshard.involving(device).unwrap()),
                those(&|step| step.sender == device || step.receiver == device)
            );
        }
    }

    /// Each element holds its own coordinates. A move happens only while both ends wait on it.
    #[test]
    fn blocking_devices_reshard_real_arrays((shape, placements) in placed_shape::<2>()) {
        let [before, expected] = placements.each_ref().map(|placement| {
            placement.blocks(&shape).iter().map(|block| points(block)).collect::<Vec<_>>()
        });
        let mut after: Vec<_> = expected.iter().map(|block| vec![None; block.len()]).collect();
        let [old, new] = placements.map(|it| it.sharding::<u32>(&shape).unwrap().unwrap());
        let reshard = Reshard::new(&old, &new).unwrap();
        let programs = (0..reshard.devices()).map(|device| reshard.involving(device).unwrap().collect());
        let mut programs: Vec<VecDeque<_>> = programs.collect();

        while programs.iter().any(|program| !program.is_empty()) {
            let mut waiting = programs.iter().rev().filter_map(VecDeque::front);
            let step = *waiting
                .find(|&step| [step.sender, step.receiver].iter().all(|&end| programs[end].front() == Some(step)))
                .expect("deadlock");
            let from = old.local_view(step.sender).unwrap().block(&step.source).unwrap();
            let to = new.local_view(step.receiver).unwrap().block(&step.destination).unwrap();
            assert_eq!(from.shape(), to.shape());
            for (from, to) in offsets(from).zip(offsets(to)) {
                assert_eq!(after[step.receiver][to].replace(before[step.sender][from].clone()), None);
            }
            programs[step.sender].pop_front();
            if !step.is_local() {
                programs[step.receiver].pop_front();
            }
        }
        for (after, expected) in after.into_iter().zip(expected) {
            assert_eq!(after.into_iter().collect::<Option<_>>(), Some(expected));
        }
    }

    #[test]
    fn replicas_take_a_blocks_receivers_in_turn((shape, placements) in placed_shape::<2>()) {
        let [old, new] = placements.map(|it| it.sharding::<u32>(&shape).unwrap().unwrap());
        // An empty block between two others uses up a turn.
        if new.iter().all(|block| !block.is_empty()) {
            for (held, load) in old.iter().zip(loads(&old, &new)) {
                let receivers = new.iter().filter(|block| !block.intersection(&held).unwrap().is_empty());
                assert!(load <= receivers.count().div_ceil(old.replicas()));
            }
        }
    }
}

#[test]
fn the_load_is_spread_when_all_of_a_blocks_receivers_are_even() {
    // Block 0 goes to devices 0, 2, 4 and so on, which `receiver % replicas` would give to one sender.
    let old = chunked(&[64], &[2, 2], &[(0, 1)]);
    let new = chunked(&[64], &[16, 2], &[(0, 1), (0, 0)]);
    assert_eq!(loads(&old, &new), [7; 4]);
    // The same, where the odd devices get nothing.
    let new = chunked(&[16], &[16, 2], &[(0, 0), (0, 1)]);
    assert_eq!(loads(&chunked(&[16], &[2], &[]), &new), [7, 8]);
}

#[test]
fn a_device_pays_only_for_the_blocks_that_meet_its_own() {
    let rows = |devices| chunked(&[1 << 31, 1], &[devices], &[(0, 0)]);
    let (old, new) = (rows(1 << 29), rows(1 << 30));
    let reshard = Reshard::new(&old, &new).unwrap();
    let pairs = reshard
        .involving(1001)
        .unwrap()
        .map(|step| (step.sender, step.receiver));
    assert!(pairs.eq([(500, 1001), (1001, 2002), (1001, 2003)]));

    let mostly_idle = chunked(&[3], &[1 << 15, 1 << 15], &[(0, 0), (0, 1)]);
    let whole = chunked(&[3], &[], &[]);
    for (old, new) in [(&whole, &mostly_idle), (&mostly_idle, &whole)] {
        let reshard = Reshard::new(old, new).unwrap();
        assert_eq!(
            (
                reshard.iter().count(),
                reshard.involving(0).unwrap().count()
            ),
            (3, 3)
        );
    }
}

#[test]
fn transfers_reshard_a_fused_weight_with_grouped_heads() {
    const HEAD: u32 = 128;
    const WIDTH: u32 = 6;
    let qkv = |mesh: [usize; 2]| {
        let rows = |mesh_axis, grain| Cut::chunk(TensorAxis(0), MeshAxis(mesh_axis)).grain(grain);
        let mesh = Mesh::new(&mesh).unwrap();
        let q = Sharding::<u32, 2>::new(
            &[32 * HEAD, WIDTH],
            mesh,
            &[rows(0, 4 * HEAD), rows(1, HEAD)],
        );
        let kv = Sharding::new(&[8 * HEAD, WIDTH], mesh, &[rows(0, HEAD)]);
        [q, kv, kv].map(Result::unwrap)
    };
    // Each element is its number in the whole weight, whose heads are 32 of Q, 8 of K and 8 of V.
    let contents = |[ways, copies]: [usize; 2], device: usize| -> Vec<u32> {
        let per_way = 8usize.div_ceil(ways);
        let groups = device / copies * per_way..((device / copies + 1) * per_way).min(8);
        let queries = 4 * groups.len() / copies;
        let first_query = 4 * groups.start + device % copies * queries;
        let heads = (first_query..first_query + queries)
            .chain(groups.clone().map(|group| 32 + group))
            .chain(groups.map(|group| 40 + group));
        heads
            .flat_map(|head| head as u32 * HEAD * WIDTH..(head as u32 + 1) * HEAD * WIDTH)
            .collect()
    };
    for (from, to) in [([4, 1], [8, 2]), ([8, 2], [3, 1]), ([1, 1], [8, 4])] {
        let (old, new) = (qkv(from), qkv(to));
        for device in 0..new[0].len() {
            let mut memory = vec![u32::MAX; fused_len(&new, device).unwrap() as usize];
            for tensor in 0..3 {
                for step in Reshard::new(&old[tensor], &new[tensor])
                    .unwrap()
                    .incoming(device)
                    .unwrap()
                {
                    let source = fused_views(&old, step.sender).unwrap()[tensor]
                        .block(&step.source)
                        .unwrap();
                    let destination = fused_views(&new, device).unwrap()[tensor]
                        .block(&step.destination)
                        .unwrap();
                    for descriptor in
                        Transfers::new(&source, &destination, 4, &Engine::BCM2835).unwrap()
                    {
                        descriptor
                            .copy(&contents(from, step.sender), &mut memory)
                            .unwrap();
                    }
                }
            }
            assert_eq!(memory, contents(to, device));
        }
    }
}

#[test]
fn moves_reach_the_end_of_a_type() {
    let (cuts, max) = ([Cut::balanced(TensorAxis(0), MeshAxis(0))], u64::MAX);
    let [old, new] = [2, 3].map(|devices| {
        Sharding::<u64, 1>::new(&[max], Mesh::new(&[devices]).unwrap(), &cuts).unwrap()
    });
    let blocks = Reshard::new(&old, &new)
        .unwrap()
        .iter()
        .map(|step| step.block.intervals()[0]);
    assert!(blocks.eq([
        0..max / 3,
        max / 3..1 << 63,
        1 << 63..max / 3 * 2,
        max / 3 * 2..max
    ]));
}

#[test]
fn errors_name_the_axis_or_the_device() {
    let whole = |shape: &[u32], devices| chunked(shape, &[devices], &[]);
    for (other, axis) in [(&[4, 6][..], 1), (&[3, 5], 0), (&[4], 1), (&[4, 5, 1], 2)] {
        let (one, other) = (whole(&[4, 5], 2), whole(other, 2));
        assert_eq!(Reshard::new(&one, &other), Err(Error::AxisDiffers { axis }));
        assert_eq!(Reshard::new(&other, &one), Err(Error::AxisDiffers { axis }));
    }
    let (old, new) = (whole(&[4], 2), whole(&[4], 3));
    let reshard = Reshard::new(&old, &new).unwrap();
    assert_eq!(
        [
            reshard.incoming(3).err(),
            reshard.outgoing(3).err(),
            reshard.involving(3).err()
        ],
        [Some(Error::NoSuchDevice {
            device: 3,
            devices: 3
        }); 3]
    );
}
