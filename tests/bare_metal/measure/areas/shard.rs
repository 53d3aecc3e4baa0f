use core::hint::black_box;

use tileplan::Error;
use tileplan::shard::{Cut, Mesh, MeshAxis, Reshard, Sharding, TensorAxis};

type Matrix = Sharding<u32, 2, 2>;

pub struct Input<'a> {
    shape: &'a [u32],
    grains: &'a [u32],
    mesh: &'a [usize],
    cuts: &'a [Cut<u32>],
    old: &'a Matrix,
    new: &'a Matrix,
    device: usize,
}

pub struct Buffers {}

probes! { |input, out|
    sharding "Sharding" ("a matrix on {} devices, one block", input.new.len()) => {
        let sharding = Matrix::new(input.shape, Mesh::new(input.mesh)?, input.cuts)?;
        black_box(&sharding.get(input.device)).is_some().into()
    };
    reshard "Reshard" ("{} to {} devices, one device's moves", input.old.len(), input.new.len()) => {
        let moves = Reshard::new(input.old, input.new)?.involving(input.device)?;
        moves.inspect(|step| { black_box(step); }).fold(0usize, |count, _| count.wrapping_add(1))
    };
    best_mesh "Mesh::best_for" ("a matrix on {} devices", input.old.len()) =>
        Mesh::<2>::best_for(input.shape, input.grains, input.old.len())?.devices();
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let (shape, mesh) = ([14_336 * SCALE as u32, 4096], [2 * SCALE, 3]);
    let cuts = [0, 1].map(|axis| Cut::chunk(TensorAxis(axis), MeshAxis(axis)));
    measure(
        &Input {
            shape: &shape,
            grains: &[32, 32],
            mesh: &mesh,
            cuts: &cuts,
            old: &Matrix::new(&shape, Mesh::new(&[8 * SCALE])?, &cuts[..1])?,
            new: &Matrix::new(&shape, Mesh::new(&mesh)?, &cuts)?,
            device: 4,
        },
        &mut Buffers {},
    );
    Ok(())
}
