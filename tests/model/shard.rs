//! Shardings as tables, made by dealing out grains, and reshards by comparing every pair of blocks.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use serde::Deserialize;
use tileplan::shard::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
use tileplan::{Error, Int};

pub type Sides = Vec<Range<u64>>;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    Chunk,
    Balanced,
}

/// A mesh, and cuts as mesh axis, tensor axis, rule and grain.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    pub mesh: Vec<usize>,
    pub cuts: Vec<(usize, usize, Rule, u64)>,
}

impl Placement {
    /// The library's version, or `None` if `T` cannot hold an argument.
    pub fn sharding<T: Int>(&self, shape: &[u64]) -> Option<Result<Sharding<T, 4>, Error>> {
        let shape: Vec<T> = shape
            .iter()
            .map(|&len| T::from(len))
            .collect::<Option<_>>()?;
        let cuts = self.cuts.iter().map(|&(mesh_axis, axis, rule, grain)| {
            let cut = match rule {
                Rule::Chunk => Cut::chunk(TensorAxis(axis), MeshAxis(mesh_axis)),
                Rule::Balanced => Cut::balanced(TensorAxis(axis), MeshAxis(mesh_axis)),
            };
            Some(cut.grain(T::from(grain)?))
        });
        let cuts: Vec<_> = cuts.collect::<Option<_>>()?;
        Some(Mesh::new(&self.mesh).and_then(|mesh| Sharding::new(&shape, mesh, &cuts)))
    }

    /// Each device's block.
    pub fn blocks(&self, shape: &[u64]) -> Vec<Sides> {
        let mesh: Sides = self.mesh.iter().map(|&len| 0..len as u64).collect();
        let block = |device: Vec<u64>| {
            let mut sides: Sides = shape.iter().map(|&len| 0..len).collect();
            for &(mesh_axis, axis, rule, grain) in &self.cuts {
                let pieces = pieces(sides[axis].clone(), self.mesh[mesh_axis], rule, grain);
                sides[axis] = pieces[device[mesh_axis] as usize].clone();
            }
            sides
        };
        points(&mesh).into_iter().map(block).collect()
    }
}

fn pieces(whole: Range<u64>, parts: usize, rule: Rule, grain: u64) -> Sides {
    let (grains, parts) = ((whole.end - whole.start).div_ceil(grain), parts as u64);
    let mut position = whole.start;
    let piece = |part| {
        let taken = match rule {
            Rule::Chunk => grains.div_ceil(parts),
            Rule::Balanced => grains / parts + u64::from(part < grains % parts),
        };
        let end = position.saturating_add(taken.saturating_mul(grain));
        std::mem::replace(&mut position, end.min(whole.end))..position
    };
    (0..parts).map(piece).collect()
}

/// The coordinates of every element, in row-major order.
pub fn points(sides: &[Range<u64>]) -> Vec<Vec<u64>> {
    sides.iter().fold(vec![vec![]], |points, side| {
        let extend = |point: Vec<u64>| side.clone().map(move |at| [&point[..], &[at]].concat());
        points.into_iter().flat_map(extend).collect()
    })
}

pub fn elements(sides: &[Range<u64>]) -> u128 {
    let lens = sides.iter().map(|side| side.end.saturating_sub(side.start));
    lens.map(u128::from).product()
}

/// Each move as its receiver, its block and the devices that could send it, in the promised order.
pub fn moves(old: &[Sides], new: &[Sides]) -> Vec<(usize, Sides, Vec<usize>)> {
    let mut moves = Vec::new();
    for (receiver, wanted) in new.iter().enumerate() {
        for (device, held) in old.iter().enumerate() {
            let overlap =
                |(a, b): (&Range<u64>, &Range<u64>)| a.start.max(b.start)..a.end.min(b.end);
            let shared: Sides = wanted.iter().zip(held).map(overlap).collect();
            if elements(&shared) > 0 && !old[..device].contains(held) {
                let holders = (0..old.len()).filter(|&other| old[other] == *held);
                moves.push((receiver, shared, holders.collect()));
            }
        }
    }
    let corner = |sides: &Sides| sides.iter().map(|side| side.start).collect::<Vec<_>>();
    moves.sort_by_key(|(receiver, shared, _)| (corner(&new[*receiver]), *receiver, corner(shared)));
    moves
}

/// The elements and the sum of sides of the first block, when each axis is chunked into `parts`.
pub fn first_block(shape: &[u64], grains: &[u64], parts: &[usize]) -> (u128, u128) {
    let side = |axis: usize| {
        let taken = shape[axis]
            .div_ceil(grains[axis])
            .div_ceil(parts[axis] as u64);
        u128::from(taken.saturating_mul(grains[axis]).min(shape[axis]))
    };
    let sides = (0..shape.len()).map(side);
    (sides.clone().product(), sides.sum())
}

/// The least [`first_block`] of all meshes.
pub fn best_first_block(shape: &[u64], grains: &[u64], devices: usize) -> (u128, u128) {
    let mut meshes = vec![vec![]];
    for _ in shape {
        let extend = |mesh: Vec<usize>| {
            let most = devices / mesh.iter().product::<usize>();
            (1..=most).map(move |parts| [&mesh[..], &[parts]].concat())
        };
        meshes = meshes.into_iter().flat_map(extend).collect();
    }
    let blocks = meshes.iter().map(|mesh| first_block(shape, grains, mesh));
    blocks.min().unwrap()
}

/// A small shape, and `N` ways to place it. Empty shards, replicas and nested cuts are all common.
pub fn placed_shape<const N: usize>() -> impl Strategy<Value = (Vec<u64>, [Placement; N])> {
    let len = |most: u64| prop_oneof![1 => Just(0), 30 => 1..=most];
    let shapes = prop_oneof![
        1 => Just(vec![]),
        6 => vec(len(70), 1),
        10 => vec(len(14), 2),
        5 => vec(len(5), 3..=4),
    ];
    shapes.prop_flat_map(|shape| {
        let placements = proptest::array::uniform(placement(shape.len()));
        (Just(shape), placements)
    })
}

fn placement(rank: usize) -> impl Strategy<Value = Placement> + Clone {
    let rule = prop_oneof![Just(Rule::Chunk), Just(Rule::Balanced)];
    // The mesh axis replicates when the tensor axis is `rank`. The last number orders the cuts.
    let mesh_axis = (
        1..=4usize,
        0..=rank,
        rule,
        prop_oneof![Just(1), 1..5u64],
        0..100,
    );
    vec(mesh_axis, 0..=3).prop_map(move |axes| {
        let mut cutting: Vec<_> = (0..axes.len()).filter(|&at| axes[at].1 < rank).collect();
        cutting.sort_by_key(|&at| axes[at].4);
        let cut = |at: usize| (at, axes[at].1, axes[at].2, axes[at].3);
        Placement {
            mesh: axes.iter().map(|axis| axis.0).collect(),
            cuts: cutting.into_iter().map(cut).collect(),
        }
    })
}
