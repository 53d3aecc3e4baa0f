//! Shardings: lookups beside the formula, lists of moves, and the search for a mesh.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use tileplan::Interval;
use tileplan::shard::{Cut, Mesh, MeshAxis, Move, Reshard, Sharding, TensorAxis};

use crate::inputs::time;

type Matrix = Sharding<u32, 2>;

const ROWS: TensorAxis = TensorAxis(0);
const COLUMNS: TensorAxis = TensorAxis(1);

pub fn cases(criterion: &mut Criterion) {
    for scale in [1, 10] {
        blocks(criterion, scale);
        all_moves(criterion, scale);
        one_devices_moves(criterion, scale);
        best_mesh(criterion, scale);
    }
}

fn matrix(shape: [u32; 2], mesh: &[usize], cuts: &[Cut<u32>]) -> Matrix {
    let sharding = Mesh::new(mesh).and_then(|mesh| Sharding::new(&shape, mesh, cuts));
    sharding.expect("the input is valid")
}

fn chunk(axis: TensorAxis, mesh_axis: usize) -> Cut<u32> {
    Cut::chunk(axis, MeshAxis(mesh_axis))
}

#[inline(always)]
fn piece(whole: Interval<u32>, size: u32, part: u32) -> Interval<u32> {
    let start = (whole.start + part * size).min(whole.end);
    Interval::new(start, (start + size).min(whole.end))
}

/// Times the block of every device, from the sharding and from a formula for that one layout.
fn beside_formula<Figures>(
    criterion: &mut Criterion,
    id: &str,
    sharding: &Matrix,
    figures: Figures,
    formula: impl Fn(&Figures, u32) -> [Interval<u32>; 2],
) {
    let devices = sharding.len();
    for (device, block) in (0..).zip(sharding) {
        assert_eq!(
            block.intervals(),
            formula(&figures, device),
            "{id}: both must do one job"
        );
    }
    let mut group = criterion.benchmark_group(format!("shard/{id}/{devices}"));
    group.throughput(Throughput::Elements(devices as u64));
    group.bench_function("formula", |bencher| {
        bencher.iter(|| {
            for device in 0..devices as u32 {
                black_box(&formula(black_box(&figures), device));
            }
        });
    });
    group.bench_function("sharding", |bencher| {
        bencher.iter(|| {
            for device in 0..devices {
                black_box(&black_box(sharding).get(device));
            }
        });
    });
}

fn blocks(criterion: &mut Criterion, scale: u32) {
    let (shape, mesh) = ([14_336 * scale, 4096], [32 * scale, 32]);
    let grid = matrix(
        shape,
        &mesh.map(|len| len as usize),
        &[chunk(ROWS, 0), chunk(COLUMNS, 1)],
    );
    beside_formula(
        criterion,
        "block",
        &grid,
        (shape, mesh),
        |&(shape, mesh), device| {
            let parts = [device / mesh[1], device % mesh[1]];
            [0, 1].map(|axis| {
                piece(
                    (0..shape[axis]).into(),
                    shape[axis].div_ceil(mesh[axis]),
                    parts[axis],
                )
            })
        },
    );

    let sizes = [0, 1].map(|axis| shape[axis].div_ceil(mesh[axis]));
    beside_formula(
        criterion,
        "block_sizes_known",
        &grid,
        (shape, sizes, mesh[1]),
        |&(shape, sizes, columns), device| {
            let parts = [device / columns, device % columns];
            [0, 1].map(|axis| piece((0..shape[axis]).into(), sizes[axis], parts[axis]))
        },
    );

    // Rows in grains over the inner mesh axis, and each piece again over the outer one.
    let (shape, mesh) = ([128_257 * scale, 4096], [31 * scale, 33]);
    let cuts = [Cut::balanced(ROWS, MeshAxis(1)).grain(128), chunk(ROWS, 0)];
    let nested = matrix(shape, &mesh.map(|len| len as usize), &cuts);
    let figures = (shape, mesh, 128);
    beside_formula(
        criterion,
        "block_irregular",
        &nested,
        figures,
        |&(shape, mesh, grain), device| {
            let (outer, inner, grains) =
                (device / mesh[1], device % mesh[1], shape[0].div_ceil(grain));
            let start = |part: u32| {
                ((grains / mesh[1] * part + part.min(grains % mesh[1])) * grain).min(shape[0])
            };
            let rows = Interval::new(start(inner), start(inner + 1));
            [
                piece(rows, rows.len().div_ceil(mesh[0]), outer),
                (0..shape[1]).into(),
            ]
        },
    );
    time(criterion, &format!("shard/new/{}", nested.len()), || {
        let mesh = Mesh::new(black_box(nested.mesh().shape()))?;
        black_box(&Matrix::new(black_box(&shape), mesh, black_box(&cuts))?);
        Ok(())
    });
}

