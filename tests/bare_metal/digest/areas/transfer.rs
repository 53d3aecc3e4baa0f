use core::array::from_fn;
use core::hint::black_box;

use tileplan::layout::View;
use tileplan::transfer::{Engine, LoopLimit, Side, Transfers};
use tileplan::{Error, Int};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let image = View::<u32, 3>::new(black_box(&[3, 4, 5]))?;
    let block = image.slice(1, 1..3)?.slice(2, 2..5)?.reverse(0)?;
    let transfers = Transfers::new(&block, &View::new(block.shape())?, 1, &Engine::BCM2835)?;
    let (source, mut local) = (from_fn::<u8, 60, _>(|byte| byte as u8), [0; 18]);
    for descriptor in transfers {
        descriptor.copy(&source, &mut local)?;
        tour.digest.add_all(descriptor.runs());
    }
    tour.digest.add(local);
    tour.plan("Transfers", transfers)
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(300, "Transfers, one loop", |sweep| {
        let engine = engine(sweep);
        let engine = [engine, engine.gaps()][sweep.below(2)];
        transfers(sweep, &engine)
    });
    sweep.rounds(100, "Transfers, two loops", |sweep| {
        let engine = engine::<T, 2>(sweep);
        transfers(sweep, &engine)
    });
}

fn engine<T: Int, const LOOPS: usize>(sweep: &mut Sweep<T>) -> Engine<LOOPS> {
    let loops = from_fn(|_| {
        let reach = i32::MAX >> sweep.below(31);
        LoopLimit::new(1 + sweep.below(9) as u32, -reach..=reach)
    });
    let engine = Engine::new(u32::MAX >> sweep.below(32), loops);
    match sweep.below(6) {
        0 => engine.packed(Side::Source),
        1 => engine.packed(Side::Destination),
        2 => engine.max_bytes(u32::MAX >> sweep.below(32)),
        3 => engine.align(1 + sweep.below(3) as u32),
        _ => engine,
    }
}

/// A corner of a tensor whose rows are up to a quarter of the type's range apart.
fn transfers<T: Int, const LOOPS: usize>(
    sweep: &mut Sweep<T>,
    engine: &Engine<LOOPS>,
) -> Result<(), Error> {
    let shape: [usize; 3] = from_fn(|_| 1 + sweep.below(4));
    let row = (sweep.number() >> 2).to_i64().expect("it is a quarter");
    let source =
        View::<T, 3>::from_raw(&shape, &[row, 4, 1], T::zero())?.reverse(sweep.below(3))?;
    let destination = View::new(source.shape())?.reverse(sweep.below(3))?;
    let transfers = Transfers::new(&source, &destination, 1 + sweep.below(2), engine)?;
    sweep.digest.add_all(transfers.iter().rev().take(2));
    sweep.digest.add_all(transfers);
    Ok(())
}
