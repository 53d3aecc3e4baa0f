use core::array::from_fn;
use core::hint::black_box;

use tileplan::shard::{
    Cut, Mesh, MeshAxis, Reshard, Rule, Sharding, TensorAxis, fused_len, fused_views,
};
use tileplan::{Error, Int};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let shape = black_box([9u32, 10]);
    let rows = [Cut::chunk(TensorAxis(0), MeshAxis(1))];
    let old = Sharding::<u32, 2, 2>::new(&shape, Mesh::new(&[2, 2])?, &rows)?;
    tour.list("Sharding", old.iter().map(|block| block.intervals()[0]));
    if let Some(owners) = old.owners(&[7, 2]) {
        tour.value("Owners' index", owners.local_index());
        tour.plan("Owners", owners)?;
    }
    let mesh = Mesh::<2>::best_for(&shape, &[1, 4], 6)?;
    tour.list("Mesh", mesh.shape().iter().copied());

    let new = Sharding::on_best_mesh(&shape, &[1, 4], 6)?;
    let moves = Reshard::new(&old, &new)?.iter();
    tour.list(
        "Reshard",
        moves.map(|step| (step.sender, step.receiver, step.block.elements())),
    );
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(400, "Sharding", lookups);
    sweep.rounds(200, "Reshard", moves);
    sweep.rounds(200, "Mesh", best_mesh);
}

/// The short axis lets a block fit the type often enough.
fn shape<T: Int>(sweep: &mut Sweep<T>) -> [T; 2] {
    let short = T::from(sweep.below(6)).expect("every type holds it");
    match sweep.below(2) {
        0 => [sweep.number(), short],
        _ => [short, sweep.number()],
    }
}

fn grain<T: Int>(sweep: &mut Sweep<T>) -> T {
    match sweep.below(2) {
        0 => T::one(),
        _ => sweep.number().max(T::one()),
    }
}

fn sharding<T: Int>(
    sweep: &mut Sweep<T>,
    shape: &[T],
    widest: usize,
) -> Result<Sharding<T, 2, 3>, Error> {
    let mesh: [_; 3] = from_fn(|_| 1 + sweep.below(widest));
    let first = sweep.below(3);
    let cuts: [_; 3] = from_fn(|cut| {
        let rule = [Rule::Chunk, Rule::Balanced][sweep.below(2)];
        Cut::new(
            TensorAxis(sweep.below(2)),
            MeshAxis((first + cut) % 3),
            rule,
        )
        .grain(grain(sweep))
    });
    Sharding::new(shape, Mesh::new(&mesh)?, &cuts[..1 + sweep.below(3)])
}

fn lookups<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    // The number of devices stays within a 32-bit `usize`.
    let (shape, widest) = (shape(sweep), [3, 1600][sweep.below(2)]);
    let sharding = sharding(sweep, &shape, widest)?;
    let device = sweep.below(sharding.len());
    sweep.digest.add(sharding.get(device));
    let coordinates = sharding.mesh().coordinates(device);
    sweep.digest.add_all(coordinates.iter().flatten());
    if let Some(owners) = sharding.owners(&shape.map(|len| len.saturating_sub(T::one()))) {
        sweep
            .digest
            .add((owners.local_index(), owners.iter().last()));
    }
    sweep.digest.add(fused_views(&[sharding; 2], device));
    sweep.digest.add(fused_len(&[sharding; 2], device));
    Ok(())
}

fn moves<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let shape = shape(sweep);
    let (old, new) = (sharding(sweep, &shape, 4)?, sharding(sweep, &shape, 4)?);
    let reshard = Reshard::new(&old, &new)?;
    let device = sweep.below(reshard.devices());
    sweep.digest.add_all(reshard.involving(device)?);
    sweep.digest.add_all(reshard.iter().take(4));
    Ok(())
}

fn best_mesh<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let [first, second] = shape(sweep);
    let shape = [first, second, sweep.number()];
    let grains: [_; 3] = from_fn(|_| grain(sweep));
    let mesh = Mesh::<3>::best_for(&shape, &grains, sweep.below(200))?;
    sweep.digest.add_all(mesh.shape());
    Ok(())
}