fn consume(moves: impl Iterator<Item = Move<u32, 2>>) {
    for step in moves {
        black_box(&step);
    }
}

/// Times the lists of 32 devices spread over the mesh. The throughput is in moves.
fn time_moves(criterion: &mut Criterion, id: &str, old: &Matrix, new: &Matrix) {
    let reshard = Reshard::new(old, new).expect("the shapes are equal");
    let devices = (0..32).map(|sample| sample * (reshard.devices() - 1) / 31);
    let incoming = |device| {
        black_box(&reshard)
            .incoming(device)
            .expect("the device exists")
    };
    let outgoing = |device| {
        black_box(&reshard)
            .outgoing(device)
            .expect("the device exists")
    };

    let mut group = criterion.benchmark_group(format!("shard/{id}/{}", reshard.devices()));
    group.throughput(Throughput::Elements(
        devices.clone().flat_map(incoming).count() as u64,
    ));
    group.bench_function("incoming", |bencher| {
        bencher.iter(|| devices.clone().map(incoming).for_each(consume));
    });
    group.throughput(Throughput::Elements(
        devices.clone().flat_map(outgoing).count() as u64,
    ));
    group.bench_function("outgoing", |bencher| {
        bencher.iter(|| devices.clone().map(outgoing).for_each(consume));
    });
}

fn all_moves(criterion: &mut Criterion, scale: u32) {
    let (shape, devices) = ([28_672 * scale, 8192 * scale], 1024 * scale as usize);
    let [rows, columns] = [ROWS, COLUMNS].map(|axis| matrix(shape, &[devices], &[chunk(axis, 0)]));
    time_moves(criterion, "rows_to_columns", &rows, &columns);

    // Nested cuts of uneven pieces, with replicas on both sides and meshes of different sizes.
    let (shape, scale) = ([50_257 * scale, 12_289], scale as usize);
    let old_cuts = [Cut::balanced(ROWS, MeshAxis(2)).grain(64), chunk(ROWS, 1)];
    let old = matrix(shape, &[3, 31 * scale, 11], &old_cuts);
    let new_cuts = [
        chunk(COLUMNS, 1).grain(8),
        Cut::balanced(COLUMNS, MeshAxis(0)),
        chunk(ROWS, 3),
    ];
    let new = matrix(shape, &[7 * scale, 13, 2, 5], &new_cuts);
    time_moves(criterion, "irregular", &old, &new);
}

fn one_devices_moves(criterion: &mut Criterion, scale: u32) {
    let (shape, devices) = ([28_672 * scale, 8192], 1024 * scale as usize);
    let rows = |devices| matrix(shape, &[devices], &[chunk(ROWS, 0)]);
    let (old, new) = (rows(devices), rows(2 * devices));
    time(criterion, &format!("shard/one_device/{devices}"), || {
        let reshard = Reshard::new(black_box(&old), black_box(&new))?;
        consume(reshard.involving(black_box(devices / 3))?);
        Ok(())
    });
    time(
        criterion,
        &format!("shard/one_device_from_scratch/{devices}"),
        || {
            let rows = |devices| {
                Matrix::new(
                    black_box(&shape),
                    Mesh::new(&[devices])?,
                    black_box(&[chunk(ROWS, 0)]),
                )
            };
            let (old, new) = (rows(black_box(devices))?, rows(black_box(2 * devices))?);
            consume(Reshard::new(&old, &new)?.involving(black_box(devices / 3))?);
            Ok(())
        },
    );
}

fn best_mesh(criterion: &mut Criterion, scale: u32) {
    let devices = 1472 * scale as usize;
    for (id, shape, grains) in [
        ("best_mesh", &[4096u32, 4096][..], &[32, 32][..]),
        ("best_mesh_irregular", &[61, 1021, 2039, 509], &[1, 1, 4, 1]),
    ] {
        time(criterion, &format!("shard/{id}/{devices}"), || {
            black_box(&Mesh::<4>::best_for(
                black_box(shape),
                black_box(grains),
                black_box(devices),
            )?);
            Ok(())
        });
    }
}
